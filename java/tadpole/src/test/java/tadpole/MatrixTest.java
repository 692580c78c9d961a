package tadpole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.Gson;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The typed matrix through JNI, against the results that tests/matrix_dump.cpp writes from the
 * reference.
 */
class MatrixTest {
  private record Elements(DataType type, long[] shape, long[] bits) {
    NDArray toArray() {
      ByteBuffer buffer =
          ByteBuffer.allocateDirect(bits.length * type.size()).order(ByteOrder.LITTLE_ENDIAN);
      for (long word : bits) {
        for (int k = 0; k < type.size(); k++) {
          buffer.put((byte) (word >> (8 * k)));
        }
      }
      return NDArray.wrap(buffer.flip(), type, shape);
    }
  }

  private record Range(Elements low, Elements high) {}

  private record Call(
      int family,
      String familyName,
      int opNum,
      String name,
      long[] dimensions,
      double[] params,
      List<Elements> inputs,
      List<Range> outputs) {}

  /** Each gives the same elements in another layout: dense, F order, reversed, and every other. */
  private static final List<UnaryOperator<NDArray>> LAYOUTS =
      List.of(
          NDArray::copy,
          x -> x.transpose().copy().transpose(),
          x -> x.rank() == 0 ? x : reversed(reversed(x).copy()),
          x ->
              NDArray.concat(1, x.reshape(-1, 1), x.reshape(-1, 1))
                  .select(1, 1)
                  .reshape(x.shape()));

  private static NDArray reversed(NDArray x) {
    return x.slice(-1, Long.MAX_VALUE, Long.MIN_VALUE, -1);
  }

  @ParameterizedTest
  @EnumSource
  void everyRowAgreesWithTheReferenceOnEveryTypeAndLayout(Devices devices) throws Exception {
    Device device = devices.get();
    String file = System.getProperty("tadpole.matrix");
    assumeTrue(file != null, "scripts/test writes the matrix, and names it with -Dtadpole.matrix");
    Gson gson = new Gson();
    Set<String> rows = new HashSet<>();
    for (String line : Files.readAllLines(Path.of(file))) {
      Call call = gson.fromJson(line, Call.class);
      rows.add(call.familyName + " " + call.name);
      assertEquals(call.opNum, NativeOps.findOp(call.familyName, call.name));
      assertEquals(
          call.opNum,
          Class.forName("tadpole.Ops$" + familyClass(call)).getField(call.name).get(null));
      for (UnaryOperator<NDArray> layout : LAYOUTS) {
        try (Scope _ = Scope.open()) {
          NDArray[] inputs =
              call.inputs.stream()
                  .map(x -> layout.apply(x.toArray().to(device)))
                  .toArray(NDArray[]::new);
          NDArray[] outputs =
              call.outputs.stream()
                  .map(z -> layout.apply(NDArray.full(z.low.type, 77, z.low.shape).to(device)))
                  .toArray(NDArray[]::new);
          run(call, inputs, outputs);
          for (int k = 0; k < outputs.length; k++) {
            assertWithin(call.outputs.get(k), outputs[k], line);
          }
        }
      }
    }
    assertEquals(325, rows.size());
  }

  private static String familyClass(Call call) {
    return Arrays.stream(call.familyName.split("_"))
        .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
        .collect(Collectors.joining());
  }

  /** Through the family's own entry point, in the form that takes just what this call has. */
  private static void run(Call call, NDArray[] inputs, NDArray[] outputs) throws Exception {
    List<Object> arguments = new ArrayList<>(List.of(inputs));
    arguments.add(0, call.opNum);
    arguments.add(outputs[0]);
    boolean takesDimensions =
        !call.familyName.startsWith("pairwise") && !call.familyName.startsWith("transform");
    if (call.dimensions.length > 0 || (takesDimensions && call.params.length > 0)) {
      arguments.add(call.dimensions);
    }
    if (call.params.length > 0) {
      arguments.add(call.params);
    }
    if (call.family == Ops.Field.FAMILY) {
      NativeOps.exec(call.family, call.opNum, inputs, outputs, call.dimensions, call.params);
      return;
    }
    Class<?>[] types =
        arguments.stream()
            .map(argument -> argument instanceof Integer ? int.class : argument.getClass())
            .toArray(Class<?>[]::new);
    Method method =
        NativeOps.class.getMethod(
            "exec" + familyClass(call).replace("Pairwise", "PairwiseTransform"), types);
    method.invoke(null, arguments.toArray());
  }

  private static void assertWithin(Range range, NDArray z, String line) {
    if (!z.type().isFloat()) {
      assertTrue(Arrays.equals(range.low.toArray().toLongArray(), z.toLongArray()), line);
      return;
    }
    double[] low = range.low.toArray().toDoubleArray();
    double[] high = range.high.toArray().toDoubleArray();
    double[] actual = z.toDoubleArray();
    for (int k = 0; k < actual.length; k++) {
      boolean within =
          Double.isNaN(low[k])
              ? Double.isNaN(actual[k])
              : actual[k] >= low[k] && actual[k] <= high[k];
      assertTrue(within || high[k] < low[k], line);
    }
  }
}
