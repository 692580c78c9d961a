// erf and erfc for the CPU, each within 4 ULP over its whole domain. The polynomials are Chebyshev fits.
#pragma once

#include "exponential.hpp"

namespace tadpole::math::simd {

template <class T>
TADPOLE_OP T erfcOfMagnitude(T x) {
  const T a = atMost(abs(x), static_cast<T>(kIsFloat32<T> ? 10.2 : 27.5));  // where erfc has underflowed
  T excess;                                                                 // (1 + 2a) exp(a^2) erfc(a) - 1
  if constexpr (kIsFloat32<T>) {
    excess = polynomial((a - 2) / (a + 2), 2.29956845e-05F, -0.000370280981F, -0.00125095371F, 0.00128016806F,
                        0.00863850709F, -0.00804737348F, -0.0542054161F, 0.164053594F, -0.166031324F, -0.0927639157F,
                        0.276978391F);
  } else {
    excess = polynomial((a - 4) / (a + 4), -1.8822551750393533e-09, -1.387063343675277e-08, -7.770852409868655e-09,
                        1.1579545491817747e-07, 6.309931892048124e-08, -8.355403600708081e-07, 3.00822697160671e-07,
                        5.718019430428633e-06, -1.1224436722701745e-05, -2.440316536962711e-05, 0.00015062210715057866,
                        -0.00019925552619520982, -0.0007577733091379332, 0.005031969762284736, -0.016197734063710445,
                        0.03716751556148306, -0.06633036581115447, 0.0937328349968727, -0.10103906603636773,
                        0.06809705425473468, 0.015379652102620996, -0.13962111684056286, 0.2329951186255525);
  }
  const T square = a * a;
  const ExpParts<T> gaussian(-square, -productError(a, a, square));
  const T divisor = 1 + (2 * a);
  const T aboveOne = mulAdd(gaussian.fraction, excess, gaussian.fraction + excess);
  const T quotient = (1 + aboveOne) / divisor;
  return scaled(quotient - (quotient * sumError(T{1}, 2 * a, divisor) / divisor), gaussian.exponent);
}

template <class T>
TADPOLE_OP T erfc(T x) {
  const T tail = erfcOfMagnitude(x);
  return x < 0 ? 2 - tail : tail;
}

template <class T>
TADPOLE_OP T erf(T x) {
  const T z = x * x;
  T excess;  // erf(x) / x - 1 for |x| <= 1
  if constexpr (kIsFloat32<T>) {
    excess = polynomial(z, 7.87587506e-05F, -0.000801686429F, 0.00518908742F, -0.026854212F, 0.112835947F,
                        -0.376126267F, 0.128379166F);
  } else {
    excess = polynomial(z, 5.957176147748911e-11, -1.1372848856791674e-09, 1.4659775274047436e-08,
                        -1.6350312701054695e-07, 1.6461000484121368e-06, -1.4925595266831182e-05, 0.0001205533111164271,
                        -0.000854832698083379, 0.0052239776248180145, -0.026866170645076792, 0.11283791670954879,
                        -0.3761263890318375, 0.1283791670955126);
  }
  const T near = mulAdd(x, excess, x);
  const T far = copysign(1 - erfcOfMagnitude(x), x);
  return z < 1 ? near : far;
}

}  // namespace tadpole::math::simd
