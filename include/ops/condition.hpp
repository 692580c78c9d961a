// cond(v, c, eps, mode): the 16 tests of MatchCondition, CompareAndSet and their kin.
#pragma once

#include "op.hpp"

namespace tadpole::ops {

/// The tests against a param. Each one holds inside or outside an interval of the compute type, which is found once.
struct Condition {
  /// The constants that it occupies; slot 0 stays free for the op.
  enum Slot : std::uint8_t { kLow = 1, kHigh, kOutside, kForNan };

  template <class T>
  TADPOLE_OP static bool holds(const Constants& c, T v) {
    using Flag = math::Bits<T>;  // as wide as v, which keeps a SIMD loop in one lane width
    const Flag inside = ((v >= c.get<T>(kLow)) & (v <= c.get<T>(kHigh))) ? 1 : 0;
    const Flag result = inside ^ c.get<Flag>(kOutside);
    return (math::isNan(v) ? c.get<Flag>(kForNan) : result) != 0;
  }
};

/// The tests against another element. Each one orders two derived values, and holds for a set of outcomes.
struct PairCondition {
  enum Slot : std::uint8_t { kEps, kSubject, kOutcomes };
  enum Subject : std::uint8_t { kValueToC, kMagnitudeToC, kDistanceToEps, kMagnitudeToEps };
  enum Outcome : std::uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

  template <class T>
  TADPOLE_OP static bool holds(const Constants& constants, T v, T c) {
    using Flag = math::Bits<T>;
    using Size = math::Magnitude<T>;
    const Flag subject = constants.get<Flag>(kSubject);
    const Size size = subject == kDistanceToEps ? math::distance(v, c) : math::magnitude(v);
    const Size bound = subject == kMagnitudeToC ? static_cast<Size>(c) : constants.get<Size>(kEps);
    const Flag bySize = order<Flag>(size, bound);
    const Flag byValue = order<Flag>(v, c);
    const bool aboveNegative = std::integral<T> & (subject == kMagnitudeToC) & math::isNegative(c);
    const Flag unlessByValue = aboveNegative ? Flag{kGreater} : bySize;
    return ((subject == kValueToC ? byValue : unlessByValue) & constants.get<Flag>(kOutcomes)) != 0;
  }

 private:
  template <class Flag, class T>
  TADPOLE_OP static Flag order(T a, T b) {
    Flag outcome = a == b ? kEqual : kUnordered;
    outcome = a < b ? Flag{kLess} : outcome;
    return a > b ? Flag{kGreater} : outcome;
  }
};

/// For the ops whose params are (c, eps, mode).
struct TakesCondition {
  static constexpr const char* kParams = "p0 = comparison value, p1 = eps, p2 = mode";
  static void prepare(const Params& p) { p.storeCondition(p[1], p[2]); }
};

}  // namespace tadpole::ops
