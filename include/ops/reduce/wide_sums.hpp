// Sums of doubles that neither overflow nor underflow on the way. Sums of floats need none of this, being held in
// double.
#pragma once

#include "states.hpp"

namespace tadpole::ops::reduce {

/// N compensated sums whose terms are products of `Degree` doubles, each multiplied by a power of two, the factor. It
/// is 1 for all ordinary data, and below 1 once a term is huge. For products, which can also underflow, it is above 1
/// while every term so far is tiny.
template <int N, int Degree>
struct RescaledSums : Sums<double, N, 1> {
  using Base = Sums<double, N, 1>;

  TADPOLE_OP static RescaledSums start() {
    RescaledSums state{};
    state.slots[Base::kFirstExtra] = kForTiny;
    return state;
  }

  /// Makes room for a term of this size, and gives the factor.
  TADPOLE_OP double factorFor(double term) {
    const double unlessTiny = math::abs(term) < kHuge ? 1 : kForHuge;
    return lowerFactorTo(isTiny(term) ? kForTiny : unlessTiny);
  }

  TADPOLE_OP void merge(RescaledSums other) {
    other.lowerFactorTo(lowerFactorTo(other.factor()));
    Base::merge(other);
  }

  [[nodiscard]] TADPOLE_OP double unscaled(double sum) const { return scaled(sum, inverseFactor()); }

 protected:
  [[nodiscard]] TADPOLE_OP static bool isOrdinary(double term) { return math::abs(term) < kHuge && !isTiny(term); }
  [[nodiscard]] TADPOLE_OP double factor() const { return this->slots[Base::kFirstExtra]; }
  [[nodiscard]] TADPOLE_OP static double scaled(double term, double by) {
    return Degree == 1 ? term * by : term * by * by;
  }

 private:
  /// 2^57 terms below kHuge cannot overflow, and what a term below kTiny loses beside a larger one does not count.
  static constexpr double kHuge = 0x1p960;
  static constexpr double kTiny = 0x1p-900;
  static constexpr double kForTiny = Degree == 1 ? 1 : 0x1p100;
  static constexpr double kForHuge = Degree == 1 ? 0x1p-64 : 0x1p-560;

  [[nodiscard]] TADPOLE_OP static bool isTiny(double term) { return Degree > 1 && math::abs(term) < kTiny; }
  [[nodiscard]] TADPOLE_OP double inverseFactor() const { return inverseOfPowerOfTwo(factor()); }

  TADPOLE_OP double lowerFactorTo(double wanted) {
    const double lowered = math::atMost(wanted, factor());
    const double ratio = lowered * inverseFactor();
    for (int k = 0; k < N; ++k) {
      this->multiply(ratio, k);
      if constexpr (Degree > 1) this->multiply(ratio, k);
    }
    return this->slots[Base::kFirstExtra] = lowered;
  }
};

/// One sum of doubles, or with a `Degree` of 2 of their products.
template <int Degree>
struct WideSum : RescaledSums<1, Degree> {
  using Base = Sums<double, 1, 1>;
  using Short = Base::Short;

  TADPOLE_OP static WideSum start() { return {RescaledSums<1, Degree>::start()}; }

  TADPOLE_OP void add(double term) { Base::add(this->scaled(term, this->factorFor(term))); }
  TADPOLE_OP void addProduct(double a, double b)
    requires(Degree == 2)
  {
    const double scale = this->factorFor(a * b);
    const double product = (a * scale) * (b * scale);
    // Scaling may have turned the partner of a zero into infinity, or that of an infinity into zero.
    Base::add(math::isNan(product) ? a * b : product);
  }
  TADPOLE_OP void absorb(const Short& sums) { add(sums.slots[0]); }

  /// Absorbs a sum of ordinary size into an unscaled or empty state, in half the steps. False if that is not the case.
  /// It branches, so it is for one state and not for SIMD lanes.
  TADPOLE_OP bool tryAbsorbUnscaled(const Short& sums) {
    if (!this->isOrdinary(sums.slots[0])) return false;
    if (this->factor() != 1) {
      if (this->factor() < 1 || this->slots[0] != 0 || this->slots[1] != 0) return false;
      this->slots[Base::kFirstExtra] = 1;
    }
    Base::absorb(sums);
    return true;
  }

  [[nodiscard]] TADPOLE_OP double value() const { return this->unscaled(Base::value()); }
  [[nodiscard]] TADPOLE_OP double mean(double n) const { return this->unscaled(Base::value() / n); }
};

template <class T, int Degree = 1>
using Total = std::conditional_t<math::kIsFloat32<T>, Sums<T>, WideSum<Degree>>;

}  // namespace tadpole::ops::reduce
