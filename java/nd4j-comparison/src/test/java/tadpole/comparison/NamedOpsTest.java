package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.factory.Nd4j;

/** Runs every named op that tadpole serves on both engines, over types and layouts. */
class NamedOpsTest {
  private static final long[] SHAPE = {3, 2, 4};
  private static final long[][] PARTNERS = {SHAPE, {4}, {3, 1, 4}, {}, {2, 1, 1, 1}};
  private static final long[][] AXES = {{}, {0}, {-1}, {0, 2}, {1, 2}};

  private final List<String> differences = new ArrayList<>();

  @AfterEach
  void enginesAgreed() {
    assertEquals(List.of(), differences);
  }

  @ParameterizedTest
  @CsvSource({
    "add,numeric",
    "subtract,numeric",
    "multiply,numeric",
    "divide,numeric",
    "realdiv,float",
    "reversesubtract,numeric",
    "reversedivide,numeric",
    "squaredsubtract,numeric",
    "maximum,numeric",
    "minimum,numeric",
    "Pow,numeric",
    "mod,numeric",
    "reversemod,numeric",
    "floormod,numeric",
    "floordiv,numeric",
    "truncatediv,numeric",
    "divide_no_nan,numeric",
    "tf_atan2,float",
    "equals,all",
    "not_equals,all",
    "greater,all",
    "greater_equal,all",
    "less,all",
    "less_equal,all",
    "assign,all",
    "boolean_and,bool",
    "boolean_or,bool",
    "boolean_xor,bool"
  })
  void broadcasts(String name, String types) {
    for (DataType type : typesOf(name, types)) {
      for (long[] partner : PARTNERS) {
        compare(
            name,
            type,
            partner,
            trial -> exec(op(name, trial.array(type, SHAPE), trial.array(type, partner))));
      }
      DataType result = name.matches(".*equal.*|greater|less") ? DataType.BOOL : type;
      compare(
          name,
          type,
          "into z",
          trial ->
              into(
                  trial.array(result, SHAPE),
                  op(name, trial.array(type, 2, 4), trial.array(type, SHAPE))));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "argmax,numeric",
    "argmin,numeric",
    "argamax,numeric",
    "argamin,numeric",
    "reduce_sum,numeric",
    "reduce_max,all",
    "reduce_min,all",
    "reduce_prod,float",
    "reduce_mean,float",
    "reduce_norm1,float",
    "reduce_norm2,float",
    "reduce_sqnorm,float",
    "reduce_norm_max,float",
    "reduce_variance,float",
    "reduce_stdev,float"
  })
  void reductions(String name, String types) {
    for (DataType type : Trial.typesNamed(types)) {
      for (long[] axes : AXES) {
        for (boolean[] flags : new boolean[][] {{}, {true}, {false, true}}) {
          compare(
              name,
              type,
              Arrays.toString(axes) + Arrays.toString(flags),
              trial -> {
                // libnd4j writes beyond the indices of an array in f order if it keeps the axes.
                boolean overruns = name.startsWith("arg") && flags.length == 1;
                DynamicCustomOp op =
                    op(name, overruns ? trial.denseArray(type, SHAPE) : trial.array(type, SHAPE));
                op.addIArgument(axes);
                op.addBArgument(flags);
                return exec(op);
              });
        }
      }
      INDArray axis = Nd4j.createFromArray(1);
      compare(name, type, "axes in y", trial -> exec(op(name, trial.array(type, SHAPE), axis)));
    }
  }

  @Test
  void isMax() {
    for (long[] axes : AXES) {
      // Over several axes libnd4j breaks ties in memory order, and for a whole array it also marks
      // in that order.
      for (DataType type : Trial.TYPES) {
        for (DataType marks : List.of(DataType.BOOL, type)) {
          compare(
              "ismax",
              type,
              axes,
              trial -> {
                INDArray x =
                    axes.length == 1 ? trial.array(type, SHAPE) : trial.denseArray(type, SHAPE);
                INDArray z =
                    axes.length > 0 ? trial.array(marks, SHAPE) : trial.denseArray(marks, SHAPE);
                return into(z, withIntegers(op("ismax", x), axes));
              });
        }
      }
      if (axes.length > 1) {
        compare(
            "ismax",
            DataType.DOUBLE,
            axes,
            (random, type) -> random.nextDouble(),
            trial -> exec(withIntegers(op("ismax", trial.array(DataType.DOUBLE, SHAPE)), axes)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"softmax,1", "log_softmax,1", "softmax_bp,2"})
  void softmax(String name, int inputs) {
    for (DataType type : Trial.FLOATS) {
      for (long[] shape : new long[][] {SHAPE, {5, 3}, {1, 6}, {6}}) {
        for (long[] axis : new long[][] {{}, {0}, {shape.length - 1}}) {
          boolean isUnitAxis = axis.length > 0 && shape[(int) axis[0]] == 1;
          compare(
              name,
              type,
              Arrays.toString(shape) + Arrays.toString(axis),
              Values.PLAIN,
              wild -> isUnitAxis ? Route.ND4J : Route.ofNamed(name, type, wild),
              trial -> {
                // libnd4j steps through z by a vector's own stride, and so writes beyond it.
                boolean overruns = name.equals("log_softmax") && shape[shape.length - 1] == 6;
                return exec(
                    withIntegers(
                        overruns
                            ? op(name, trial.denseArray(type, shape))
                            : op(name, arrays(trial, inputs, type, shape)),
                        axis));
              });
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "identity",
        "elu",
        "lrelu",
        "clipbyvalue",
        "relu_bp",
        "relu6_bp",
        "elu_bp",
        "lrelu_bp",
        "tanh_bp",
        "sigmoid_bp",
        "cube_bp",
        "selu_bp",
        "softplus_bp",
        "softsign_bp",
        "hardtanh_bp",
        "hardsigmoid_bp",
        "rationaltanh_bp",
        "rectifiedtanh_bp"
      })
  void activations(String name) {
    int inputs = name.endsWith("_bp") ? 2 : 1;
    double[][] settings =
        name.equals("clipbyvalue")
            ? new double[][] {{-1, 0.5}}
            : new double[][] {{}, {0.25}, {0.3}};
    // With 0 and 6, where the pieces of the activations meet.
    Values values =
        (random, type) ->
            new double[] {Values.PLAIN.next(random, type), 0, 6, 7}
                [random.nextInt(8) > 0 ? 0 : 1 + random.nextInt(3)];
    for (DataType type : typesOf(name, "float")) {
      for (double[] reals : settings) {
        compare(
            name,
            type,
            reals,
            values,
            trial -> {
              INDArray[] arrays = arrays(trial, inputs, type, SHAPE);
              DynamicCustomOp op = op(name, arrays);
              op.addTArgument(reals);
              return into(reals.length == 0 ? arrays[0] : trial.array(type, SHAPE), op);
            });
      }
    }
  }

  @Test
  void cast() {
    for (DataType from : Trial.TYPES) {
      for (DataType to : List.of(DataType.DOUBLE, DataType.INT32, DataType.UINT8, DataType.BOOL)) {
        compare(
            "cast",
            from,
            to,
            Values.POSITIVE,
            wild -> Route.ofCast(from, to, wild),
            trial -> exec(withIntegers(op("cast", trial.array(from, SHAPE)), to.toInt())));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void biasAdd(boolean channelsFirst) {
    for (DataType type : Trial.FLOATS) {
      for (long[] shape : new long[][] {{5, 3}, SHAPE, {2, 3, 4, 5}}) {
        compare(
            "biasadd",
            type,
            shape,
            trial -> {
              DynamicCustomOp op =
                  op(
                      "biasadd",
                      trial.array(type, shape),
                      trial.array(type, shape[channelsFirst ? 1 : shape.length - 1]));
              op.addBArgument(channelsFirst);
              return exec(op);
            });
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "sgd,0,1",
    "nesterovs,1,2",
    "ada_grad,1,2",
    "rms_prop,1,3",
    "ada_delta,2,2",
    "adam,2,4",
    "ada_max,2,4",
    "nadam,2,4",
    "adabelief,2,4",
    "ams_grad,3,4"
  })
  void updaters(String kind, int states, int settings) {
    String name = kind + "_updater";
    double[] reals = Arrays.copyOf(new double[] {0.5, 0.9, 0.999, 1e-3}, settings);
    for (DataType type : List.of(DataType.FLOAT, DataType.DOUBLE)) {
      for (long iteration : new long[] {0, 7}) {
        compare(
            name,
            type,
            iteration,
            Values.POSITIVE,
            trial -> {
              INDArray[] inputs = arrays(trial, 1 + states, type, SHAPE);
              inputs[0] = trial.array(Values.PLAIN, type, SHAPE);
              DynamicCustomOp op = withIntegers(op(name, inputs), iteration);
              op.addTArgument(reals);
              op.addOutputArgument(
                  iteration == 0 ? arrays(trial, 1 + states, type, SHAPE) : inputs);
              Nd4j.exec(op);
              return null;
            });
      }
    }
  }

  /**
   * Kernel, step, padding and dilation for the height and the width, and whether the mode is SAME.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "3 2 1 1 0 0 1 1 0",
        "2 3 2 1 1 2 1 1 0",
        "3 2 1 3 0 1 2 2 0",
        "3 3 1 1 1 1 1 1 1",
        "2 4 2 3 0 0 1 1 1",
        "7 6 1 1 0 0 1 1 0"
      })
  void im2col(String settings) {
    long[] integers = Arrays.stream(settings.split(" ")).mapToLong(Long::parseLong).toArray();
    for (DataType type : Trial.FLOATS) {
      for (double[] filler : new double[][] {{}, {-2}}) {
        compare(
            "im2col",
            type,
            filler,
            trial -> {
              DynamicCustomOp op =
                  withIntegers(op("im2col", trial.array(type, 2, 3, 7, 6)), integers);
              op.addTArgument(filler);
              return exec(op);
            });
      }
    }
  }

  private void compare(String name, DataType type, Object form, Trial.Code code) {
    compare(name, type, form, Values.PLAIN, code);
  }

  private void compare(String name, DataType type, Object form, Values values, Trial.Code code) {
    compare(name, type, form, values, wild -> Route.ofNamed(name, type, wild), code);
  }

  /** On these values and on wild ones. {@code route} is told which of the two it is. */
  private void compare(
      String name,
      DataType type,
      Object form,
      Values values,
      Function<Boolean, Route> route,
      Trial.Code code) {
    for (boolean wild : new boolean[] {false, true}) {
      Trial.difference(
              Departures.avoided(wild ? Values.WILD : values, name, type, type),
              Departures.tolerance(name, type),
              route.apply(wild),
              code)
          .ifPresent(difference ->
              differences.add(
                  "\n%s, %s %s: %s"
                      .formatted(
                          name, type, Arrays.deepToString(new Object[] {form}), difference)));
    }
  }

  /** ND4J refuses BFLOAT16 in some ops. */
  private static List<DataType> typesOf(String name, String types) {
    return types.equals("bool")
        ? List.of(DataType.BOOL)
        : Trial.typesNamed(types).stream()
            .filter(type -> type != DataType.BFLOAT16 || !name.matches("realdiv|.*_bp"))
            .toList();
  }

  private static INDArray[] arrays(Trial trial, int count, DataType type, long[] shape) {
    INDArray[] arrays = new INDArray[count];
    Arrays.setAll(arrays, k -> trial.array(type, shape));
    return arrays;
  }

  private static DynamicCustomOp op(String name, INDArray... inputs) {
    return new DynamicCustomOp(name, inputs, null);
  }

  private static DynamicCustomOp withIntegers(DynamicCustomOp op, long... integers) {
    op.addIArgument(integers);
    return op;
  }

  private static INDArray into(INDArray z, DynamicCustomOp op) {
    op.addOutputArgument(z);
    return exec(op);
  }

  private static INDArray exec(DynamicCustomOp op) {
    return Nd4j.exec(op)[0];
  }
}
