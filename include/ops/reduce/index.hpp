// Reductions that pick an element and give its position. Each op ranks elements by an integer key; the largest wins.
#pragma once

#include "../condition.hpp"
#include "states.hpp"

namespace tadpole::ops::reduce {

/// The best key so far and its place. Of equal keys the lower place wins, so elements may come in any order.
template <class S>
struct Best : Slots<S, 2> {
  TADPOLE_OP static Best start() { return {{{kLowest<S>, kHighest<S>}}}; }
  [[nodiscard]] TADPOLE_OP S key() const { return this->slots[0]; }
  [[nodiscard]] TADPOLE_OP S place() const { return this->slots[1]; }
  TADPOLE_OP void merge(const Best& other) {
    const bool wins = (other.key() > key()) | ((other.key() == key()) & (other.place() < place()));
    this->slots[1] = wins ? other.place() : place();
    this->slots[0] = math::max(key(), other.key());
  }
};

/// The base of an index op, which adds `key(constants, x)`. The loops supply each element's position.
template <bool PrefersLast = false, bool MayMiss = false>
struct Selection : Reduction<1> {
  static constexpr bool kPrefersLast = PrefersLast;
  /// Key 0 means no match. Only such an op accepts a TAD without elements.
  static constexpr bool kMayMiss = MayMiss;
  static constexpr double kOfNothing = -1;

  template <class T>
  using State = Best<Index<T>>;

  template <class S>
  TADPOLE_OP static void offer(Best<S>& state, S key, S position) {
    state.merge({{{key, PrefersLast ? ~position : position}}});
  }
  template <class T, class S>
  TADPOLE_OP static S finish(const Constants& /*c*/, const Best<S>& state, double /*n*/) {
    const S position = PrefersLast ? ~state.place() : state.place();
    return MayMiss && state.key() == 0 ? -1 : position;
  }
};

template <class Op>
concept IsSelection = requires { Op::kPrefersLast; };

/// A signed integer that orders as x does, or the other way round. NaN is above everything either way.
template <bool Descending, class T>
TADPOLE_OP math::SignedBits<T> rankOf(T x) {
  using Key = math::SignedBits<T>;
  if constexpr (std::floating_point<T>) {
    const auto bits = bitCast<Key>(x);
    const Key size = bits & kHighest<Key>;
    const Key sign = (Descending ? ~bits : bits) >> ((8 * sizeof(T)) - 1);
    return size > bitCast<Key>(math::kInfinity<T>) ? kHighest<Key> : (size ^ sign) - sign;
  } else {
    const auto key = static_cast<Key>(std::unsigned_integral<T> ? x ^ static_cast<T>(kLowest<Key>) : x);
    return Descending ? static_cast<Key>(~key) : key;
  }
}

struct IndexMax : Selection<> {
  static constexpr Spec kSpec{.formula = "the lowest index of the largest x, or of a NaN"};
  template <class T>
  TADPOLE_OP static auto key(const Constants& /*c*/, T x) {
    return rankOf<false>(x);
  }
};

struct IndexMin : Selection<> {
  static constexpr Spec kSpec{.formula = "the lowest index of the smallest x, or of a NaN"};
  template <class T>
  TADPOLE_OP static auto key(const Constants& /*c*/, T x) {
    return rankOf<true>(x);
  }
};

struct IndexAbsoluteMax : Selection<> {
  static constexpr Spec kSpec{.formula = "the lowest index of the largest abs(x), or of a NaN"};
  template <class T>
  TADPOLE_OP static auto key(const Constants& /*c*/, T x) {
    return rankOf<false>(math::magnitude(x));
  }
};

struct IndexAbsoluteMin : Selection<> {
  static constexpr Spec kSpec{.formula = "the lowest index of the smallest abs(x), or of a NaN"};
  template <class T>
  TADPOLE_OP static auto key(const Constants& /*c*/, T x) {
    return rankOf<true>(math::magnitude(x));
  }
};

template <bool PrefersLast>
struct Search : Selection<PrefersLast, true>, TakesCondition {
  template <class T>
  TADPOLE_OP static auto key(const Constants& c, T x) {
    return static_cast<math::SignedBits<T>>(Condition::holds(c, x) ? 1 : 0);
  }
};

struct FirstIndex : Search<false> {
  static constexpr Spec kSpec{.formula = "the lowest index at which cond(x, p0, p1, p2) holds, or -1",
                              .params = kParams};
};

struct LastIndex : Search<true> {
  static constexpr Spec kSpec{.formula = "the highest index at which cond(x, p0, p1, p2) holds, or -1",
                              .params = kParams};
};

}  // namespace tadpole::ops::reduce
