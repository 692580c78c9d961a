package tadpole.comparison;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Broadcast;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.factory.ops.NDBase;
import org.nd4j.linalg.factory.ops.NDMath;
import org.nd4j.linalg.factory.ops.NDNN;
import org.nd4j.linalg.indexing.BooleanIndexing;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * The calls that ND4J's users write. Methods are listed by name, and each overload is called with
 * every combination of the arguments that {@link #choices} has for its parameters.
 */
final class EverydayCalls {
  /**
   * @param name such as {@code INDArray.sum(x, true, [0])}
   * @param code makes its arrays in a trial and of a type
   */
  record Call(String name, boolean takesIntegers, BiFunction<Trial, DataType, Object> code) {}

  /** What the methods of a list take, besides an array x of {@link #SHAPE}. */
  private enum Kind {
    /** Further arrays of that shape. */
    ALIKE(SHAPE),
    /** No other array, so the overloads with a result or an array of axes are left out. */
    ALONE(),
    /** The same for the methods that refuse an empty list of axes. */
    ALONG_AN_AXIS(),
    ROW(1, COLUMNS),
    COLUMN(ROWS, 1),
    /** A row, a result and the axis 1. */
    BROADCAST(COLUMNS);

    @SuppressWarnings("ImmutableEnumChecker") // Nothing writes to it.
    final long[] shapeOfY;

    Kind(long... shapeOfY) {
      this.shapeOfY = shapeOfY;
    }
  }

  private record Argument(String text, BiFunction<Trial, DataType, Object> value) {
    static Argument of(Object value) {
      return named(value instanceof int[] axes ? Arrays.toString(axes) : value.toString(), value);
    }

    static Argument named(String text, Object value) {
      return new Argument(text, (_, _) -> value);
    }
  }

  private static final long ROWS = 6;
  private static final long COLUMNS = 7;
  private static final long[] SHAPE = {ROWS, COLUMNS};

  private final List<Call> calls = new ArrayList<>();

  private EverydayCalls() {}

  static List<Call> all() {
    EverydayCalls list = new EverydayCalls();
    list.addArrayMethods();
    list.addTransforms();
    list.addNamespaces();
    list.addTraining();
    return list.calls;
  }

  private void addArrayMethods() {
    numeric(
        INDArray.class,
        Kind.ALIKE,
        """
        add addi sub subi mul muli div divi rsub rsubi rdiv rdivi neg negi fmodi remainder
        remainderi eq neq gt gte lt lte eps assign castTo dup cond replaceWhere assignIf
        equalsWithEps isNaN isInfinite distance1 distance2 squaredDistance\
        """);
    numeric(
        INDArray.class,
        Kind.ALONE,
        """
        sum prod mean amean max min amax amin norm1 norm2 normmax argMax sumNumber prodNumber
        meanNumber ameanNumber maxNumber minNumber amaxNumber aminNumber norm1Number norm2Number
        normmaxNumber scan fmod\
        """);
    floating(
        INDArray.class,
        Kind.ALONE,
        """
        var std varNumber stdNumber entropy shannonEntropy logEntropy entropyNumber
        shannonEntropyNumber logEntropyNumber\
        """);
    for (String op :
        "add addi sub subi mul muli div divi rsub rsubi rdiv rdivi puti".split(" ", -1)) {
      numeric(INDArray.class, Kind.ROW, op + "RowVector");
      numeric(INDArray.class, Kind.COLUMN, op + "ColumnVector");
    }
    numeric(Broadcast.class, Kind.BROADCAST, "add sub mul div rsub rdiv max min amax amin copy");
    numeric(Nd4j.class, Kind.ALONE, "argMax argMin");
    numeric(BooleanIndexing.class, Kind.ALIKE, "replaceWhere assignIf firstIndex lastIndex and or");
  }

  private void addTransforms() {
    numeric(
        Transforms.class,
        Kind.ALIKE,
        """
        abs neg sign floor ceil round identity max min pow relu relu6 step timesOneMinus
        greaterThanOrEqual lessThanOrEqual\
        """);
    numeric(Transforms.class, Kind.ALONE, "isMax");
    floating(
        Transforms.class,
        Kind.ALIKE,
        """
        sin cos tan asin acos atan atan2 sinh cosh tanh atanh exp expm1 log log1p sqrt sigmoid
        sigmoidDerivative hardTanh hardTanhDerivative hardSigmoid leakyRelu leakyReluDerivative elu
        softPlus softsign softsignDerivative softmax
        normalizeZeroMeanAndUnitVariance dot cosineSim cosineDistance euclideanDistance
        manhattanDistance hammingDistance jaccardDistance allCosineSimilarities allCosineDistances
        allEuclideanDistances allManhattanDistances\
        """);
  }

  private void addNamespaces() {
    numeric(
        NDMath.class,
        Kind.ALIKE,
        """
        abs neg sign square cube floor ceil round add sub mul div rsub rdiv mod floorDiv floorMod
        pow max min squaredDifference step isMax\
        """);
    numeric(
        NDMath.class,
        Kind.ALONE,
        """
        sum asum prod mean reduceMax reduceMin reduceAMax reduceAmin reduceAmean countZero
        countNonZero\
        """);
    numeric(NDMath.class, Kind.ALONG_AN_AXIS, "iamax iamin firstIndex lastIndex");
    floating(
        NDMath.class,
        Kind.ALIKE,
        """
        sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log1p sqrt
        rsqrt reciprocal erf erfc rationalTanh rectifiedTanh clipByValue
        cosineSimilarity cosineDistance euclideanDistance manhattanDistance hammingDistance
        jaccardDistance\
        """);
    floating(
        NDMath.class,
        Kind.ALONE,
        "norm1 norm2 normMax squaredNorm entropy shannonEntropy logEntropy");
    floating(
        NDNN.class,
        Kind.ALIKE,
        """
        relu relu6 leakyRelu leakyReluDerivative elu selu gelu preciseGelu swish sigmoid
        logSigmoid hardSigmoid tanh hardTanh hardTanhDerivative softplus softsign
        softsignDerivative softmax softmaxDerivative logSoftmax\
        """);
    numeric(
        NDBase.class,
        Kind.ALIKE,
        """
        eq neq gt gte lt lte assign identity castTo scalarMax scalarMin scalarSet scalarFloorMod
        matchCondition replaceWhere\
        """);
    numeric(NDBase.class, Kind.ALONE, "sum prod max min argmax argmin any all");
    floating(
        NDBase.class,
        Kind.ALONE,
        "mean norm1 norm2 normmax squaredNorm variance standardDeviation");
  }

  /** What DL4J's layers call. */
  private void addTraining() {
    for (Activation activation : Activation.values()) {
      // This one draws random slopes.
      if (activation != Activation.RRELU) {
        var function = activation.getActivationFunction();
        add(
            "Activation." + activation + "(x)",
            (trial, type) -> function.getActivation(trial.array(type, SHAPE), true));
        add(
            "Activation." + activation + ".backprop(x, y)",
            (trial, type) ->
                function.backprop(trial.array(type, SHAPE), trial.array(type, SHAPE)).getFirst());
      }
    }
    for (String name :
        "MSE L1 L2 MEAN_ABSOLUTE_ERROR XENT MCXENT KL_DIVERGENCE HINGE SQUARED_HINGE POISSON COSINE_PROXIMITY"
            .split(" ", -1)) {
      var loss = LossFunction.valueOf(name).getILossFunction();
      var sigmoid = Activation.SIGMOID.getActivationFunction();
      add(
          "LossFunction." + name + ".score(x, y)",
          (trial, type) ->
              loss.computeScoreArray(
                  trial.array(type, SHAPE), trial.array(type, SHAPE), sigmoid, null));
      add(
          "LossFunction." + name + ".gradient(x, y)",
          (trial, type) ->
              loss.computeGradient(
                  trial.array(type, SHAPE), trial.array(type, SHAPE), sigmoid, null));
    }
  }

  private void add(String name, BiFunction<Trial, DataType, Object> code) {
    calls.add(new Call(name, false, code));
  }

  private void numeric(Class<?> owner, Kind kind, String names) {
    addMethods(owner, kind, true, names);
  }

  private void floating(Class<?> owner, Kind kind, String names) {
    addMethods(owner, kind, false, names);
  }

  private void addMethods(Class<?> owner, Kind kind, boolean takesIntegers, String names) {
    for (String name : names.split("\\s+", -1)) {
      List<Call> found =
          Arrays.stream(owner.getMethods())
              .filter(method -> method.getName().equals(name))
              .sorted(Comparator.comparing(Method::toString))
              .flatMap(method -> callsOf(method, kind, takesIntegers))
              .toList();
      if (found.isEmpty()) {
        throw new IllegalArgumentException(owner + " has no such " + name);
      }
      calls.addAll(found);
    }
  }

  private static Stream<Call> callsOf(Method method, Kind kind, boolean takesIntegers) {
    Class<?> owner = method.getDeclaringClass();
    List<Class<?>> parameters = new ArrayList<>(List.of(method.getParameterTypes()));
    if (owner == INDArray.class) {
      parameters.addFirst(INDArray.class);
    }
    List<List<Argument>> lists = List.of(List.of());
    for (int k = 0; k < parameters.size(); k++) {
      List<Argument> choices = choices(parameters.get(k), parameters.subList(0, k), kind);
      lists =
          lists.stream()
              .flatMap(list ->
                  choices.stream()
                      .map(last -> Stream.concat(list.stream(), Stream.of(last)).toList()))
              .toList();
    }
    return lists.stream()
        .map(list ->
            new Call(
                list.stream()
                    .map(Argument::text)
                    .collect(
                        Collectors.joining(
                            ", ", owner.getSimpleName() + "." + method.getName() + "(", ")")),
                takesIntegers,
                (trial, type) ->
                    invoke(
                        method,
                        list.stream().map(each -> each.value.apply(trial, type)).toArray())));
  }

  /** The arguments for a parameter that follows others. None leaves the overload out. */
  private static List<Argument> choices(Class<?> parameter, List<Class<?>> before, Kind kind) {
    if (parameter == INDArray.class || parameter == Object.class) {
      int index = (int) before.stream().filter(INDArray.class::equals).count();
      long[] shape = index == 1 ? kind.shapeOfY : SHAPE;
      return shape.length == 0
          ? List.of()
          : List.of(
              new Argument(
                  "xyz".substring(index, index + 1), (trial, type) -> trial.array(type, shape)));
    }
    if (parameter == Condition.class) {
      return List.of(
          Argument.named("> 1", Conditions.greaterThan(1)),
          Argument.named("<= 0", Conditions.lessThanOrEqual(0)),
          Argument.named("== 2", Conditions.equals(2)),
          Argument.named("isNan", Conditions.isNan()),
          Argument.named("isInfinite", Conditions.isInfinite()),
          Argument.named("isFinite", Conditions.isFinite()));
    }
    if (parameter == Number.class) {
      // ND4J refuses a Double beside an array of integers.
      return List.of(
          Argument.of(-1),
          new Argument("2.5 or 2", (_, type) -> type.isFPType() ? (Number) 2.5 : (Number) 2));
    }
    List<?> values =
        switch (parameter.getSimpleName()) {
          // Of two numbers, such as a lower and an upper bound, the second is the larger.
          case "double" -> before.contains(parameter) ? List.of(3.0) : List.of(-1.0, 2.5);
          case "boolean" -> List.of(false, true);
          case "char" -> List.of('c', 'f');
          case "int" -> List.of(0, 1);
          case "int[]" ->
              switch (kind) {
                case BROADCAST -> List.of(new int[] {1});
                case ALONG_AN_AXIS -> List.of(new int[] {0}, new int[] {1});
                default -> List.of(new int[0], new int[] {0}, new int[] {1});
              };
          case "DataType" -> Trial.TYPES;
          default -> throw new IllegalArgumentException("no arguments of " + parameter);
        };
    return values.stream().map(Argument::of).toList();
  }

  private static Object invoke(Method method, Object[] arguments) {
    Class<?> owner = method.getDeclaringClass();
    try {
      if (owner == INDArray.class) {
        return method.invoke(arguments[0], Arrays.copyOfRange(arguments, 1, arguments.length));
      }
      boolean isStatic = Modifier.isStatic(method.getModifiers());
      return method.invoke(isStatic ? null : owner.getConstructor().newInstance(), arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(method.toString(), e);
    }
  }
}
