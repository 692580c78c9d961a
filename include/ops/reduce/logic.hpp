// Reductions of a test: whether any element passes it, whether all do, and how many.
#pragma once

#include "../unary/predicates.hpp"
#include "states.hpp"

namespace tadpole::ops::reduce {

/// Whether some element gives `Wanted` in the test, compared with `Wanted`: "any passes", or "none fails".
template <class Test, bool Wanted>
struct Quantifier : Reduction<1> {
  static constexpr double kOfNothing = Wanted ? 0 : 1;
  template <class T>
  using State = Folded<math::SignedBits<T>, ByMax>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x) {
    state.add(Test::op(x) == Wanted ? 1 : 0);
  }
  template <class T>
  TADPOLE_OP static bool finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return (state.value() == 1) == Wanted;
  }
};
template <class Test>
using AnyOf = Quantifier<Test, true>;
template <class Test>
using AllOf = Quantifier<Test, false>;

template <class Test>
struct CountOf : Reduction<1> {
  template <class T>
  using State = Count<T>;
  template <class T>
  TADPOLE_OP static void step(const Constants& c, State<T>& state, T x) {
    state.add(apply<Test>(c, x) ? 1 : 0);
  }
  template <class T>
  TADPOLE_OP static Index<T> finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return state.value();
  }
};

struct NonZero {
  template <class T>
  TADPOLE_OP static bool op(T x) {
    return x != 0;
  }
};

struct Any : AnyOf<NonZero> {
  static constexpr Spec kSpec{.formula = "any(x != 0)"};
};

struct All : AllOf<NonZero> {
  static constexpr Spec kSpec{.formula = "all(x != 0)"};
};

struct IsFinite : AllOf<unary::IsFinite> {
  static constexpr Spec kSpec{.formula = "all(not (isinf(x) or isnan(x)))"};
};

struct IsInfOrNan : AnyOf<unary::IsInfOrNan> {
  static constexpr Spec kSpec{.formula = "any(isinf(x) or isnan(x))"};
};

struct IsNan : AnyOf<unary::IsNan> {
  static constexpr Spec kSpec{.formula = "any(isnan(x))"};
};

struct IsInf : AnyOf<unary::IsInf> {
  static constexpr Spec kSpec{.formula = "any(isinf(x))"};
};

struct IsPositive : AnyOf<unary::IsPositive> {
  static constexpr Spec kSpec{.formula = "any(x > 0)"};
};

struct IsNegative : AnyOf<unary::IsNegative> {
  static constexpr Spec kSpec{.formula = "any(x < 0)"};
};

struct CountNonZero : CountOf<NonZero> {
  static constexpr Spec kSpec{.formula = "count(x != 0)"};
};

struct CountZero : CountOf<unary::Not> {
  static constexpr Spec kSpec{.formula = "count(x == 0)"};
};

struct MatchCondition : CountOf<unary::MatchConditionBool>, TakesCondition {
  static constexpr Spec kSpec{.formula = "count(cond(x, p0, p1, p2))", .params = kParams};
};

}  // namespace tadpole::ops::reduce
