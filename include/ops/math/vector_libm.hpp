// The functions that the CPU takes from glibc's libmvec. It has had these since 2.22; the others came with 2.35, which
// is newer than the oldest glibc that we load on.
#pragma once

#include "basic.hpp"

namespace tadpole::math::libm {

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__CUDACC__)
// Names of our own keep GCC from folding calls, or from joining sin and cos into a sincos that it cannot vectorise.
#define TADPOLE_FROM_LIBMVEC(symbol) noexcept __asm__(symbol) __attribute__((simd("notinbranch"), const))
float sin(float) TADPOLE_FROM_LIBMVEC("sinf");
double sin(double) TADPOLE_FROM_LIBMVEC("sin");
float cos(float) TADPOLE_FROM_LIBMVEC("cosf");
double cos(double) TADPOLE_FROM_LIBMVEC("cos");
double pow(double, double) TADPOLE_FROM_LIBMVEC("pow");
#undef TADPOLE_FROM_LIBMVEC
#else
using std::cos;
using std::pow;
using std::sin;
#endif

}  // namespace tadpole::math::libm
