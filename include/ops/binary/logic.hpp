// Comparisons and logic. An op that returns bool serves the _bool families.
#pragma once

#include "../condition.hpp"

namespace tadpole::ops::binary {

struct EqualTo : Binary {
  static constexpr Spec kSpec{.formula = "x == y"};
  template <class T>
  TADPOLE_OP static bool op(T x, T y) {
    return x == y;
  }
};

struct NotEqualTo : Binary {
  static constexpr Spec kSpec{.formula = "x != y"};
  template <class T>
  TADPOLE_OP static bool op(T x, T y) {
    return x != y;
  }
};

using Not = NotEqualTo;

struct GreaterThan : Binary {
  static constexpr Spec kSpec{.formula = "x > y"};
  template <class T>
  TADPOLE_OP static bool op(T x, T y) {
    return x > y;
  }
};

struct GreaterThanOrEqual : Binary {
  static constexpr Spec kSpec{.formula = "x >= y"};
  template <class T>
  TADPOLE_OP static bool op(T x, T y) {
    return x >= y;
  }
};

struct LessThan : Binary {
  static constexpr Spec kSpec{.formula = "x < y"};
  template <class T>
  TADPOLE_OP static bool op(T x, T y) {
    return x < y;
  }
};

struct LessThanOrEqual : Binary {
  static constexpr Spec kSpec{.formula = "x <= y"};
  template <class T>
  TADPOLE_OP static bool op(T x, T y) {
    return x <= y;
  }
};

struct Epsilon : Binary {
  static constexpr Spec kSpec{.formula = "abs(x - y) <= 1e-12"};
  template <class T>
  TADPOLE_OP static bool op(T x, T y) {
    return math::distance(x, y) <= static_cast<math::Magnitude<T>>(1e-12);
  }
};

struct MatchCondition : Binary {
  static constexpr Spec kSpec{.formula = "cond(x, y, p1, p2)", .params = "p0 unused, p1 = eps, p2 = mode"};
  static void prepare(const Params& p) { p.storePairCondition(p[1], p[2]); }
  template <class T>
  TADPOLE_OP static bool op(const Constants& c, T x, T y) {
    return PairCondition::holds(c, x, y);
  }
};

/// The base of the ops for which a param says what counts as false.
struct TruthOp : Binary {
  static constexpr const char* kParams = "p0 = the value that counts as false; default 0";
  static void prepare(const Params& p) {
    constexpr double kNotEqualMode = 11;
    p.storeCondition(0, kNotEqualMode);
  }
};

struct And : TruthOp {
  static constexpr Spec kSpec{.formula = "x != p0 and y != p0", .params = kParams};
  template <class T>
  TADPOLE_OP static bool op(const Constants& c, T x, T y) {
    return Condition::holds(c, x) & Condition::holds(c, y);
  }
};

struct Or : TruthOp {
  static constexpr Spec kSpec{.formula = "x != p0 or y != p0", .params = kParams};
  template <class T>
  TADPOLE_OP static bool op(const Constants& c, T x, T y) {
    return Condition::holds(c, x) | Condition::holds(c, y);
  }
};

struct Xor : TruthOp {
  static constexpr Spec kSpec{.formula = "(x != p0) != (y != p0)", .params = kParams};
  template <class T>
  TADPOLE_OP static bool op(const Constants& c, T x, T y) {
    return Condition::holds(c, x) != Condition::holds(c, y);
  }
};

struct LogicalAnd : Binary {
  static constexpr Spec kSpec{.formula = "x != 0 and y != 0"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return ((x != 0) & (y != 0)) ? T{1} : T{0};
  }
};

struct LogicalOr : Binary {
  static constexpr Spec kSpec{.formula = "x != 0 or y != 0"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return ((x != 0) | (y != 0)) ? T{1} : T{0};
  }
};

struct LogicalXor : Binary {
  static constexpr Spec kSpec{.formula = "(x != 0) != (y != 0)"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return (x != 0) != (y != 0) ? T{1} : T{0};
  }
};

struct LogicalNot : Binary {
  static constexpr Spec kSpec{.formula = "not (x != 0 and y != 0)"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return ((x == 0) | (y == 0)) ? T{1} : T{0};
  }
};

}  // namespace tadpole::ops::binary
