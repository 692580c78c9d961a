// Activations with a parameter y, losses and error measures.
#pragma once

#include "../op.hpp"

namespace tadpole::ops::binary {

struct ELU : Binary {
  static constexpr Spec kSpec{.formula = "if x >= 0 then x else y * (exp(x) - 1)", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    const T negative = y * math::expm1(x);
    return x >= 0 ? x : negative;
  }
};

struct ELUDerivative : Binary {
  static constexpr Spec kSpec{.formula = "if x >= 0 then 1 else y * exp(x)", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    // exp(x) alone underflows before a large y lifts it, and an infinite y lifts it from any finite x.
    const T least = x == -math::kInfinity<T> ? 0 : math::kMinSubnormal<T>;
    const T root = math::atLeast(math::exp(T{0.5} * x), least);
    const T negative = y * root * root;
    return x >= 0 ? T{1} : negative;
  }
};

struct LeakyRELU : Binary {
  static constexpr Spec kSpec{.formula = "if x < 0 then y * x else x", .accuracy = Accuracy::Rounded};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return x < 0 ? y * x : x;
  }
};

struct LeakyRELUDerivative : Binary {
  static constexpr Spec kSpec{.formula = "if x >= 0 then 1 else y"};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return x >= 0 ? T{1} : y;
  }
};

struct RELU : Binary {
  static constexpr Spec kSpec{.formula = "if x < y then y else x"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::atLeast(x, y);
  }
};

struct RELU6 : Binary {
  static constexpr Spec kSpec{.formula = "RELU(x, y), lowered to at most 6"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::clamp(x, y, T{6});
  }
};

struct Step : Binary {
  static constexpr Spec kSpec{.formula = "if x > y then 1 else 0", .comparesY = true};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return x > y ? T{1} : T{0};
  }
};

using RELUDerivative = Step;

struct LstmClip : Binary {
  static constexpr Spec kSpec{.formula = "if x > y then y else if x < -y then -y else x"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    const T raised = std::unsigned_integral<T> ? x : math::atLeast(x, math::negate(y));
    return x > y ? y : raised;
  }
};

struct SXELogitsSmoother : Binary {
  static constexpr Spec kSpec{.formula = "x * (1 - y) + 0.5 * y", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return (x * (1 - y)) + (T{0.5} * y);
  }
};

struct LogPoissonLoss : Binary {
  static constexpr Spec kSpec{.formula = "exp(y) - x * y", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return math::exp(y) - (x * y);
  }
};

struct LogPoissonLossFull : Binary {
  static constexpr Spec kSpec{.formula = "exp(y) - x * y + x * ln(x) - x + 0.5 * ln(2 * pi * x)",
                              .accuracy = Accuracy::Compound,
                              .outOfLine = true};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    constexpr auto kLnTwoPi = static_cast<T>(1.83787706640934548356);
    const T lnX = math::log(x);
    return LogPoissonLoss::op(x, y) + ((x * lnX) - x) + (T{0.5} * (kLnTwoPi + lnX));
  }
};

struct RelativeError : Binary {
  static constexpr Spec kSpec{.formula = "if x == 0 and y == 0 then 0 else abs(x - y) / (abs(x) + abs(y))",
                              .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    const T scale = math::isInf(math::abs(x) + math::abs(y)) ? T{0.5} : T{1};
    const T total = math::abs(x * scale) + math::abs(y * scale);
    const T ratio = math::abs((x * scale) - (y * scale)) / total;
    return total == 0 ? T{0} : ratio;
  }
};

struct BinaryRelativeError : Binary {
  static constexpr Spec kSpec{
      .formula = "RelativeError(x, y) > p0", .params = "p0 = relative threshold", .requiredParams = 1};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x, T y) {
    return RelativeError::op(x, y) > c.get<T>(0) ? T{1} : T{0};
  }
};

struct BinaryMinimumAbsoluteRelativeError : Binary {
  static constexpr Spec kSpec{.formula = "RelativeError(x, y) > p0 and abs(x - y) >= p1",
                              .params = "p0 = relative threshold, p1 = absolute threshold",
                              .requiredParams = 2};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x, T y) {
    const T relative = BinaryRelativeError::op(c, x, y);
    return math::abs(x - y) >= c.get<T>(1) ? relative : T{0};
  }
};

}  // namespace tadpole::ops::binary
