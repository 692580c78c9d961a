// Quotients, remainders and integer powers. An integer divisor of 0 gives 0, and MIN / -1 gives MIN.
#pragma once

#include "basic.hpp"

namespace tadpole::math {

/// Integers truncate toward zero.
template <class T>
TADPOLE_OP T divide(T x, T y) {
  if constexpr (std::floating_point<T>) {
    return x / y;
  } else {
    const bool byMinusOne = std::signed_integral<T> && y == static_cast<T>(-1);
    const T divisor = ((y == 0) | byMinusOne) ? T{1} : y;
#ifdef __CUDA_ARCH__
    constexpr bool kThroughFloats = sizeof(T) <= 2;
#else
    constexpr bool kThroughFloats = sizeof(T) <= 4;
#endif
    T quotient;
    if constexpr (kThroughFloats) {
      // Floats divide in SIMD, and a reciprocal leaves a loop whose divisor is fixed. The nudge is above the rounding
      // errors and below 1 / |x|, so whole quotients stay whole and no other reaches the next integer.
      using Real = std::conditional_t<sizeof(T) == 4, double, float>;
      using Whole = std::conditional_t<sizeof(T) == 4, T, std::int32_t>;
      constexpr Real kNudge = sizeof(T) == 4 ? 1 + 0x1p-40 : 1 + 0x1p-20;
      quotient = static_cast<T>(static_cast<Whole>(static_cast<Real>(x) * (kNudge / static_cast<Real>(divisor))));
    } else {
      quotient = x / divisor;
    }
    return multiply(quotient, ((y == 0) | byMinusOne) ? y : T{1});
  }
}

/// x - y * trunc(x / y), exactly: it has the sign of x.
template <class T>
TADPOLE_OP T truncatedRemainder(T x, T y) {
  if constexpr (std::floating_point<T>) {
    return std::fmod(x, y);
  } else {
    const T remainder = subtract(x, multiply(divide(x, y), y));
    return y == 0 ? T{0} : remainder;
  }
}

/// Whether truncating the quotient went up, given the remainder that it left.
template <class T>
TADPOLE_OP bool truncatedUpward(T remainder, T y) {
  return (remainder != 0) & (isNegative(remainder) != isNegative(y));
}

/// x - y * floor(x / y), from the exact quotient: it has the sign of y.
template <class T>
TADPOLE_OP T flooredRemainder(T x, T y) {
  const T remainder = truncatedRemainder(x, y);
  const T result = truncatedUpward(remainder, y) ? add(remainder, y) : remainder;
  if constexpr (std::floating_point<T>) {
    return copysign(result, y);
  } else {
    return result;
  }
}

/// x - y * rint(x / y), from the exact quotient.
template <class T>
TADPOLE_OP T nearestRemainder(T x, T y) {
  if constexpr (std::floating_point<T>) {
    return std::remainder(x, y);
  } else {
    const T remainder = truncatedRemainder(x, y);
    const auto here = magnitude(remainder);
    const auto beyond = subtract(magnitude(y), here);
    // At a tie, an odd quotient goes on to the even one.
    const auto odd = static_cast<Magnitude<T>>(divide(x, y) & 1);
    const T toward = isNegative(static_cast<T>(remainder ^ y)) ? negate(y) : y;
    return subtract(remainder, add(here, odd) > beyond ? toward : T{0});
  }
}

/// The exact power, truncated toward zero and wrapped.
template <std::integral T>
TADPOLE_OP T pow(T base, T exponent) {
  if (isNegative(exponent) && magnitude(base) != 1) return 0;
  T power = 1;
  for (auto rest = magnitude(exponent); rest != 0; rest >>= 1) {
    if ((rest & 1) != 0) power = multiply(power, base);
    base = multiply(base, base);
  }
  return power;
}

}  // namespace tadpole::math
