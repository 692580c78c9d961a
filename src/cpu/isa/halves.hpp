// Between a block of 16-bit floats and one of floats. The compiler's own code uses no F16C, and twice the shuffles.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "cpu/kernels.hpp"
#include "helpers/convert.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

template <HalfFloat Half>
TADPOLE_OP void widenBlock(const std::uint16_t* from, float* to) {
#ifdef __AVX2__
#pragma GCC unroll 4
  for (int i = 0; i < kBlock; i += 8) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i));
    _mm256_storeu_ps(to + i, std::same_as<Half, float16>
                                 ? _mm256_cvtph_ps(halves)
                                 : _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtepu16_epi32(halves), 16)));
  }
#else
#pragma omp simd
  for (int i = 0; i < kBlock; ++i) to[i] = static_cast<float>(Half{from[i]});
#endif
}

#ifdef __AVX2__
/// Eight BFLOAT16, each in the low half of a word.
TADPOLE_OP __m256i roundToBfloat16(const float* from) {
  using Words [[gnu::vector_size(32)]] = std::uint32_t;
  const __m256 values = _mm256_loadu_ps(from);
  const auto words = bitCast<Words>(values);
  const auto isNan = bitCast<Words>(_mm256_cmp_ps(values, values, _CMP_UNORD_Q));
  return bitCast<__m256i>(((words + 0x7fff + ((words >> 16) & 1)) | isNan) >> 16);
}
#endif

template <HalfFloat Half>
TADPOLE_OP void narrowBlock(const float* from, std::uint16_t* to) {
#ifdef __AVX2__
  if constexpr (std::same_as<Half, float16>) {
#pragma GCC unroll 4
    for (int i = 0; i < kBlock; i += 8) {
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i),
                       _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
    }
  } else {
#pragma GCC unroll 2
    for (int i = 0; i < kBlock; i += 16) {
      const __m256i packed = _mm256_packus_epi32(roundToBfloat16(from + i), roundToBfloat16(from + i + 8));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + i), _mm256_permute4x64_epi64(packed, 0xd8));
    }
  }
#else
#pragma omp simd
  for (int i = 0; i < kBlock; ++i) to[i] = convert<Half>(from[i]).bits;
#endif
}

}  // namespace tadpole::cpu::TADPOLE_ISA
