package tadpole.comparison;

import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.nd4j.linalg.api.buffer.DataType;

/** Where a trial's elements come from. */
interface Values {
  double next(Random random, DataType type);

  /** Small numbers of either sign, without 0: floats in eighths, which every type holds. */
  Values PLAIN =
      (random, type) -> {
        if (type == DataType.BOOL) {
          return random.nextInt(2);
        }
        double size = type.isFPType() ? (1 + random.nextInt(20)) / 8.0 : 1 + random.nextInt(4);
        return type.isSigned() && random.nextBoolean() ? -size : size;
      };

  Values POSITIVE = PLAIN.map(Math::abs);

  /** Also zeros, tiny and large numbers, NaN and the infinities, and integers that overflow. */
  Values WILD =
      (random, type) -> {
        double[] floats = {
          0, -0.0, 1e-4, -1e-4, 0.1, 30, -30, 100, -100, 1000, Double.NaN, 1 / 0.0, -1 / 0.0
        };
        if (type == DataType.BOOL || random.nextInt(4) > 0) {
          return PLAIN.next(random, type);
        }
        if (type.isFPType()) {
          return floats[random.nextInt(floats.length)];
        }
        double large = Math.floor(Math.scalb(0.9, 8 * type.width() - 1));
        return new double[] {0, 100, large, type.isSigned() ? -large : large + large}
            [random.nextInt(4)];
      };

  default Values map(DoubleUnaryOperator change) {
    return (random, type) -> change.applyAsDouble(next(random, type));
  }
}
