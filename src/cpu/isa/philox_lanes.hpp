// Philox4x32-10 on many counters at once.
//
// A compiler that vectorises Random123's function packs and unpacks every product, which costs more than the rounds
// themselves. Here each word keeps a 64-bit lane, whose upper half is left as it falls.
#pragma once

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include <cstring>

#include "ops/random/draws.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

#if defined(__AVX512F__)
using WordLanes [[gnu::vector_size(64)]] = std::uint64_t;
#elif defined(__AVX2__)
using WordLanes [[gnu::vector_size(32)]] = std::uint64_t;
#else
using WordLanes [[gnu::vector_size(16)]] = std::uint64_t;
#endif

/// The whole product of each lane's lower half and `factor`.
TADPOLE_OP WordLanes widenedProduct(WordLanes words, std::uint32_t factor) {
  const WordLanes factors = WordLanes{} + factor;
#if defined(__AVX512F__)
  return WordLanes(_mm512_maskz_mul_epu32(0xFF, __m512i(words), __m512i(factors)));
#elif defined(__AVX2__)
  return WordLanes(_mm256_mul_epu32(__m256i(words), __m256i(factors)));
#elif defined(__SSE2__)
  return WordLanes(_mm_mul_epu32(__m128i(words), __m128i(factors)));
#else
  return (words & 0xFFFFFFFF) * factors;
#endif
}

/// What `philoxBlock(generator, indices[i], 0)` gives, for each i.
template <std::int64_t Capacity>
class PhiloxBatch {
  static constexpr std::int64_t kLanes = sizeof(WordLanes) / sizeof(std::uint64_t);
  /// Independent chains, which hide the latency of a round.
  static constexpr std::int64_t kChains = 2;

 public:
  /// `count` is a multiple of 16.
  TADPOLE_OP PhiloxBatch(ops::random::Generator generator, const std::uint64_t* indices, std::int64_t count) {
    for (std::int64_t at = 0; at < count; at += kChains * kLanes) {
      WordLanes chains[kChains][4] = {};
#pragma GCC unroll 4
      for (int k = 0; k < kChains; ++k) {
        std::memcpy(chains[k], indices + at + (k * kLanes), sizeof(WordLanes));
        chains[k][0] += generator.position;
        chains[k][1] = chains[k][0] >> 32;
      }
#pragma GCC unroll 10
      for (std::uint64_t round = 0; round < 10; ++round) {
#pragma GCC unroll 4
        for (auto& words : chains) {
          mix(words, generator.seed + (round * PHILOX_W32_0), (generator.seed >> 32) + (round * PHILOX_W32_1));
        }
      }
#pragma GCC unroll 16
      for (int k = 0; k < 4 * kChains; ++k) {
        std::memcpy(words_[k % 4] + at + (k / 4 * kLanes), &chains[k / 4][k % 4], sizeof(WordLanes));
      }
    }
  }

  TADPOLE_OP philox4x32_ctr_t operator[](std::int64_t i) const {
    return {{static_cast<std::uint32_t>(words_[0][i]), static_cast<std::uint32_t>(words_[1][i]),
             static_cast<std::uint32_t>(words_[2][i]), static_cast<std::uint32_t>(words_[3][i])}};
  }

 private:
  TADPOLE_OP static void mix(WordLanes (&words)[4], std::uint64_t lowKey, std::uint64_t highKey) {
    const WordLanes first = widenedProduct(words[0], PHILOX_M4x32_0);
    const WordLanes second = widenedProduct(words[2], PHILOX_M4x32_1);
    words[0] = (second >> 32) ^ words[1] ^ lowKey;
    words[1] = second;
    words[2] = (first >> 32) ^ words[3] ^ highKey;
    words[3] = first;
  }

  alignas(64) std::uint64_t words_[4][Capacity];
};

}  // namespace tadpole::cpu::TADPOLE_ISA
