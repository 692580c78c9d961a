// exp, log, pow and the hyperbolic functions for the CPU: inline and branch-free, so that they overlap with memory
// traffic. Each is within 4 ULP over its whole domain. The polynomials are Chebyshev fits on the stated intervals.
#pragma once

#include "basic.hpp"
#ifndef __CUDACC__
#include "vector_libm.hpp"
#endif

namespace tadpole::math::simd {

/// Adding this leaves the nearest integer in the low bits of the sum.
template <class T>
inline constexpr T kRounder = kIsFloat32<T> ? 0x1.8p23 : 0x1.8p52;
/// ln 2 in two parts; a product of the high one and an exponent is exact.
template <class T>
inline constexpr T kLn2High = kIsFloat32<T> ? 0x1.62e4p-1 : 0x1.62e42fefp-1;
template <class T>
inline constexpr T kLn2Low = static_cast<T>(0.693147180559945309417232121458L - kLn2High<T>);
/// Beyond this, exp(-x) is lost beside 1.
template <class T>
inline constexpr T kExpNegligible = kIsFloat32<T> ? 18 : 38;

inline constexpr float kExpTail[] = {0.00139262508F, 0.00836323288F, 0.0416665542F, 0.166665767F, 0.5F};

/// 2^n for an n in two's complement whose power is normal. Only its low bits count.
template <class T>
TADPOLE_OP T powerOfTwo(Bits<T> n) {
  return bitCast<T>((n + kExponentBias<T>) << kFractionBits<T>);
}

/// exp(x + correction) = (1 + fraction) * 2^exponent.
template <class T>
struct ExpParts {
  T fraction;
  Bits<T> exponent;

  TADPOLE_OP explicit ExpParts(T x, T correction = -T{0}) {
    const T shifted = mulAdd(x, static_cast<T>(kLog2E), kRounder<T>);
    const T n = shifted - kRounder<T>;
    const T r = mulAdd(n, -kLn2Low<T>, mulAdd(n, -kLn2High<T>, x)) + correction;
    T tail;  // (exp(r) - 1 - r) / r^2 for |r| <= ln(2) / 2
    if constexpr (kIsFloat32<T>) {
      tail = polynomial(r, kExpTail[0], kExpTail[1], kExpTail[2], kExpTail[3], kExpTail[4]);
    } else {
      tail = polynomial(r, 2.09147553258932e-09, 2.5105312729622103e-08, 2.755727347871858e-07, 2.755725517000089e-06,
                        2.480158732567746e-05, 0.0001984126987500228, 0.0013888888888883711, 0.008333333333326084,
                        0.04166666666666667, 0.1666666666666667, 0.5);
    }
    fraction = mulAdd(r * r, tail, r);
    exponent = bitCast<Bits<T>>(shifted);
  }

  /// value * 2^(exponent + extra), in two steps so that it can overflow or end up subnormal.
  [[nodiscard]] TADPOLE_OP T scale(T value, int extra = 0) const {
    const Bits<T> half = exponent >> 1;
    return value * powerOfTwo<T>(half) * powerOfTwo<T>(exponent - half + extra);
  }

  /// exp(x) - 1, where 2^exponent is normal.
  [[nodiscard]] TADPOLE_OP T minusOne() const {
    const T power = powerOfTwo<T>(exponent);
    return mulAdd(power, fraction, power - 1);
  }
};

/// exp(x) is 0 or infinite beyond this, also after a halving.
template <class T>
inline constexpr T kExpLimit = kIsFloat32<T> ? 105 : 750;

template <class T>
TADPOLE_OP T exp(T x) {
  const ExpParts<T> parts(clamp(x, -kExpLimit<T>, kExpLimit<T>));
  return parts.scale(1 + parts.fraction);
}

/// exp for x <= 40. There one scaling is enough, if 2^-64 of it goes into the coefficients.
template <class T>
TADPOLE_OP T expOfModest(T x) {
  if constexpr (kIsFloat32<T>) {
    constexpr float kLifted = kRounder<float> + kExponentBias<float> + 64;
    constexpr float kDown = 0x1p-64F;
    const float v = atLeast(x, -kExpLimit<float>);
    const float shifted = mulAdd(v, static_cast<float>(kLog2E), kLifted);
    const float n = shifted - kLifted;
    const float r = mulAdd(n, -kLn2Low<float>, mulAdd(n, -kLn2High<float>, v));
    const float fraction = polynomial(r, kExpTail[0] * kDown, kExpTail[1] * kDown, kExpTail[2] * kDown,
                                      kExpTail[3] * kDown, kExpTail[4] * kDown, kDown, kDown);
    return fraction * bitCast<float>(bitCast<std::uint32_t>(shifted) << kFractionBits<float>);
  } else {
    const ExpParts<T> parts(atLeast(x, -kExpLimit<T>));
    return parts.scale(1 + parts.fraction);
  }
}

template <class T>
TADPOLE_OP T expm1(T x) {
  const ExpParts<T> parts(clamp(x, -kExpNegligible<T>, kExpLimit<T>));
  const T large = parts.scale(1 + parts.fraction);
  const T small = parts.minusOne();
  return copysign(x > kExpNegligible<T> ? large : small, x);
}

/// x = (1 + fraction) * 2^exponent, with 1 + fraction in [sqrt(1/2), sqrt(2)). For a positive, finite x.
template <class T>
struct LogParts {
  T fraction;
  T exponent;

  TADPOLE_OP explicit LogParts(T x) {
    using Word = Bits<T>;
    constexpr T kTwoToFractionBits = static_cast<T>(Word{1} << kFractionBits<T>);
    const auto rootOfHalf = bitCast<Word>(static_cast<T>(0.70710678118654752440));
    const bool subnormal = x < kMinNormal<T>;
    const Word word = bitCast<Word>(x * (subnormal ? kTwoToFractionBits : T{1})) + (bitCast<Word>(T{1}) - rootOfHalf);
    fraction = bitCast<T>((word & ((Word{1} << kFractionBits<T>)-1)) + rootOfHalf) - 1;
    const T biased = bitCast<T>((word >> kFractionBits<T>) | bitCast<Word>(kTwoToFractionBits));
    constexpr T kBias = kTwoToFractionBits + kExponentBias<T>;
    exponent = biased - (subnormal ? kBias + kFractionBits<T> : kBias);
  }
};

/// `value` for a positive, finite x, and otherwise the logarithm of x.
template <class T>
TADPOLE_OP T withLogLimits(T x, T value) {
  const T outside = x == 0 ? -kInfinity<T> : kNan<T>;
  const T unlessInfinite = x < kInfinity<T> ? value : x;
  return x > 0 ? unlessInfinite : outside;
}

/// ln(x) + correction, for a correction far below 1.
template <class T>
TADPOLE_OP T log(T x, T correction = -T{0}) {
  const LogParts<T> parts(x);
  const T f = parts.fraction;
  const T s = f / (2 + f);
  const T z = s * s;
  T tail;  // (2 atanh(s) / s - 2) / s^2 for |s| <= 0.1716
  if constexpr (kIsFloat32<T>) {
    tail = polynomial(z, 0.295800462F, 0.399887784F, 0.66666685F);
  } else {
    tail = polynomial(z, 0.14616576421644387, 0.15331711346672997, 0.18182889433757515, 0.22222211130560726,
                      0.28571428626001427, 0.3999999999989945, 0.666666666666667);
  }
  const T small = mulAdd(s, mulAdd(z, tail, -f), mulAdd(parts.exponent, kLn2Low<T>, correction));
  return withLogLimits(x, mulAdd(parts.exponent, kLn2High<T>, small + f));
}

template <class T>
TADPOLE_OP T log1p(T x) {
  const T sum = 1 + x;
  return copysign(log(sum, (x - (sum - 1)) / sum), x);
}

/// log1p for x in [0, 1], at half the cost.
template <class T>
TADPOLE_OP T log1pOfFraction(T x) {
  const T s = x / (2 + x);
  const T z = s * s;
  T tail;  // as in log, for s <= 1/3
  if constexpr (kIsFloat32<T>) {
    tail = polynomial(z, 0.26851498F, 0.282366198F, 0.400075606F, 0.666666403F);
  } else {
    tail = polynomial(z, 0.1616404561194353, 0.08800738486144674, 0.12001072809590713, 0.13314144209654935,
                      0.15385570064958623, 0.18181789436132859, 0.22222222717427864, 0.2857142856710876,
                      0.40000000000014585, 0.6666666666666666);
  }
  return mulAdd(s, mulAdd(z, tail, -x), x);
}

#ifndef __CUDACC__
TADPOLE_OP double pow(double x, double y) { return libm::pow(x, y); }

/// C's powf. It works in double, so a power that a float can hold comes out exactly.
TADPOLE_OP float pow(float x, float y) {
  const float base = abs(x);
  const LogParts<float> parts(base);
  const double f = parts.fraction;
  const double s = f / (2 + f);
  const double log2Mantissa = s * polynomial(s * s, 0.2333057432907243 * kLog2E, 0.2855081687937602 * kLog2E,
                                             0.40000121874506667 * kLog2E, 0.6666666655445466 * kLog2E, 2 * kLog2E);
  const double t = clamp((base == 1 ? 0.0F : y) * (withLogLimits(base, parts.exponent) + log2Mantissa), -160.0, 160.0);
  const double shifted = t + kRounder<double>;
  const double fraction =  // 2^r for |r| <= 1/2
      polynomial(t - (shifted - kRounder<double>), 1.5297323760701075e-05, 0.0001546144469856913, 0.001333350238616277,
                 0.009618056678524637, 0.055504108839096185, 0.24022650922288757, 0.6931471805599453, 1.0);
  const auto size = static_cast<float>(fraction * powerOfTwo<double>(bitCast<std::uint64_t>(shifted)));

  // What follows from y is kept in numbers: GCC does not vectorise a loop that combines masks with fixed truth values.
  const std::uint32_t oddSign = abs(y - (2 * rint(0.5F * y))) == 1 ? 0x80000000U : 0;
  const float ofNegative = trunc(y) == y ? 1.0F : kNan<float>;
  const float power = size * (((x < 0) & (x > -kInfinity<float>)) ? ofNegative : 1.0F);
  const std::uint32_t unlessZeroth = y == 0 ? 0 : ~0U;
  const std::uint32_t bits = bitCast<std::uint32_t>(power) | (bitCast<std::uint32_t>(x) & oddSign);
  return bitCast<float>((bits & unlessZeroth) | (bitCast<std::uint32_t>(1.0F) & ~unlessZeroth));
}
#endif

template <class T>
TADPOLE_OP T tanh(T x) {
  const T t = ExpParts<T>(atMost(2 * abs(x), kExpNegligible<T> + 2)).minusOne();
  return copysign(t / (t + 2), x);
}

template <class T>
TADPOLE_OP T sinh(T x) {
  const ExpParts<T> parts(atMost(abs(x), kExpLimit<T>));
  const T t = parts.minusOne();
  const T small = T{0.5} * (t + (t / (t + 1)));
  const T large = parts.scale(1 + parts.fraction, -1);
  return copysign(abs(x) > kExpNegligible<T> ? large : small, x);
}

template <class T>
TADPOLE_OP T cosh(T x) {
  const ExpParts<T> parts(atMost(abs(x), kExpLimit<T>));
  const T half = parts.scale(1 + parts.fraction, -1);
  return half + (T{0.25} / half);
}

/// Beyond this, sqrt(x^2 + 1) rounds to x.
inline constexpr double kHypotenuseIsLeg = 0x1p28;

template <class T>
TADPOLE_OP T asinh(T x) {
  const T a = abs(x);
  const bool huge = a > static_cast<T>(kHypotenuseIsLeg);
  const T excess = a * a / (1 + sqrt(mulAdd(a, a, T{1})));
  return copysign(log1p(a + (huge ? -1 : excess)) + (huge ? static_cast<T>(kLn2) : 0), x);
}

template <class T>
TADPOLE_OP T acosh(T x) {
  const T t = x - 1;
  const bool huge = x > static_cast<T>(kHypotenuseIsLeg);
  const T root = sqrt(mulAdd(t, t, 2 * t));
  const T value = log1p(t + (huge ? 0 : root)) + (huge ? static_cast<T>(kLn2) : 0);
  return x < 1 ? kNan<T> : value;
}

template <class T>
TADPOLE_OP T atanh(T x) {
  const T a = abs(x);
  const T twice = 2 * a;
  const bool small = a < T{0.5};  // there the exact 2a is most of the argument
  return copysign(T{0.5} * log1p((small ? twice : 0) + (twice * (small ? a : 1) / (1 - a))), x);
}

}  // namespace tadpole::math::simd
