package tadpole.comparison;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;

/** The ways in which ND4J can lay out an array of a given shape. */
enum Layout {
  C,
  F,
  /** The last axis is the slowest. */
  PERMUTED,
  /** Every other element along each axis, from the second on. */
  STEPPED,
  /** A view of a view, both with an offset. */
  WINDOW;

  /** An array, and the one that owns its memory. */
  record View(INDArray array, INDArray parent) {}

  /** For a call's next operand, so that its operands differ in layout. */
  Layout next() {
    List<Layout> all = List.of(values());
    return all.get((all.indexOf(this) + 1) % all.size());
  }

  View create(DataType type, long... shape) {
    int rank = shape.length;
    if (rank == 0 || this == C || this == F) {
      INDArray array = Nd4j.create(type, shape, this == F ? 'f' : 'c');
      return new View(array, array);
    }
    if (this == PERMUTED) {
      INDArray parent =
          Nd4j.create(
              type,
              IntStream.range(0, rank).mapToLong(k -> shape[(k + rank - 1) % rank]).toArray());
      return new View(
          parent.permute(IntStream.range(0, rank).map(k -> (k + 1) % rank).toArray()), parent);
    }
    INDArray parent =
        Nd4j.create(type, Arrays.stream(shape).map(extent -> 2 * extent + 2).toArray());
    INDArray outer =
        this == STEPPED ? parent : parent.get(NDArrayIndex.interval(1, parent.size(0)));
    long step = this == STEPPED ? 2 : 1;
    INDArrayIndex[] slices =
        Arrays.stream(shape)
            .mapToObj(extent -> NDArrayIndex.interval(1, step, 1 + step * extent))
            .toArray(INDArrayIndex[]::new);
    return new View(outer.get(slices), parent);
  }
}
