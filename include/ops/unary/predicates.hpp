// Tests of one operand.
#pragma once

#include "../condition.hpp"

namespace tadpole::ops::unary {

struct IsInf : Unary {
  static constexpr Spec kSpec{.formula = "isinf(x)"};
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return math::isInf(x);
  }
};

struct IsNan : Unary {
  static constexpr Spec kSpec{.formula = "isnan(x)"};
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return math::isNan(x);
  }
};

struct IsFinite : Unary {
  static constexpr Spec kSpec{.formula = "not (isinf(x) or isnan(x))"};
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return math::isFinite(x);
  }
};

struct IsInfOrNan : Unary {
  static constexpr Spec kSpec{.formula = "isinf(x) or isnan(x)"};
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return !math::isFinite(x);
  }
};

struct IsPositive : Unary {
  static constexpr Spec kSpec{.formula = "x > 0"};
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return x > 0;
  }
};

struct IsNegative : Unary {
  static constexpr Spec kSpec{.formula = "x < 0"};
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return math::isNegative(x);
  }
};

struct Not : Unary {
  static constexpr Spec kSpec{.formula = "x == 0"};
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return x == 0;
  }
};

struct MatchConditionBool : Unary, TakesCondition {
  static constexpr Spec kSpec{.formula = "cond(x, p0, p1, p2)", .params = kParams};
  template <class T>
  TADPOLE_OP static bool op(const Constants& c, T x) {
    return Condition::holds(c, x);
  }
};

}  // namespace tadpole::ops::unary
