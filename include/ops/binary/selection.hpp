// Ops whose result is one of their two operands.
#pragma once

#include "../condition.hpp"

namespace tadpole::ops::binary {

struct CopyPws : Binary {
  static constexpr Spec kSpec{.formula = "y"};
  template <class T>
  TADPOLE_OP static T op(T /*x*/, T y) {
    return y;
  }
};

using Copy2 = CopyPws;

struct MaxPairwise : Binary {
  static constexpr Spec kSpec{.formula = "if x > y then x else y; NaN if either is"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::max(x, y);
  }
};

struct MinPairwise : Binary {
  static constexpr Spec kSpec{.formula = "if x < y then x else y; NaN if either is"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return math::min(x, y);
  }
};

struct AMaxPairwise : Binary {
  static constexpr Spec kSpec{.formula = "if abs(x) > abs(y) then x else y; NaN if either is"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return ((math::magnitude(x) > math::magnitude(y)) | math::isNan(x)) ? x : y;
  }
};

struct AMinPairwise : Binary {
  static constexpr Spec kSpec{.formula = "if abs(x) < abs(y) then x else y; NaN if either is"};
  template <class T>
  TADPOLE_OP static T op(T x, T y) {
    return ((math::magnitude(x) < math::magnitude(y)) | math::isNan(x)) ? x : y;
  }
};

struct ReplaceNans : Binary {
  static constexpr Spec kSpec{.formula = "if isnan(x) then y else x"};
  template <std::floating_point T>
  TADPOLE_OP static T op(T x, T y) {
    return math::isNan(x) ? y : x;
  }
};

struct CompareAndSet : Binary {
  static constexpr Spec kSpec{.formula = "if cond(y, p0, p2, p3) then y else x",
                              .params = "p0 = comparison value, p1 unused, p2 = eps, p3 = mode",
                              .comparesY = true};
  static void prepare(const Params& p) { p.storeCondition(p[2], p[3]); }
  template <class T>
  TADPOLE_OP static T op(const Constants& c, T x, T y) {
    return Condition::holds(c, y) ? y : x;
  }
};

struct CompareAndReplace : Binary {
  static constexpr Spec kSpec{.formula = "if cond(x, p0, p2, p3) then y else x", .params = CompareAndSet::kSpec.params};
  static void prepare(const Params& p) { CompareAndSet::prepare(p); }
  template <class T>
  TADPOLE_OP static T op(const Constants& c, T x, T y) {
    return Condition::holds(c, x) ? y : x;
  }
};

}  // namespace tadpole::ops::binary
