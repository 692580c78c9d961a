// The softmax family. Each op sums exp(x - largest) over a TAD; an Epilogue then maps the TAD with the result.
#pragma once

#include "sums.hpp"

namespace tadpole::ops::reduce {

struct SoftMax : Reduction<2, Pivot::Max> {
  static constexpr Spec kSpec{.formula = "exp(x) / sum(exp(x)); z has the shape of x", .accuracy = Accuracy::Compound};
  /// A pass that can keep the terms computes each once, and adds them with Sum.
  struct Term : Binary {
    static constexpr Spec kSpec{.formula = "exp(x - largest)", .accuracy = Accuracy::Compound, .longChain = true};
    template <class T>
    TADPOLE_OP static T op(T x, T largest) {
      return math::expOfModest(x - largest);
    }
  };
  template <class T>
  using State = Sums<T>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x, T y) {
    state.add(Term::op(x, y));
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(1 / state.value());
  }
  struct Epilogue : Map<3> {
    static constexpr Spec kSpec{.formula = "exp(x - largest) * reciprocal", .accuracy = Accuracy::Compound};
    template <class T>
    TADPOLE_OP static T op(T x, T largest, T reciprocal) {
      return Term::op(x, largest) * reciprocal;
    }
  };
};

struct LogSoftMax : SoftMax {
  static constexpr Spec kSpec{.formula = "x - ln(sum(exp(x))); z has the shape of x", .accuracy = Accuracy::Compound};
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(math::log(state.high()) + (state.low() / state.high()));
  }
  struct Epilogue : Map<3> {
    static constexpr Spec kSpec{.formula = "x - largest - logSum", .accuracy = Accuracy::Compound};
    template <class T>
    TADPOLE_OP static T op(T x, T largest, T logSum) {
      return (x - largest) - logSum;
    }
  };
};

struct LogSumExp : Reduction<2, Pivot::Max> {
  static constexpr Spec kSpec{.formula = "ln(sum(exp(x))); one value per TAD", .accuracy = Accuracy::Compound};
  static constexpr double kOfNothing = -math::kInfinity<double>;
  template <class T>
  using State = PivotedSum<T>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x, T y) {
    const T shift = math::isFinite(y) ? y : T{0};
    state.setPivot(shift);
    state.add(math::exp(x - shift));
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    const double lowShare = state.low() / math::atLeast(state.high(), 1.0);
    return static_cast<T>(state.pivot() + (math::log(state.high()) + lowShare));
  }
};

}  // namespace tadpole::ops::reduce
