// The circular functions for the CPU, each within 4 ULP over its whole domain.
#pragma once

#include "basic.hpp"
#include "vector_libm.hpp"

namespace tadpole::math::simd {

using libm::cos;
using libm::sin;

template <class T>
TADPOLE_OP T tan(T x) {
  return static_cast<T>(sin(static_cast<double>(x)) / cos(static_cast<double>(x)));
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
