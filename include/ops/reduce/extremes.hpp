// The largest and the smallest element. A NaN wins.
#pragma once

#include "states.hpp"

namespace tadpole::ops::reduce {

struct Max : Reduction<1> {
  static constexpr Spec kSpec{.formula = "max(x)"};
  static constexpr double kOfNothing = -math::kInfinity<double>;
  template <class T>
  using State = Folded<T, ByMax>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x) {
    state.add(x);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

struct Min : Reduction<1> {
  static constexpr Spec kSpec{.formula = "min(x)"};
  static constexpr double kOfNothing = math::kInfinity<double>;
  template <class T>
  using State = Folded<T, ByMin>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x) {
    state.add(x);
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

struct AMax : Reduction<1> {
  static constexpr Spec kSpec{.formula = "max(abs(x))"};
  template <class T>
  using State = Folded<math::Magnitude<T>, ByMax>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x) {
    state.add(math::magnitude(x));
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

using NormMax = AMax;

struct AMin : Reduction<1> {
  static constexpr Spec kSpec{.formula = "min(abs(x))"};
  static constexpr double kOfNothing = math::kInfinity<double>;
  template <class T>
  using State = Folded<math::Magnitude<T>, ByMin>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x) {
    state.add(math::magnitude(x));
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& /*c*/, const State<T>& state, double /*n*/) {
    return static_cast<T>(state.value());
  }
};

}  // namespace tadpole::ops::reduce
