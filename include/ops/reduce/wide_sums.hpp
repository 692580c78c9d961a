// Sums of doubles that neither overflow nor underflow on the way. Sums of floats need none of this, being held in
// double.
#pragma once

#include "states.hpp"

namespace tadpole::ops::reduce {

/// N compensated sums whose terms are multiplied by the square of a power of two, the factor. It is 1 for all ordinary
/// data, above 1 while every term so far is tiny, and below 1 once a term is huge. It has to be squared because the
/// products of two doubles span twice the exponents of one.
template <int N>
struct RescaledSums : Sums<double, N, 1> {
  using Base = Sums<double, N, 1>;

  TADPOLE_OP static RescaledSums start() {
    RescaledSums state{};
    state.slots[Base::kFirstExtra] = kForTiny;
    return state;
  }

  /// Makes room for a term of this size, and gives the factor.
  TADPOLE_OP double factorFor(double term) {
    // 2^57 terms below kHuge cannot overflow, and what a term below kTiny loses beside a larger one does not count.
    constexpr double kHuge = 0x1p960;
    constexpr double kTiny = 0x1p-900;
    const double unlessTiny = math::abs(term) < kHuge ? 1 : kForHuge;
    return lowerFactorTo(math::abs(term) < kTiny ? kForTiny : unlessTiny);
  }

  TADPOLE_OP void merge(RescaledSums other) {
    other.lowerFactorTo(lowerFactorTo(other.factor()));
    Base::merge(other);
  }

  [[nodiscard]] TADPOLE_OP double unscaled(double sum) const { return sum * inverseFactor() * inverseFactor(); }

 private:
  static constexpr double kForTiny = 0x1p100;
  static constexpr double kForHuge = 0x1p-560;

  [[nodiscard]] TADPOLE_OP double factor() const { return this->slots[Base::kFirstExtra]; }
  [[nodiscard]] TADPOLE_OP double inverseFactor() const { return inverseOfPowerOfTwo(factor()); }

  TADPOLE_OP double lowerFactorTo(double wanted) {
    const double lowered = math::atMost(wanted, factor());
    const double ratio = lowered * inverseFactor();
    for (int k = 0; k < N; ++k) {
      this->multiply(ratio, k);
      this->multiply(ratio, k);
    }
    return this->slots[Base::kFirstExtra] = lowered;
  }
};

/// One sum of doubles, or of their products.
struct WideSum : RescaledSums<1> {
  TADPOLE_OP static WideSum start() { return {RescaledSums::start()}; }

  TADPOLE_OP void add(double term) {
    const double scale = factorFor(term);
    Base::add(term * scale * scale);
  }
  TADPOLE_OP void addProduct(double a, double b) {
    const double scale = factorFor(a * b);
    const double scaled = (a * scale) * (b * scale);
    // Scaling may have turned the partner of a zero into infinity, or that of an infinity into zero.
    Base::add(math::isNan(scaled) ? a * b : scaled);
  }
  TADPOLE_OP void absorb(const Short& sums) { add(sums.slots[0]); }

  [[nodiscard]] TADPOLE_OP double value() const { return unscaled(Base::value()); }
  [[nodiscard]] TADPOLE_OP double mean(double n) const { return unscaled(Base::value() / n); }
};

template <class T>
using Total = std::conditional_t<math::kIsFloat32<T>, Sums<T>, WideSum>;

}  // namespace tadpole::ops::reduce
