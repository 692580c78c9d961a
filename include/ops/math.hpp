// Every function that an op may call. The device takes the elementary ones from CUDA's library; the CPU has versions
// that vectorise.
#pragma once

#include "math/basic.hpp"
#include "math/division.hpp"
#include "math/exponential.hpp"
#include "math/incomplete_gamma.hpp"
#include "math/power.hpp"

#ifdef __CUDACC__
#define TADPOLE_ELEMENTARY std
#else
#include "math/error_function.hpp"
#include "math/trigonometric.hpp"
#define TADPOLE_ELEMENTARY simd
#endif

namespace tadpole::math {

using TADPOLE_ELEMENTARY::acos;
using TADPOLE_ELEMENTARY::acosh;
using TADPOLE_ELEMENTARY::asin;
using TADPOLE_ELEMENTARY::asinh;
using TADPOLE_ELEMENTARY::atan;
using TADPOLE_ELEMENTARY::atan2;
using TADPOLE_ELEMENTARY::atanh;
using TADPOLE_ELEMENTARY::cos;
using TADPOLE_ELEMENTARY::cosh;
using TADPOLE_ELEMENTARY::erf;
using TADPOLE_ELEMENTARY::erfc;
using TADPOLE_ELEMENTARY::exp;
using TADPOLE_ELEMENTARY::expm1;
using TADPOLE_ELEMENTARY::log;
using TADPOLE_ELEMENTARY::log1p;
using TADPOLE_ELEMENTARY::sin;
using TADPOLE_ELEMENTARY::sinh;
using TADPOLE_ELEMENTARY::tan;

/// CUDA's DOUBLE tanh branches on the size of x, and a warp would often take both ways.
template <std::floating_point T>
TADPOLE_OP T tanh(T x) {
  if constexpr (kIsFloat32<T>) {
    return TADPOLE_ELEMENTARY::tanh(x);
  } else {
    return simd::tanh(x);
  }
}

#ifdef __CUDACC__
TADPOLE_CALLED double calledPow(double x, double y) { return std::pow(x, y); }
#endif

template <std::floating_point T>
TADPOLE_OP T pow(T x, T y) {
#ifdef __CUDACC__
  if constexpr (!kIsFloat32<T>) {
    return calledPow(x, y);
  } else
#endif
    return simd::pow(x, y);
}

/// exp for x <= 40.
template <std::floating_point T>
TADPOLE_OP T expOfModest(T x) {
#ifdef __CUDACC__
  return exp(x);
#else
  return simd::expOfModest(x);
#endif
}

/// log1p for x in [0, 1].
template <std::floating_point T>
TADPOLE_OP T log1pOfFraction(T x) {
#ifdef __CUDACC__
  return log1p(x);
#else
  return simd::log1pOfFraction(x);
#endif
}

template <class T>
struct SinCos {
  T sin;
  T cos;
};

/// For |x| <= pi, within an absolute 2^-21 for float, which the device's special function unit reaches.
template <std::floating_point T>
TADPOLE_OP SinCos<T> sinCosOfSmall(T x) {
#ifdef __CUDA_ARCH__
  SinCos<T> both;
  if constexpr (kIsFloat32<T>) {
    __sincosf(x, &both.sin, &both.cos);
  } else {
    sincospi(x * (1 / kPi), &both.sin, &both.cos);
  }
  return both;
#else
  return {sin(x), cos(x)};
#endif
}

/// sqrt(-2 ln(tail)) for a tail in (0, 1], within an absolute 2e-6 for float.
template <std::floating_point T>
TADPOLE_OP T normalRadius(T tail) {
#ifdef __CUDA_ARCH__
  if constexpr (kIsFloat32<T>) {
    // The special function unit's logarithm has an absolute error, which near 1 would be most of the result.
    const float gap = 1 - tail;
    const float square = gap < 0.03F ? gap * polynomial(gap, 0.5F, 2.0F / 3, 1, 2) : -2 * __logf(tail);
    return square * rsqrtf(atLeast(square, kMinNormal<float>));
  }
#endif
  return sqrt(-2 * log(tail));
}

/// x / y within 2 ULP, for a y in [1, 2^126]. On the device that spares a float the general division's slow path.
template <std::floating_point T>
TADPOLE_OP T quickDivide(T x, T y) {
#ifdef __CUDA_ARCH__
  if constexpr (kIsFloat32<T>) return __fdividef(x, y);
#endif
  return x / y;
}

}  // namespace tadpole::math

#undef TADPOLE_ELEMENTARY
