// exp, log and the hyperbolic functions, mainly for the CPU: inline and branch-free, so that they overlap with memory
// traffic. Each is within 4 ULP over its whole domain. The polynomials are Chebyshev fits on the stated intervals.
#pragma once

#include "basic.hpp"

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

/// value * 2^(n + extra), in two steps so that it can overflow or end up subnormal.
template <class T>
TADPOLE_OP T scaled(T value, Bits<T> n, int extra = 0) {
  const Bits<T> half = n >> 1;
  return value * powerOfTwo<T>(half) * powerOfTwo<T>(n - half + extra);
}

/// (exp(r) - 1 - r) / r^2 for |r| <= ln(2) / 2
template <class T>
TADPOLE_OP T expTail(T r) {
  if constexpr (kIsFloat32<T>) {
    return polynomial(r, kExpTail[0], kExpTail[1], kExpTail[2], kExpTail[3], kExpTail[4]);
  } else {
    return polynomial(r, 2.09147553258932e-09, 2.5105312729622103e-08, 2.755727347871858e-07, 2.755725517000089e-06,
                      2.480158732567746e-05, 0.0001984126987500228, 0.0013888888888883711, 0.008333333333326084,
                      0.04166666666666667, 0.1666666666666667, 0.5);
  }
}

/// exp(x + correction) = (1 + fraction) * 2^exponent.
template <class T>
struct ExpParts {
  /// x + correction - exponent * ln(2), of at most ln(2) / 2.
  T r;
  T fraction;
  Bits<T> exponent;

  TADPOLE_OP explicit ExpParts(T x, T correction = -T{0}) {
    const T shifted = mulAdd(x, static_cast<T>(kLog2E), kRounder<T>);
    const T n = shifted - kRounder<T>;
    r = mulAdd(n, -kLn2Low<T>, mulAdd(n, -kLn2High<T>, x)) + correction;
    fraction = mulAdd(r * r, expTail(r), r);
    exponent = bitCast<Bits<T>>(shifted);
  }

  /// 1 + fraction, in a step less.
  [[nodiscard]] TADPOLE_OP T mantissa() const { return polynomial(r, expTail(r), 1, 1); }
  [[nodiscard]] TADPOLE_OP T value(int extraExponent = 0) const { return scaled(mantissa(), exponent, extraExponent); }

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
  return parts.value();
}

/// Up to this size of x, exp(x) is a normal number.
template <class T>
inline constexpr T kExpNormal = kIsFloat32<T> ? 86 : 700;

/// The bits of exp(x), for |x| <= kExpNormal.
template <class T>
TADPOLE_OP T normalExp(T x) {
  const ExpParts<T> parts(x);
  return bitCast<T>(bitCast<Bits<T>>(parts.mantissa()) + (parts.exponent << kFractionBits<T>));
}

/// The bits of exp(x), for x <= 40. There one scaling is enough, if 2^-65 of it goes into the coefficients.
template <class T>
TADPOLE_OP T expOfModest(T x) {
  if constexpr (kIsFloat32<T>) {
    constexpr float kLifted = kRounder<float> + kExponentBias<float> + 65;  // even, so that ties round as in exp
    constexpr float kDown = 0x1p-65F;
    const float v = atLeast(x, -kExpLimit<float>);
    const float shifted = mulAdd(v, static_cast<float>(kLog2E), kLifted);
    const float n = shifted - kLifted;
    const float r = mulAdd(n, -kLn2Low<float>, mulAdd(n, -kLn2High<float>, v));
    const float fraction = polynomial(r, kExpTail[0] * kDown, kExpTail[1] * kDown, kExpTail[2] * kDown,
                                      kExpTail[3] * kDown, kExpTail[4] * kDown, kDown, kDown);
    return fraction * bitCast<float>(bitCast<std::uint32_t>(shifted) << kFractionBits<float>);
  } else {
    const ExpParts<T> parts(atLeast(x, -kExpLimit<T>));
    return parts.value();
  }
}

template <class T>
TADPOLE_OP T expm1(T x) {
  const ExpParts<T> parts(clamp(x, -kExpNegligible<T>, kExpLimit<T>));
  const T large = parts.value();
  const T small = parts.minusOne();
  return copysign(x > kExpNegligible<T> ? large : small, x);
}

/// x = (1 + fraction) * 2^exponent, with 1 + fraction in [sqrt(1/2), sqrt(2)). For a positive, finite x.
template <class T>
struct LogParts {
  T fraction;
  T exponent;

  /// It takes fewer steps for an x that is known to be normal.
  TADPOLE_OP explicit LogParts(T x, bool isNormal = false) {
    using Word = Bits<T>;
    constexpr T kTwoToFractionBits = static_cast<T>(Word{1} << kFractionBits<T>);
    const auto rootOfHalf = bitCast<Word>(static_cast<T>(0.70710678118654752440));
    const bool subnormal = !isNormal && x < kMinNormal<T>;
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

template <class T>
TADPOLE_OP T logOfParts(const LogParts<T>& parts, T correction = -T{0}) {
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
  return mulAdd(parts.exponent, kLn2High<T>, small + f);
}

/// ln(x) + correction, for a correction far below 1.
template <class T>
TADPOLE_OP T log(T x, T correction = -T{0}) {
  return withLogLimits(x, logOfParts(LogParts<T>(x), correction));
}

template <class T>
TADPOLE_OP bool isPositiveNormal(T x) {
  return (x >= kMinNormal<T>)&(x < kInfinity<T>);
}

/// The bits of log(x), where isPositiveNormal(x).
template <class T>
TADPOLE_OP T logOfNormal(T x) {
  return logOfParts(LogParts<T>(x, true));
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
  const T large = parts.value(-1);
  return copysign(abs(x) > kExpNegligible<T> ? large : small, x);
}

template <class T>
TADPOLE_OP T cosh(T x) {
  const ExpParts<T> parts(atMost(abs(x), kExpLimit<T>));
  const T half = parts.value(-1);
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
