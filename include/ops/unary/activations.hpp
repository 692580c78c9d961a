// Activations and their derivatives, arranged so that they neither overflow nor lose their tails.
#pragma once

#include "../op.hpp"

namespace tadpole::ops::unary {

/// Beyond this every activation has reached its limit, and products with a cube of it are still finite.
template <class T>
inline constexpr T kSaturated = 2000;

/// x * sigmoid(v). The tail is multiplied in as two roots, since exp(v) underflows before the product does.
template <class T>
TADPOLE_OP T gated(T x, T v) {
  const T root = math::expOfModest(T{-0.5} * math::abs(v));
  const T tail = math::atLeast(x, -kSaturated<T>) * root * root;
  return math::quickDivide(v < 0 ? tail : x, 1 + (root * root));
}

/// The derivative of x * sigmoid(v), given w = x * dv/dx.
template <class T>
TADPOLE_OP T gatedSlope(T v, T w) {
  const T root = math::expOfModest(T{-0.5} * math::abs(v));
  const T sum = 1 + (root * root);
  const T below = (sum + w) * root * root;
  const T above = sum + (w * root * root);
  return math::quickDivide(v < 0 ? below : above, sum * sum);
}

template <class T>
TADPOLE_OP T saturated(T x) {
  return math::clamp(x, -kSaturated<T>, kSaturated<T>);
}

struct Sigmoid : Unary {
  static constexpr Spec kSpec{.formula = "1 / (1 + exp(-x))", .accuracy = Accuracy::Compound, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T e = math::expOfModest(-math::abs(x));
    return math::quickDivide(x < 0 ? e : T{1}, 1 + e);
  }
};

struct SigmoidDerivative : Unary {
  static constexpr Spec kSpec{.formula = "sigmoid(x) * (1 - sigmoid(x))", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T e = math::expOfModest(-math::abs(x));
    return math::quickDivide(e, (1 + e) * (1 + e));
  }
};

struct SoftPlus : Unary {
  static constexpr Spec kSpec{.formula = "ln(1 + exp(x))", .accuracy = Accuracy::Compound, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::atLeast(x, T{0}) + math::log1pOfFraction(math::expOfModest(-math::abs(x)));
  }
};

struct LogSigmoid : Unary {
  static constexpr Spec kSpec{.formula = "-ln(1 + exp(-x))", .accuracy = Accuracy::Compound, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return -SoftPlus::op(-x);
  }
};

struct LogSigmoidDerivative : Unary {
  static constexpr Spec kSpec{.formula = "1 / (1 + exp(x))", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return Sigmoid::op(-x);
  }
};

struct TanhDerivative : Unary {
  static constexpr Spec kSpec{.formula = "1 - tanh(x)^2", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return 4 * SigmoidDerivative::op(2 * x);
  }
};

struct ScaledTanh : Unary {
  static constexpr Spec kSpec{.formula = "p0 * tanh(p1 * x)",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = output scale, p1 = input scale",
                              .requiredParams = 2};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    return c.get<T>(0) * math::tanh(c.get<T>(1) * x);
  }
};

struct RectifiedTanh : Unary {
  static constexpr Spec kSpec{.formula = "if x < 0 then 0 else tanh(x)", .accuracy = Accuracy::Elementary};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::tanh(math::atLeast(x, T{0}));
  }
};

struct RectifiedTanhDerivative : Unary {
  static constexpr Spec kSpec{.formula = "if x > 0 then 1 - tanh(x)^2 else 0", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T slope = TanhDerivative::op(x);
    return x > 0 ? slope : T{0};
  }
};

struct HardTanh : Unary {
  static constexpr Spec kSpec{.formula = "x, clamped to [-1, 1]"};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::clamp(x, T{-1}, T{1});
  }
};

struct HardTanhDerivative : Unary {
  static constexpr Spec kSpec{.formula = "if -1 <= x <= 1 then 1 else 0"};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::abs(x) <= 1 ? T{1} : T{0};
  }
};

struct HardSigmoid : Unary {
  static constexpr Spec kSpec{.formula = "0.2 * x + 0.5, clamped to [0, 1]", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::clamp((static_cast<T>(0.2) * x) + T{0.5}, T{0}, T{1});
  }
};

struct HardSigmoidDerivative : Unary {
  static constexpr Spec kSpec{.formula = "if x < -2.5 or x > 2.5 then 0 else 0.2", .accuracy = Accuracy::Rounded};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::abs(x) > T{2.5} ? T{0} : static_cast<T>(0.2);
  }
};

struct SoftSign : Unary {
  static constexpr Spec kSpec{.formula = "x / (1 + abs(x))", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T finite = math::clamp(x, -math::kMaxFinite<T>, math::kMaxFinite<T>);
    return finite / (1 + math::abs(finite));
  }
};

struct SoftSignDerivative : Unary {
  static constexpr Spec kSpec{.formula = "1 / (1 + abs(x))^2", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T reciprocal = 1 / (1 + math::abs(x));
    return reciprocal * reciprocal;
  }
};

struct RationalTanh : Unary {
  static constexpr Spec kSpec{
      .formula = "1.7159 * sgn(x) * (1 - 1 / (1 + d + d^2 + 1.41645 * d^4)), where d = 2 * abs(x) / 3",
      .accuracy = Accuracy::Compound};
  static constexpr double kScale = 1.7159;
  static constexpr double kQuartic = 1.41645;
  /// d, capped where the derivative has underflowed and d^4 is still finite.
  template <class T>
  TADPOLE_OP static T argument(T x) {
    return math::atMost(math::abs(x) * static_cast<T>(2.0 / 3), static_cast<T>(math::kIsFloat32<T> ? 3e9 : 1e70));
  }
  template <class T>
  TADPOLE_OP static T excess(T d) {
    return d * math::polynomial(d, static_cast<T>(kQuartic), 0, 1, 1);
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T p = excess(argument(x));
    return math::copysign(static_cast<T>(kScale) * (p / (1 + p)), x);
  }
};

struct RationalTanhDerivative : Unary {
  static constexpr Spec kSpec{
      .formula = "the derivative of RationalTanh", .accuracy = Accuracy::Compound, .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T d = RationalTanh::argument(x);
    const T denominator = 1 + RationalTanh::excess(d);
    const T slope = math::polynomial(d, static_cast<T>(4 * RationalTanh::kQuartic), 0, 2, 1);
    return static_cast<T>(RationalTanh::kScale * 2 / 3) * slope / denominator / denominator;
  }
};

struct SELU : Unary {
  static constexpr Spec kSpec{
      .formula = "if x > 0 then L * x else L * A * (exp(x) - 1), where L = 1.0507009873554805, A = 1.6732632423543773",
      .accuracy = Accuracy::Compound};
  static constexpr double kLambda = 1.0507009873554804934193349852946;
  static constexpr double kLambdaAlpha = kLambda * 1.6732632423543772848170429916717;
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T negative = static_cast<T>(kLambdaAlpha) * math::expm1(x);
    return x > 0 ? static_cast<T>(kLambda) * x : negative;
  }
};

struct SELUDerivative : Unary {
  static constexpr Spec kSpec{.formula = "if x > 0 then L else L * A * exp(x), with the L and A of SELU",
                              .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T negative = static_cast<T>(SELU::kLambdaAlpha) * math::exp(x);
    return x > 0 ? static_cast<T>(SELU::kLambda) : negative;
  }
};

struct Swish : Unary {
  static constexpr Spec kSpec{.formula = "x * sigmoid(x)", .accuracy = Accuracy::Compound, .longChain = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return gated(x, x);
  }
};

struct SwishDerivative : Unary {
  static constexpr Spec kSpec{.formula = "the derivative of Swish", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return gatedSlope(x, saturated(x));
  }
};

struct GELU : Unary {
  static constexpr Spec kSpec{.formula = "x * sigmoid(1.702 * x)", .accuracy = Accuracy::Compound, .longChain = true};
  static constexpr double kSteepness = 1.702;
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return gated(x, static_cast<T>(kSteepness) * x);
  }
};

struct GELUDerivative : Unary {
  static constexpr Spec kSpec{.formula = "the derivative of GELU", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return SwishDerivative::op(static_cast<T>(GELU::kSteepness) * x);
  }
};

struct PreciseGELU : Unary {
  static constexpr Spec kSpec{.formula = "0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))",
                              .accuracy = Accuracy::Compound,
                              .longChain = true};
  static constexpr double kLinear = 1.59576912160573071176;  // 2 sqrt(2 / pi), as 1 + tanh(v) = 2 sigmoid(2 v)
  static constexpr double kCubic = kLinear * 0.044715;
  template <class T>
  TADPOLE_OP static T cubic(T x, double coefficient) {
    return x * math::mulAdd(x * x, static_cast<T>(coefficient), static_cast<T>(kLinear));
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return gated(x, cubic(x, kCubic));
  }
};

struct PreciseGELUDerivative : Unary {
  static constexpr Spec kSpec{.formula = "the derivative of PreciseGELU", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return gatedSlope(PreciseGELU::cubic(x, PreciseGELU::kCubic),
                      PreciseGELU::cubic(saturated(x), 3 * PreciseGELU::kCubic));
  }
};

struct Mish : Unary {
  static constexpr Spec kSpec{.formula = "x * tanh(ln(1 + exp(x)))", .accuracy = Accuracy::Compound, .longChain = true};
  static constexpr int kLinearFrom = 21;
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T value = ofRoot(saturated(x), math::expOfModest(T{0.5} * math::atMost(x, T{kLinearFrom})));
    return x > kLinearFrom ? x : value;
  }
  /// With e = exp(x) = root^2 and n = e (e + 2), the tanh is n / (n + 2).
  template <class T>
  TADPOLE_OP static T ofRoot(T x, T root) {
    const T e = root * root;
    return math::quickDivide(x * (e + 2) * root * root, math::mulAdd(e, e + 2, T{2}));
  }
  struct Shortcut {
    template <std::floating_point T>
    TADPOLE_OP static bool serves(T x) {
      return math::abs(x) <= kLinearFrom;
    }
    template <std::floating_point T>
    TADPOLE_OP static T op(T x) {
      return ofRoot(x, math::simd::normalExp(T{0.5} * x));
    }
  };
};

struct MishDerivative : Unary {
  static constexpr Spec kSpec{.formula = "the derivative of Mish", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    const T v = math::clamp(x, -kSaturated<T>, T{Mish::kLinearFrom});
    const T root = math::expOfModest(T{0.5} * v);
    const T e = root * root;
    const T denominator = math::mulAdd(e, e + 2, T{2});
    const T slope = math::mulAdd(e + 2, denominator, 4 * v * (e + 1)) * root * root;
    return math::quickDivide(slope, denominator * denominator);
  }
};

}  // namespace tadpole::ops::unary
