// Exact and correctly rounded arithmetic. Everything here is branch-free, so that loops over it vectorise.
#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../../helpers/convert.hpp"

namespace tadpole::math {

template <int Bytes>
using UnsignedOfSize = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;
template <class T>
using Bits = UnsignedOfSize<sizeof(T)>;
template <class T>
using SignedBits = std::make_signed_t<Bits<T>>;

template <class T>
inline constexpr bool kIsFloat32 = std::same_as<T, float>;
template <std::floating_point T>
inline constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
template <std::floating_point T>
inline constexpr T kInfinity = std::numeric_limits<T>::infinity();
template <std::floating_point T>
inline constexpr T kMinNormal = std::numeric_limits<T>::min();
template <std::floating_point T>
inline constexpr T kMinSubnormal = std::numeric_limits<T>::denorm_min();
template <std::floating_point T>
inline constexpr T kMaxFinite = std::numeric_limits<T>::max();
template <std::floating_point T>
inline constexpr int kFractionBits = std::numeric_limits<T>::digits - 1;
template <std::floating_point T>
inline constexpr int kExponentBias = std::numeric_limits<T>::max_exponent - 1;

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kLn2 = 0.69314718055994530942;
inline constexpr double kLog2E = 1.44269504088896340736;

/// The type in which T's arithmetic wraps instead of overflowing.
template <class T>
using Wrapping = std::conditional_t<std::floating_point<T>, T, UnsignedOfSize<sizeof(T) == 8 ? 8 : 4>>;

template <class T>
TADPOLE_OP T add(T x, T y) {
  return static_cast<T>(static_cast<Wrapping<T>>(x) + static_cast<Wrapping<T>>(y));
}
template <class T>
TADPOLE_OP T subtract(T x, T y) {
  return static_cast<T>(static_cast<Wrapping<T>>(x) - static_cast<Wrapping<T>>(y));
}
template <class T>
TADPOLE_OP T multiply(T x, T y) {
  return static_cast<T>(static_cast<Wrapping<T>>(x) * static_cast<Wrapping<T>>(y));
}
template <class T>
TADPOLE_OP T negate(T x) {
  return static_cast<T>(-static_cast<Wrapping<T>>(x));
}

template <class T>
TADPOLE_OP bool isNegative(T x) {
  if constexpr (std::unsigned_integral<T>) {
    return false;
  } else {
    return x < 0;
  }
}

/// Wraps for the lowest signed integer; magnitude() does not.
template <class T>
TADPOLE_OP T abs(T x) {
  if constexpr (std::floating_point<T>) {
    return std::fabs(x);
  } else {
    return isNegative(x) ? negate(x) : x;
  }
}

template <class T>
using Magnitude = std::conditional_t<std::floating_point<T>, T, Bits<T>>;

template <class T>
TADPOLE_OP Magnitude<T> magnitude(T x) {
  return static_cast<Magnitude<T>>(abs(x));
}

/// |x - y|, without wrapping.
template <class T>
TADPOLE_OP Magnitude<T> distance(T x, T y) {
  if constexpr (std::floating_point<T>) {
    return abs(x - y);
  } else {
    return static_cast<Magnitude<T>>(x > y ? subtract(x, y) : subtract(y, x));
  }
}

template <class T>
TADPOLE_OP bool isNan(T x) {
  if constexpr (std::floating_point<T>) {
    return x != x;
  } else {
    return false;
  }
}
template <class T>
TADPOLE_OP bool isInf(T x) {
  if constexpr (std::floating_point<T>) {
    return abs(x) == kInfinity<T>;
  } else {
    return false;
  }
}
template <class T>
TADPOLE_OP bool isFinite(T x) {
  if constexpr (std::floating_point<T>) {
    return abs(x) < kInfinity<T>;
  } else {
    return true;
  }
}

/// x, raised to at least `low`. A NaN x stays.
template <class T>
TADPOLE_OP T atLeast(T x, T low) {
  return x < low ? low : x;
}
/// x, lowered to at most `high`. A NaN x stays.
template <class T>
TADPOLE_OP T atMost(T x, T high) {
  return x > high ? high : x;
}
template <class T>
TADPOLE_OP T clamp(T x, T low, T high) {
  return atMost(atLeast(x, low), high);
}

/// NaN if either is.
template <class T>
TADPOLE_OP T max(T x, T y) {
  const T larger = x > y ? x : y;
  return isNan(x) ? x : larger;
}
template <class T>
TADPOLE_OP T min(T x, T y) {
  const T smaller = x < y ? x : y;
  return isNan(x) ? x : smaller;
}

using std::ceil;
using std::copysign;
using std::floor;
using std::rint;
using std::sqrt;
using std::trunc;

template <std::floating_point T>
TADPOLE_OP bool hasSignBit(T x) {
  return copysign(T{1}, x) < 0;
}

/// Halves go away from zero.
template <std::floating_point T>
TADPOLE_OP T round(T x) {
  constexpr T kJustBelowHalf = kIsFloat32<T> ? 0x1.fffffep-2 : 0x1.fffffffffffffp-2;
  return trunc(x + copysign(kJustBelowHalf, x));
}

#if defined(__CUDA_ARCH__) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define TADPOLE_HAS_FMA 1
#endif

/// a * b + c, rounded once where the processor can.
template <std::floating_point T>
TADPOLE_OP T mulAdd(T a, T b, T c) {
#ifdef TADPOLE_HAS_FMA
  return std::fma(a, b, c);
#else
  return (a * b) + c;
#endif
}

/// a * b - product exactly, where product is the rounded a * b, and neither is near the ends of T's range.
template <std::floating_point T>
TADPOLE_OP T productError(T a, T b, T product) {
#ifdef TADPOLE_HAS_FMA
  return std::fma(a, b, -product);
#else
  constexpr T kSplitter = kIsFloat32<T> ? 0x1p12 + 1 : 0x1p27 + 1;  // Dekker's product
  const T aHigh = (a * kSplitter) - ((a * kSplitter) - a);
  const T bHigh = (b * kSplitter) - ((b * kSplitter) - b);
  const T aLow = a - aHigh;
  const T bLow = b - bHigh;
  return ((aHigh * bHigh) - product) + (aHigh * bLow) + (aLow * bHigh) + (aLow * bLow);
#endif
}

/// a + b - sum exactly, where sum is the rounded a + b (Knuth's two-sum).
template <std::floating_point T>
TADPOLE_OP T sumError(T a, T b, T sum) {
  const T bPart = sum - a;
  return (a - (sum - bPart)) + (b - bPart);
}

/// Horner's rule, from the highest coefficient down.
template <std::floating_point T, class... Lower>
TADPOLE_OP T polynomial(T x, T highest, Lower... lower) {
  T value = highest;
  ((value = mulAdd(value, x, static_cast<T>(lower))), ...);
  return value;
}

}  // namespace tadpole::math
