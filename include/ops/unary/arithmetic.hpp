// Arithmetic, rounding and clipping of one operand. Integer results wrap.
#pragma once

#include "../condition.hpp"

namespace tadpole::ops::unary {

struct Identity : Unary {
  static constexpr Spec kSpec{.formula = "x"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    return x;
  }
};

using Copy = Identity;

/// Its work is all in the conversion to z, which every map ends with.
using Assign = Identity;

struct Ones : Unary {
  static constexpr Spec kSpec{.formula = "1"};
  template <class T>
  TADPOLE_OP static T op(T /*x*/) {
    return T{1};
  }
};

struct Abs : Unary {
  static constexpr Spec kSpec{.formula = "abs(x)"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    return math::abs(x);
  }
};

struct Sign : Unary {
  static constexpr Spec kSpec{.formula = "if x > 0 then 1 else if x < 0 then -1 else 0"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    const T unlessPositive = math::isNegative(x) ? static_cast<T>(-1) : T{0};
    return x > 0 ? T{1} : unlessPositive;
  }
};

struct Neg : Unary {
  static constexpr Spec kSpec{.formula = "-x"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    return math::negate(x);
  }
};

struct OneMinus : Unary {
  static constexpr Spec kSpec{.formula = "1 - x", .accuracy = Accuracy::Rounded};
  template <class T>
  TADPOLE_OP static T op(T x) {
    return math::subtract(T{1}, x);
  }
};

struct TimesOneMinus : Unary {
  static constexpr Spec kSpec{.formula = "x * (1 - x)", .accuracy = Accuracy::Compound};
  template <class T>
  TADPOLE_OP static T op(T x) {
    return math::multiply(x, OneMinus::op(x));
  }
};

using SpecialDerivative = TimesOneMinus;

struct Square : Unary {
  static constexpr Spec kSpec{.formula = "x^2", .accuracy = Accuracy::Rounded};
  template <class T>
  TADPOLE_OP static T op(T x) {
    return math::multiply(x, x);
  }
};

struct Cube : Unary {
  static constexpr Spec kSpec{.formula = "x^3", .accuracy = Accuracy::Compound};
  template <class T>
  TADPOLE_OP static T op(T x) {
    return math::multiply(Square::op(x), x);
  }
};

struct CubeDerivative : Unary {
  static constexpr Spec kSpec{.formula = "3 * x^2", .accuracy = Accuracy::Compound};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return 3 * x * x;
  }
};

struct Reciprocal : Unary {
  static constexpr Spec kSpec{.formula = "1 / x", .accuracy = Accuracy::Rounded};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return 1 / x;
  }
};

struct Sqrt : Unary {
  static constexpr Spec kSpec{.formula = "sqrt(x)", .accuracy = Accuracy::Rounded};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return math::sqrt(x);
  }
};

struct RSqrt : Unary {
  static constexpr Spec kSpec{.formula = "1 / sqrt(x)", .accuracy = Accuracy::Elementary};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return 1 / math::sqrt(x);
  }
};

struct Affine : Unary {
  static constexpr Spec kSpec{.formula = "p0 * x + p1",
                              .accuracy = Accuracy::Compound,
                              .params = "p0 = slope, p1 = intercept",
                              .requiredParams = 2};
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    return (c.get<T>(0) * x) + c.get<T>(1);
  }
};

struct Round : Unary {
  static constexpr Spec kSpec{.formula = "the nearest integer, halves away from zero"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    if constexpr (std::floating_point<T>) {
      return math::round(x);
    } else {
      return x;
    }
  }
};

struct Rint : Unary {
  static constexpr Spec kSpec{.formula = "the nearest integer, halves to even"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    if constexpr (std::floating_point<T>) {
      return math::rint(x);
    } else {
      return x;
    }
  }
};

struct Ceiling : Unary {
  static constexpr Spec kSpec{.formula = "ceil(x)"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    if constexpr (std::floating_point<T>) {
      return math::ceil(x);
    } else {
      return x;
    }
  }
};

struct Floor : Unary {
  static constexpr Spec kSpec{.formula = "floor(x)"};
  template <class T>
  TADPOLE_OP static T op(T x) {
    if constexpr (std::floating_point<T>) {
      return math::floor(x);
    } else {
      return x;
    }
  }
};

struct ClipByValue : Unary {
  static constexpr Spec kSpec{.formula = "if x > p1 then p1 else if x < p0 then p0 else x",
                              .params = "p0 = lower bound, p1 = upper bound"};
  static void prepare(const Params& p) { p.storeBounds(0, 1); }
  template <class T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    const T raised = math::atLeast(x, c.get<T>(0));
    return x > c.get<T>(1) ? c.get<T>(1) : raised;
  }
};

struct CompareAndSetTransform : Unary {
  static constexpr Spec kSpec{.formula = "if cond(x, p0, p2, p3) then p1 else x",
                              .params = "p0 = comparison value, p1 = replacement, p2 = eps, p3 = mode"};
  static void prepare(const Params& p) {
    p.storeCondition(p[2], p[3]);
    p.copy(0, 1);
  }
  template <class T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    return Condition::holds(c, x) ? c.get<T>(0) : x;
  }
};

struct Stabilize : Unary {
  static constexpr Spec kSpec{
      .formula = "if x * p0 > C then C / p0 else if x * p0 < -C then -C / p0 else x, where C = 3.79297773665",
      .accuracy = Accuracy::Compound,
      .params = "p0 = scale factor"};
  static constexpr double kCutoff = 3.79297773665;
  static void prepare(const Params& p) {
    p.copy(0, 0);
    p.store(1, kCutoff / p[0]);
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    const T scaled = x * c.get<T>(0);
    const T limit = scaled > 0 ? c.get<T>(1) : -c.get<T>(1);
    return math::abs(scaled) > static_cast<T>(kCutoff) ? limit : x;
  }
};

struct StabilizeFP16 : Unary {
  static constexpr Spec kSpec{.formula = "if x <= 0 then 2^-14 else x"};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x) {
    return x <= 0 ? T{0x1p-14} : x;
  }
};

struct SetRange : Unary {
  static constexpr Spec kSpec{
      .formula =
          "if p0 <= x <= p1 then x else if p0 == 0 and p1 == 1 then floor(sigmoid(x)) else floor(x * (p1 - p0)) + p0",
      .accuracy = Accuracy::Compound,
      .params = "p0 = lower bound, p1 = upper bound"};
  static void prepare(const Params& p) {
    p.copy(0, 0);
    p.copy(1, 1);
    p.store(2, (p.computeType() == DataType::DOUBLE ? 54 : 25) * math::kLn2);  // where the sigmoid rounds to 1
  }
  template <std::floating_point T>
  TADPOLE_OP static T op(const Constants& c, T x) {
    const T low = c.get<T>(0);
    const T high = c.get<T>(1);
    const T flooredSigmoid = x >= c.get<T>(2) ? T{1} : T{0};
    const T stretched = math::floor(x * (high - low)) + low;
    const T outside = ((low == 0) & (high == 1) & !math::isNan(x)) ? flooredSigmoid : stretched;
    return ((x >= low) & (x <= high)) ? x : outside;
  }
};

}  // namespace tadpole::ops::unary
