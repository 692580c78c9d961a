// The CPU's memory ceiling, for the benchmark to time: a read-only pass and a copy with streaming stores.
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

namespace {

constexpr std::int64_t kChunkWords = 1 << 17;

/// Four places at once, which a core reads faster than one.
WIDEST_VECTORS std::uint64_t readChunk(const std::uint64_t* words) {
  constexpr std::int64_t kQuarter = kChunkWords / 4;
  std::uint64_t seen = 0;
  for (std::int64_t k = 0; k < kQuarter; ++k) {
    seen |= words[k] | words[k + kQuarter] | words[k + (2 * kQuarter)] | words[k + (3 * kQuarter)];
  }
  return seen;
}

void streamChunk(const std::uint64_t* from, std::uint64_t* to) {
#ifdef __x86_64__
  for (std::int64_t k = 0; k < kChunkWords; k += 2) {
    if (k % 8 == 0) __builtin_prefetch(from + k + 256);
    _mm_stream_si128(reinterpret_cast<__m128i*>(to + k), _mm_load_si128(reinterpret_cast<const __m128i*>(from + k)));
  }
  _mm_sfence();
#else
  std::memcpy(to, from, kChunkWords * sizeof(*to));
#endif
}

}  // namespace

/// Both take 64-byte aligned memory, in whole chunks of 1 MiB.
extern "C" std::uint64_t floorRead(const std::uint64_t* words, std::int64_t bytes) {
  std::uint64_t seen = 0;
#pragma omp parallel for reduction(| : seen)
  for (std::int64_t first = 0; first < bytes / 8; first += kChunkWords) seen |= readChunk(words + first);
  return seen;
}

extern "C" void floorCopy(const std::uint64_t* from, std::uint64_t* to, std::int64_t bytes) {
#pragma omp parallel for
  for (std::int64_t first = 0; first < bytes / 8; first += kChunkWords) streamChunk(from + first, to + first);
}
