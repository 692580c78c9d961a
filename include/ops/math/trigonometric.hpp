// The circular functions for the CPU, each within 4 ULP over its whole domain.
#pragma once

#include "exponential.hpp"

namespace tadpole::math::simd {

using libm::cos;
using libm::sin;

TADPOLE_OP float tan(float x) { return static_cast<float>(sin(static_cast<double>(x)) / cos(static_cast<double>(x))); }

/// Below kHuge, libmvec's sine and cosine are each 2 ULP off, which is too much for their quotient.
TADPOLE_OP double tan(double x) {
  constexpr double kHuge = 0x1p23;
  // x - n pi/2, with pi/2 in parts of 30 bits, whose products with n are exact.
  const auto shifted = mulAdd(x, 2 / kPi, kRounder<double>);
  const double n = shifted - kRounder<double>;
  const double first = mulAdd(n, -0x1.921fb548p+0, x);
  const double second = mulAdd(n, 0x1.de973dc8p-31, first);
  const double r = mulAdd(n, 0x1.9d9cceb8p-62, second);
  const double low = sumError(first, n * 0x1.de973dc8p-31, second) + sumError(second, n * 0x1.9d9cceb8p-62, r) -
                     (n * -0x1.1fc8f8cbb5bf7p-93);
  const double z = r * r;
  const double tail =  // (tan(r) / r - 1) / r^2 for |r| <= pi/4, a Chebyshev fit
      polynomial(z, 8.487285594671859e-06, -1.8331699057125857e-05, 3.65464597605376e-05, -1.1046558640843714e-05,
                 5.561124389347579e-05, 8.99738173317227e-05, 0.00024123023201540384, 0.0005895746779049437,
                 0.001455902893419782, 0.0035921209631917536, 0.0088632360047476, 0.021869488517019683,
                 0.05396825396865669, 0.13333333333333, 0.3333333333333333);
  const double reduced = r + mulAdd(r * z, tail, mulAdd(low, z, low));
  const double ordinary = trunc(0.5 * n) != 0.5 * n ? -1 / reduced : reduced;
  const double large = abs(x) < kHuge ? 0 : x;
  const double quotient = sin(large) / cos(large);
  const double value = abs(x) < kHuge ? ordinary : quotient;
  return x == 0 ? x : value;
}

/// The angle of the point (across, up), for a ratio of the shorter leg to the longer one and up >= 0.
template <class T>
TADPOLE_OP T angleOf(T ratio, bool steep, bool leftward) {
  const T z = ratio * ratio;
  T tail;  // (atan(r) / r - 1) / r^2 for r <= 1, a Chebyshev fit
  if constexpr (kIsFloat32<T>) {
    tail = polynomial(z, -0.00238699732F, 0.0135077714F, -0.035871539F, 0.0625016944F, -0.0865688043F, 0.110337641F,
                      -0.142785687F, 0.199997393F, -0.333333317F);
  } else {
    tail = polynomial(z, -1.1832505417555692e-05, 0.0001368724853148122, -0.0007518472526973822, 0.002622977891906089,
                      -0.006575683344151699, 0.012756172907694298, -0.020238706986393514, 0.027567942297344678,
                      -0.033750132001619734, 0.03872640214042632, -0.04308119655330471, 0.04752086773576656,
                      -0.05261265735709454, 0.05882074956371294, -0.06666636435777692, 0.07692305354678655,
                      -0.09090908969557403, 0.11111111107234799, -0.14285714285648404, 0.19999999999999554,
                      -0.3333333333333333);
  }
  const T shallow = mulAdd(ratio * z, tail, ratio);
  const T acute = steep ? static_cast<T>(kPi / 2) - shallow : shallow;
  return leftward ? static_cast<T>(kPi) - acute : acute;
}

template <class T>
TADPOLE_OP T atan2(T up, T across) {
  const bool steep = abs(up) > abs(across);
  const T shorter = steep ? abs(across) : abs(up);
  const T longer = steep ? abs(up) : abs(across);
  const T quotient = shorter / longer;
  const T ofEqualLegs = longer == 0 ? T{0} : T{1};  // 0 / 0 and infinity / infinity
  return copysign(angleOf(shorter == longer ? ofEqualLegs : quotient, steep, hasSignBit(across)), up);
}

template <class T>
TADPOLE_OP T atan(T x) {
  return atan2(x, T{1});
}

/// sqrt(1 - x^2), accurate near |x| = 1.
template <class T>
TADPOLE_OP T otherLeg(T x) {
  const T square = x * x;
  return sqrt((1 - square) - productError(x, x, square));
}

template <class T>
TADPOLE_OP T asin(T x) {
  return atan2(x, otherLeg(x));
}

template <class T>
TADPOLE_OP T acos(T x) {
  return atan2(otherLeg(x), x);
}

}  // namespace tadpole::math::simd
