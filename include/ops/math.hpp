// Every function that an op may call. The device takes the elementary ones from CUDA's library; the CPU has versions
// that vectorise.
#pragma once

#include "math/basic.hpp"
#include "math/division.hpp"
#include "math/incomplete_gamma.hpp"

#ifdef __CUDACC__
#define TADPOLE_ELEMENTARY std
#else
#include "math/error_function.hpp"
#include "math/exponential.hpp"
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
using TADPOLE_ELEMENTARY::tanh;

template <std::floating_point T>
TADPOLE_OP T pow(T x, T y) {
  return TADPOLE_ELEMENTARY::pow(x, y);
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
  if constexpr (kIsFloat32<T>) return {__sinf(x), __cosf(x)};
#endif
  return {sin(x), cos(x)};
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
