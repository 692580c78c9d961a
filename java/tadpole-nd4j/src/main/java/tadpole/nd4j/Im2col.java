package tadpole.nd4j;

import java.util.Arrays;
import org.nd4j.linalg.api.ndarray.INDArray;
import tadpole.ForeignArray;
import tadpole.Ops;

/**
 * im2col as one strided copy, from a view of the images whose windows overlap. Images that the
 * windows overhang are first copied into a padded array.
 */
final class Im2col {
  /** The integers: four pairs of a height and a width, and the padding mode. */
  private static final int ARGUMENTS = 9;

  private static final int VALID = 0;
  private static final int SAME = 1;

  /** The windows along an image's height or width. */
  private record Axis(long extent, long kernel, long step, long padding, long dilation, long mode) {
    static Axis of(NamedCall call, int k) {
      long[] given = call.integers();
      return new Axis(
          call.x().size(2 + k), given[k], given[2 + k], given[4 + k], given[6 + k], given[8]);
    }

    boolean isValid() {
      return Math.min(kernel, Math.min(step, dilation)) > 0
          && padding >= 0
          && (kernel | step | dilation | padding) <= Short.MAX_VALUE
          && (mode == SAME || (mode == VALID && extent + 2 * padding >= span()));
    }

    long windows() {
      return mode == SAME ? (extent + step - 1) / step : (extent + 2 * padding - span()) / step + 1;
    }

    long paddedExtent() {
      return Math.max(padding + extent, (windows() - 1) * step + span());
    }

    private long span() {
      return (kernel - 1) * dilation + 1;
    }
  }

  private Im2col() {}

  /** x is [images, channels, height, width], and z [images, channels, kernel x 2, windows x 2]. */
  static boolean translate(NamedCall call, Job job) {
    if (!call.has(1, 1) || call.x().rank() != 4 || call.integers().length != ARGUMENTS) {
      return false;
    }
    INDArray x = call.x();
    Axis rows = Axis.of(call, 0);
    Axis columns = Axis.of(call, 1);
    if (!x.isR() || call.z().dataType() != x.dataType() || !rows.isValid() || !columns.isValid()) {
      return false;
    }
    long[] shape = {
      x.size(0), x.size(1), rows.kernel, columns.kernel, rows.windows(), columns.windows()
    };
    if (!Arrays.equals(shape, call.z().shape())) {
      return false;
    }
    INDArray images = padded(job, x, rows, columns, call.real(0, 0));
    long[] own = images.stride();
    long[] strides = {
      own[0],
      own[1],
      own[2] * rows.dilation,
      own[3] * columns.dilation,
      own[2] * rows.step,
      own[3] * columns.step
    };
    job.assign(job.view(images, 0, shape, strides), job.array(call.z()));
    return true;
  }

  private static INDArray padded(Job job, INDArray x, Axis rows, Axis columns, double filler) {
    long[] shape = {x.size(0), x.size(1), rows.paddedExtent(), columns.paddedExtent()};
    if (Arrays.equals(shape, x.shape())) {
      return x;
    }
    INDArray padded = job.scratch(x.dataType(), shape);
    ForeignArray all = job.array(padded);
    job.scalar(Ops.Scalar.CopyPws, all, filler, all);
    job.assign(
        job.array(x),
        job.view(padded, rows.padding * shape[3] + columns.padding, x.shape(), padded.stride()));
    return padded;
  }
}
