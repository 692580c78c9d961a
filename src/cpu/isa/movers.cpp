// Copies between strided memory and dense scratch. They are keyed by element size, not by type.
#include <cstring>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "cpu/isa/isa.hpp"
#include "cpu/isa/transpose.hpp"

namespace tadpole::cpu::TADPOLE_ISA {
namespace {

using Chunk [[gnu::vector_size(32)]] = char;

/// Short rows with gaps between them are more than the processor foresees.
constexpr std::int64_t kRowsAhead = 16;

struct ByteRows {
  const std::byte* from;
  std::int64_t fromPitch;
  std::byte* to;
  std::int64_t toPitch;
  std::int64_t rows;
  std::int64_t bytes;
};

/// Rows of at least Width bytes, whose last piece overlaps the one before. Only 32 takes more than two pieces.
template <std::size_t Width>
void copyRowsBy(ByteRows run) {
  const std::int64_t last = run.bytes - static_cast<std::int64_t>(Width);
  for (; run.rows > 0; --run.rows, run.from += run.fromPitch, run.to += run.toPitch) {
    if constexpr (Width == sizeof(Chunk)) {
      __builtin_prefetch(run.from + (kRowsAhead * run.fromPitch));
      __builtin_prefetch(run.from + (kRowsAhead * run.fromPitch) + last);
#pragma GCC unroll 1
      for (std::int64_t at = 0; at < last; at += Width) {
        Chunk chunk;
        std::memcpy(&chunk, run.from + at, Width);
        std::memcpy(run.to + at, &chunk, Width);
      }
    } else {
      std::memcpy(run.to, run.from, Width);
    }
    std::memcpy(run.to + last, run.from + last, Width);
  }
}

void copyRows(const ByteRows& run) {
  if (run.bytes >= 32) return copyRowsBy<32>(run);
  if (run.bytes >= 16) return copyRowsBy<16>(run);
  if (run.bytes >= 8) return copyRowsBy<8>(run);
  if (run.bytes >= 4) return copyRowsBy<4>(run);
  run.bytes >= 2 ? copyRowsBy<2>(run) : copyRowsBy<1>(run);
}

template <class Word>
void copyRows(const Word* from, std::int64_t fromPitch, Word* to, std::int64_t toPitch, const Grid& grid) {
  constexpr std::int64_t kSize = sizeof(Word);
  copyRows({reinterpret_cast<const std::byte*>(from), fromPitch * kSize, reinterpret_cast<std::byte*>(to),
            toPitch * kSize, grid.rows, grid.columns * kSize});
}

/// Rows of a few bytes with small gaps between them take one move each, which reads and writes past their end.
template <class Word>
void gatherRows(const Word* from, const Grid& grid, Word* to, std::int64_t pitch) {
  constexpr std::int64_t kMoved = 16 / sizeof(Word);
  const std::int64_t stride = grid.rowStride;
  std::int64_t done = 0;
  if (grid.columns <= kMoved && stride > 0 && stride <= 4 * kMoved) {
    const std::int64_t rowsRead = stride >= kMoved ? 1 : ceilDiv(kMoved - grid.columns, stride);
    const std::int64_t rows = grid.rows - rowsRead;
#pragma GCC unroll 4
    for (; done < rows; ++done, from += stride, to += pitch) std::memcpy(to, from, 16);
  }
  copyRows(from, stride, to, pitch, {grid.rows - done, grid.columns, 0, 0});
}

template <class Word>
void repeatAlongRows(const Word* from, const Grid grid, Word* to, std::int64_t pitch) {
  using Repeated [[gnu::vector_size(32)]] = Word;
  constexpr std::int64_t kCount = sizeof(Repeated) / sizeof(Word);
  for (std::int64_t row = 0; row < grid.rows; ++row, to += pitch) {
    const Repeated value = Repeated{} + from[row * grid.rowStride];
    std::int64_t at = 0;
    do {
      std::memcpy(to + at, &value, sizeof(value));
      at += kCount;
    } while (at < grid.columns);
  }
}

/// With the stride known, the compiler loads whole vectors and shuffles.
template <int Stride, class Word>
void gatherAtStride(const Word* from, const Grid grid, Word* to, std::int64_t pitch) {
  for (std::int64_t row = 0; row < grid.rows; ++row, from += grid.rowStride, to += pitch) {
#pragma omp simd
    for (std::int64_t column = 0; column < grid.columns; ++column) to[column] = from[column * Stride];
  }
}

/// Planes into pixels: each of a few columns is adjacent in memory.
template <int Columns, class Word>
void interleave(const Word* from, const Grid grid, Word* to) {
#pragma omp simd
  for (std::int64_t row = 0; row < grid.rows; ++row) {
#pragma GCC unroll 4
    for (int column = 0; column < Columns; ++column)
      to[(row * Columns) + column] = from[row + (column * grid.columnStride)];
  }
}

/// Pixels into planes: a few rows, whose elements take turns in memory.
template <int Rows, class Word>
void deinterleave(const Word* from, std::int64_t columns, Word* to, std::int64_t pitch) {
#pragma omp simd
  for (std::int64_t column = 0; column < columns; ++column) {
#pragma GCC unroll 4
    for (int row = 0; row < Rows; ++row) to[(row * pitch) + column] = from[(column * Rows) + row];
  }
}

/// The longer side goes in the inner loop.
template <class Word>
void copyElements(const Word* from, Grid source, Word* to, Grid target) {
  if (source.columns < std::min<std::int64_t>(source.rows, 8)) {
    source = {source.columns, source.rows, source.columnStride, source.rowStride};
    std::swap(target.rowStride, target.columnStride);
  }
  for (std::int64_t row = 0; row < source.rows; ++row, from += source.rowStride, to += target.rowStride) {
#pragma GCC unroll 4
    for (std::int64_t column = 0; column < source.columns; ++column) {
      to[column * target.columnStride] = from[column * source.columnStride];
    }
  }
}

template <class Word>
bool transposes(const Grid& grid) {
  return grid.rowStride == 1 && grid.rows >= Transposer<Word>::kRows;
}

template <class Word>
void gather(const void* source, const Grid& grid, void* target, std::int64_t pitch) {
  const auto* from = static_cast<const Word*>(source);
  auto* to = static_cast<Word*>(target);
  const std::int64_t stride = grid.columnStride;
  if (stride == 1) return gatherRows(from, grid, to, pitch);
  if (stride == 0) return repeatAlongRows(from, grid, to, pitch);
  if (grid.rowStride == 1 && pitch == grid.columns) {
    if (pitch == 2) return interleave<2>(from, grid, to);
    if (pitch == 3) return interleave<3>(from, grid, to);
    if (pitch == 4) return interleave<4>(from, grid, to);
  }
  if (grid.rowStride == 1 && stride == grid.rows) {
    if (stride == 2) return deinterleave<2>(from, grid.columns, to, pitch);
    if (stride == 3) return deinterleave<3>(from, grid.columns, to, pitch);
    if (stride == 4) return deinterleave<4>(from, grid.columns, to, pitch);
  }
  if (transposes<Word>(grid)) {
    if (std::abs(stride) * sizeof(Word) <= kLineBytes && grid.columns >= Transposer<Word>::kColumns)
      return Transposer<Word>::runShort(from, stride, grid.rows, grid.columns, to, pitch);
    const auto columnAt = [from, stride](std::int64_t column) { return from + (column * stride); };
    return Transposer<Word>::run(columnAt, grid.rows, grid.columns, to, pitch);
  }
  if (grid.columns >= kBlock) {
    if (stride == -1) return gatherAtStride<-1>(from, grid, to, pitch);
    if (stride == 2) return gatherAtStride<2>(from, grid, to, pitch);
    if (stride == 3) return gatherAtStride<3>(from, grid, to, pitch);
    if (stride == 4) return gatherAtStride<4>(from, grid, to, pitch);
  }
  copyElements(from, grid, to, {0, 0, pitch, 1});
}

template <class Word>
void gatherColumns(const void* source, const Grid& given, const std::int64_t* offsets, void* target,
                   std::int64_t pitch) {
  const Grid grid = given;
  const auto* from = static_cast<const Word*>(source);
  auto* to = static_cast<Word*>(target);
  if (transposes<Word>(grid)) {
    const auto columnAt = [from, offsets](std::int64_t column) { return from + offsets[column]; };
    return Transposer<Word>::run(columnAt, grid.rows, grid.columns, to, pitch);
  }
  for (std::int64_t row = 0; row < grid.rows; ++row, from += grid.rowStride, to += pitch) {
#pragma GCC unroll 4
    for (std::int64_t column = 0; column < grid.columns; ++column) to[column] = from[offsets[column]];
  }
}

template <class Word>
void scatter(const void* source, void* target, const Grid& grid) {
  const auto* from = static_cast<const Word*>(source);
  auto* to = static_cast<Word*>(target);
  if (grid.columnStride == 1) return copyRows(from, grid.columns, to, grid.rowStride, grid);
  copyElements(from, {grid.rows, grid.columns, grid.columns, 1}, to, grid);
}

template <class Word>
void scatterColumns(const void* source, void* target, const Grid& given, const std::int64_t* offsets) {
  const Grid grid = given;
  const auto* from = static_cast<const Word*>(source);
  auto* to = static_cast<Word*>(target);
  for (std::int64_t row = 0; row < grid.rows; ++row, from += grid.columns, to += grid.rowStride) {
#pragma GCC unroll 4
    for (std::int64_t column = 0; column < grid.columns; ++column) to[offsets[column]] = from[column];
  }
}

template <class Word>
constexpr Movers kMoversOf{gather<Word>, gatherColumns<Word>, scatter<Word>, scatterColumns<Word>};

TADPOLE_OP void streamLine(const std::byte* from, std::byte* to) {
#if defined(__AVX512F__)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(to), _mm512_loadu_si512(from));
#elif defined(__AVX2__)
  for (int k = 0; k < 2; ++k) {
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to) + k,
                        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from) + k));
  }
#elif defined(__x86_64__)
  for (int k = 0; k < 4; ++k) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to) + k, _mm_loadu_si128(reinterpret_cast<const __m128i*>(from) + k));
  }
#else
  std::memcpy(to, from, kLineBytes);
#endif
}

}  // namespace

constinit const Movers kMovers[4] = {kMoversOf<std::uint8_t>, kMoversOf<std::uint16_t>, kMoversOf<std::uint32_t>,
                                     kMoversOf<std::uint64_t>};

void stream(const void* source, void* target, std::int64_t bytes) {
  const auto* from = static_cast<const std::byte*>(source);
  auto* to = static_cast<std::byte*>(target);
  const std::int64_t head = std::min(bytes, -reinterpret_cast<std::intptr_t>(to) & (kLineBytes - 1));
  if (head != 0) copyRows({from, 0, to, 0, 1, head});
  std::int64_t done = head;
  for (; done + kLineBytes <= bytes; done += kLineBytes) streamLine(from + done, to + done);
  if (done != bytes) copyRows({from + done, 0, to + done, 0, 1, bytes - done});
}

void finishStreaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

}  // namespace tadpole::cpu::TADPOLE_ISA
