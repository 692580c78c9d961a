// Variance and standard deviation, in one pass: the sums of d and d^2, where d is x less a pivot near the mean.
#pragma once

#include "states.hpp"

namespace tadpole::ops::reduce {

struct SummaryStatsVariance : Reduction<2, Pivot::NearMean> {
  static constexpr Spec kSpec{
      .formula = "if n <= 1 then 0 else sum((x - mean)^2) / (n - b), where b is 1 if p0 != 0 and otherwise 0",
      .accuracy = Accuracy::Summed,
      .params = "p0 = whether to correct the bias; default 1"};
  enum Term : std::uint8_t { kLinear, kSquare };
  template <class Totals>
  TADPOLE_OP static void rescale(Totals& sums, double ratio, double /*same*/) {
    sums.multiply(ratio, kLinear);
    sums.multiply(ratio * ratio, kSquare);
  }
  static void prepare(const Params& p) { p.store(0, p.orDefault(0, 1) != 0 ? 1 : 0); }
  template <class T>
  using State = ScaledSums<T, 2, 1, SummaryStatsVariance>;
  template <class T>
  TADPOLE_OP static void step(const Constants& /*c*/, State<T>& state, T x, T y) {
    const double d = differenceInUnits(state, x, y);
    state.add(d, kLinear);
    state.addProduct(d, d, kSquare);
    if constexpr (!math::kIsFloat32<T>) state.addToLow(math::productError(d, d, d * d), kSquare);
  }
  template <class T>
  TADPOLE_OP static double differenceInUnits(State<T>& state, T x, T y) {
    if constexpr (math::kIsFloat32<T>) {
      return static_cast<double>(x) - static_cast<double>(y);
    } else {
      // A mean that has overflowed is no pivot, and beside a large one only half the difference is sure to be finite.
      const double pivot = math::isFinite(y) ? y : 0;
      const bool halves = math::abs(pivot) > 1;
      const double share = halves ? 0.5 : 1;
      const double part = math::mulAdd(x, share, -pivot * share);
      return state.scaled(part, part).x * (halves ? 2.0 : 1.0);
    }
  }
  template <class T>
  TADPOLE_OP static T finish(const Constants& c, const State<T>& state, double n) {
    const double unit = state.units().x;
    return static_cast<T>(inUnits<T>(c, state, n) * unit * unit);
  }
  template <class T>
  TADPOLE_OP static double inUnits(const Constants& c, const State<T>& state, double n) {
    const double sum = state.value(kLinear);
    const double square = sum * sum;
    const double shift = square / n;
    double centred = state.high(kSquare) - shift;  // NOLINT(misc-const-correctness): DOUBLE adds to it
    if constexpr (!math::kIsFloat32<T>) {
      // The two terms cancel, so the shift needs twice double's precision too.
      const double sumLow = math::sumError(state.high(kLinear), state.low(kLinear), sum);
      const double squareLow = math::productError(sum, sum, square) + (2 * sum * sumLow);
      const double back = shift * n;
      centred += state.low(kSquare) - (((square - back) - math::productError(shift, n, back) + squareLow) / n);
    }
    const double variance = math::atLeast(centred, 0.0) / (n - c.get<T>(0));
    return n <= 1 ? 0 : variance;
  }
};

struct SummaryStatsStandardDeviation : SummaryStatsVariance {
  static constexpr Spec kSpec{.formula = "sqrt(SummaryStatsVariance)",
                              .accuracy = Accuracy::Summed,
                              .params = "p0 = whether to correct the bias; default 1"};
  template <class T>
  TADPOLE_OP static T finish(const Constants& c, const State<T>& state, double n) {
    return static_cast<T>(math::sqrt(inUnits<T>(c, state, n)) * state.units().x);
  }
};

}  // namespace tadpole::ops::reduce
