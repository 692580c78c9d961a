// pow. The logarithm of a float is taken as a sum of two floats, since y multiplies its error.
#pragma once

#include "exponential.hpp"
#ifndef __CUDACC__
#include "vector_libm.hpp"
#endif

namespace tadpole::math::simd {

/// a * b + c without rounding the product, on any processor.
TADPOLE_OP float fusedMulAdd(float a, float b, float c) {
#ifdef TADPOLE_HAS_FMA
  return mulAdd(a, b, c);
#else
  return static_cast<float>((static_cast<double>(a) * b) + c);
#endif
}

/// A sum of two floats, the second far below the first.
struct TwoFloats {
  float high, low;

  [[nodiscard]] TADPOLE_OP TwoFloats times(float y) const {
    const float product = y * high;
    return {product, mulAdd(y, low, fusedMulAdd(y, high, -product))};
  }
};

/// Within a relative 2^-29.
TADPOLE_OP TwoFloats wideLog(const LogParts<float>& parts) {
  const float f = parts.fraction;
  // u = 2 f / (2 + f), and ln(1 + f) = u + u^3 * tail.
  const float half = mulAdd(0.5F, f, 1.0F);
#ifdef __CUDA_ARCH__
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(half));
#else
  const float inverse = 1 / half;
#endif
  const float u = f * inverse;
  const float uLow = fusedMulAdd(-0.5F * u, f, f - u) * inverse;
  const float z = u * u;
  const float cube = z * u;
  const float tail = polynomial(z, 0.000455680273F, 0.00223053183F, 0.0125000381F, 0.0833333332F);
  const auto lead = mulAdd(parts.exponent, kLn2High<float>, u);
  const float leadLow = mulAdd(parts.exponent, kLn2High<float>, -lead) + u;
  const float high = fusedMulAdd(cube, tail, lead);
  const float small = mulAdd(uLow, mulAdd(0.25F, z, 1.0F), mulAdd(parts.exponent, kLn2Low<float>, leadLow));
  return {high, fusedMulAdd(cube, tail, lead - high) + small};
}

/// exp(t) = mantissa * 2^exponent. Before its last rounding the mantissa is within a third of an ULP.
struct WideExp {
  float mantissa;
  std::uint32_t exponent;

  TADPOLE_OP explicit WideExp(TwoFloats t) {
    const auto shifted = mulAdd(t.high, static_cast<float>(kLog2E), kRounder<float>);
    const float n = shifted - kRounder<float>;
    const float high = mulAdd(n, -kLn2High<float>, t.high);
    const float low = mulAdd(n, -kLn2Low<float>, t.low);
    const float r = high + low;
    const float tail = polynomial(r, 0.000198910804F, 0.00139337307F, 0.00833331084F, 0.0416664642F, 1.0F / 6, 0.5F);
    const float lead = 1 + high;
    mantissa = lead + mulAdd(r * r, tail, low + (high - (lead - 1)));
    exponent = bitCast<std::uint32_t>(shifted);
  }
};

#ifndef __CUDACC__
TADPOLE_OP double pow(double x, double y) { return libm::pow(x, y); }
#endif

/// Whether x is positive, and both it and its power are sure to be normal numbers.
TADPOLE_OP bool hasNormalPower(float x, float y) {
  // A float's bits are nearly its logarithm: |ln(x)| is below 0.7 * (this + 0.1).
  const float octaves =
      abs(mulAdd(static_cast<float>(bitCast<std::int32_t>(x)), 0x1p-23F, -float{kExponentBias<float>}));
  return (abs(y) + 1) * (octaves + 0.1F) < kExpNormal<float> / 0.7F;
}

/// The bits of pow(x, y), where hasNormalPower(x, y).
TADPOLE_OP float normalPower(float x, float y) {
  const WideExp parts(wideLog(LogParts<float>(x, true)).times(y));
  return bitCast<float>(bitCast<std::uint32_t>(parts.mantissa) + (parts.exponent << kFractionBits<float>));
}

/// C's powf. A power that a float can hold comes out exactly, unless it is extreme.
TADPOLE_OP float pow(float x, float y) {
  const float base = abs(x);
  const TwoFloats logarithm = wideLog(LogParts<float>(base));
  const float limit = base == 0 ? -kInfinity<float> : base;
  const bool regular = (base > 0) & (base < kInfinity<float>);
  const TwoFloats t = TwoFloats{regular ? logarithm.high : limit, logarithm.low}.times(base == 1 ? 0.0F : y);
  const auto bounded = clamp(t.high, -kExpLimit<float>, kExpLimit<float>);
  const WideExp parts({bounded, bounded == t.high ? t.low : 0.0F});
  const float size = scaled(parts.mantissa, parts.exponent);

  // What follows from y is kept in numbers: GCC does not vectorise a loop that combines masks with fixed truth values.
  const std::uint32_t oddSign = abs(y - (2 * rint(0.5F * y))) == 1 ? 0x80000000U : 0;
  const float ofNegative = trunc(y) == y ? 1.0F : kNan<float>;
  const float power = size * (((x < 0) & (x > -kInfinity<float>)) ? ofNegative : 1.0F);
  const std::uint32_t unlessZeroth = y == 0 ? 0 : ~0U;
  const std::uint32_t bits = bitCast<std::uint32_t>(power) | (bitCast<std::uint32_t>(x) & oddSign);
  return bitCast<float>((bits & unlessZeroth) | (bitCast<std::uint32_t>(1.0F) & ~unlessZeroth));
}

}  // namespace tadpole::math::simd
