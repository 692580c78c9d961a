// Turns cond(v, c, eps, mode) into the constants of ops::Condition and ops::PairCondition, with exact comparisons.
#include <array>
#include <cmath>

#include "core/status.hpp"
#include "core/types.hpp"
#include "helpers/convert.hpp"
#include "helpers/dispatch.hpp"
#include "ops/condition.hpp"

namespace tadpole::ops {
namespace {

using math::kInfinity;
using Pair = PairCondition;

struct Test {
  Pair::Subject subject;
  int outcomes;
};

constexpr int kAtMost = Pair::kLess | Pair::kEqual;
constexpr int kAtLeast = Pair::kGreater | Pair::kEqual;

/// By mode. kMagnitudeToEps compares |v| with infinity.
constexpr std::array<Test, 16> kTests{{{Pair::kDistanceToEps, kAtMost},
                                       {Pair::kDistanceToEps, Pair::kGreater},
                                       {Pair::kValueToC, Pair::kLess},
                                       {Pair::kValueToC, Pair::kGreater},
                                       {Pair::kValueToC, kAtMost},
                                       {Pair::kValueToC, kAtLeast},
                                       {Pair::kMagnitudeToC, Pair::kLess},
                                       {Pair::kMagnitudeToC, Pair::kGreater},
                                       {Pair::kMagnitudeToEps, Pair::kEqual},
                                       {Pair::kMagnitudeToEps, Pair::kUnordered},
                                       {Pair::kValueToC, Pair::kEqual},
                                       {Pair::kValueToC, Pair::kLess | Pair::kGreater | Pair::kUnordered},
                                       {Pair::kMagnitudeToC, kAtLeast},
                                       {Pair::kMagnitudeToC, kAtMost},
                                       {Pair::kMagnitudeToEps, Pair::kLess},
                                       {Pair::kMagnitudeToEps, Pair::kEqual | Pair::kUnordered}}};

Test testOf(double mode) {
  if (!(mode > -1 && mode < kTests.size())) core::fail("the mode is ", mode, ", not 0 to 15");
  return kTests[static_cast<int>(mode)];
}

/// An end of an interval: the real number high + low, which is included unless `open`.
struct End {
  double high;
  double low = 0;
  bool open = false;

  static End sum(double a, double b) { return {a + b, math::isFinite(a + b) ? math::sumError(a, b, a + b) : 0}; }
  [[nodiscard]] End negated() const { return {-high, -low, open}; }
};

__extension__ using Wide = __int128;

/// The least value that a lower end admits: a T for floats, or NaN if there is none; any integer for integers.
template <class T>
auto leastAdmitted(End end) {
  if constexpr (std::floating_point<T>) {
    const auto nearest = static_cast<T>(end.high);
    const bool tooLow = nearest < end.high || (nearest == end.high && (end.low > 0 || (end.low == 0 && end.open)));
    if (!tooLow) return nearest;
    return nearest == kInfinity<T> ? math::kNan<T> : std::nextafter(nearest, kInfinity<T>);
  } else {
    if (std::abs(end.high) > 0x1p100) return static_cast<Wide>(std::copysign(0x1p100, end.high));
    const double ceiling = std::ceil(end.high);
    if (ceiling != end.high) return static_cast<Wide>(ceiling);
    return static_cast<Wide>(ceiling) + static_cast<Wide>(std::ceil(end.low)) + (end.open ? 1 : 0);
  }
}

/// The values for which a test holds: those inside or outside an interval.
struct Region {
  End from;
  End to;
  bool outside = false;
};
constexpr Region kNowhere{{1}, {0}};

Region regionOf(Test test, double c, double eps) {
  const bool less = (test.outcomes & Pair::kLess) != 0;
  const bool equal = (test.outcomes & Pair::kEqual) != 0;
  const bool greater = (test.outcomes & Pair::kGreater) != 0;
  if (test.subject == Pair::kMagnitudeToEps) {
    if (!less && !equal) return kNowhere;
    return {{-kInfinity<double>, 0, true}, {kInfinity<double>, 0, true}, equal};
  }
  if (std::isnan(c) || (test.subject == Pair::kDistanceToEps && std::isnan(eps))) {
    return {kNowhere.from, kNowhere.to, (test.outcomes & Pair::kUnordered) != 0};
  }
  if (test.subject == Pair::kDistanceToEps) {
    if (math::isFinite(c)) return {End::sum(c, -eps), End::sum(c, eps), greater};
    // The distance from an infinite c is NaN at c, and infinite elsewhere.
    return greater == (eps < kInfinity<double>) ? Region{{c}, {c}, true} : kNowhere;
  }
  if (less == greater) return {{c}, {c}, less};
  // v > c is the outside of v <= c, and likewise for the others.
  const End limit{c, 0, equal == greater};
  return {test.subject == Pair::kMagnitudeToC ? limit.negated() : End{-kInfinity<double>}, limit, greater};
}

template <class T>
void storeRegion(const Region& region, bool forNan, Constants& constants) {
  const auto low = leastAdmitted<T>(region.from);
  const auto high = -leastAdmitted<T>(region.to.negated());
  const bool empty = !(low <= high && low <= kHighest<T> && high >= kLowest<T>);
  constants.set(Condition::kLow, empty ? T{1} : static_cast<T>(low < kLowest<T> ? kLowest<T> : low));
  constants.set(Condition::kHigh, empty ? T{0} : static_cast<T>(high > kHighest<T> ? kHighest<T> : high));
  constants.set(Condition::kOutside, region.outside);
  constants.set(Condition::kForNan, forNan);
}

template <class T>
void storePairTest(Test test, double eps, Constants& constants) {
  if (test.subject == Pair::kMagnitudeToEps) eps = kInfinity<double>;
  const bool usesEps = test.subject == Pair::kMagnitudeToEps || test.subject == Pair::kDistanceToEps;
  if (std::integral<T> && usesEps && !(eps >= 0 && eps < kInfinity<double>)) {
    // Every integer has the same outcome.
    const int unlessNegative = eps > 0 ? Pair::kLess : Pair::kUnordered;
    test.outcomes = (test.outcomes & (eps < 0 ? Pair::kGreater : unlessNegative)) != 0 ? kAtMost | kAtLeast : 0;
  }
  constants.set(Pair::kEps, convert<math::Magnitude<T>>(eps));
  constants.set(Pair::kSubject, static_cast<std::uint8_t>(test.subject));
  constants.set(Pair::kOutcomes, test.outcomes);
}

}  // namespace

void Params::storeCondition(double eps, double mode) const {
  const double comparand = values_.empty() ? 0 : core::Scalar(DataType::DOUBLE, values_.data()).roundedTo(computeType_);
  const Test test = testOf(mode);
  const Region region = regionOf(test, comparand, eps);
  const bool forNan = (test.outcomes & Pair::kUnordered) != 0;
  BUILD_SINGLE_SELECTOR(kernelType_, T, TADPOLE_KERNEL_TYPES, storeRegion<T>(region, forNan, *constants_));
}

void Params::storePairCondition(double eps, double mode) const {
  const Test test = testOf(mode);
  BUILD_SINGLE_SELECTOR(kernelType_, T, TADPOLE_KERNEL_TYPES, storePairTest<T>(test, eps, *constants_));
}

}  // namespace tadpole::ops
