// Transposes in registers, for any element size.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "cpu/kernels.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

/// Shuffles that stay inside 16 bytes are the cheap ones, so a register holds one or two squares of that width.
template <class Word>
class Transposer {
 public:
#ifdef __AVX2__
  static constexpr int kSquares = 2;
#else
  static constexpr int kSquares = 1;
#endif
  static constexpr std::int64_t kRows = 16 / sizeof(Word);
  static constexpr std::int64_t kColumns = kSquares * kRows;

  /// Column c is the `rows` adjacent elements at columnAt(c). There are at least kRows rows. Ragged edges are covered
  /// by blocks that overlap their neighbours; with fewer than kColumns columns, each row overruns into the next.
  template <class ColumnAt>
  static void run(ColumnAt columnAt, std::int64_t rows, std::int64_t columns, Word* to, std::int64_t pitch) {
    if (columns < kColumns) {
      return strip([&](std::int64_t c) { return columnAt(std::min(c, columns - 1)); }, rows, to, pitch);
    }
    // Columns that are far apart are too short for the processor to foresee.
    const bool prefetches = rows * sizeof(Word) >= 2 * kLineBytes;
    for (std::int64_t next = 0; next < columns; next += kColumns) {
      const std::int64_t first = std::min(next, columns - kColumns);
      for (std::int64_t c = first + kColumns; prefetches && c < std::min(first + (2 * kColumns), columns); ++c) {
        for (std::int64_t row = 0; row < rows; row += kLineBytes / sizeof(Word)) __builtin_prefetch(columnAt(c) + row);
        __builtin_prefetch(columnAt(c) + rows - 1);
      }
      strip([&](std::int64_t c) { return columnAt(first + c); }, rows, to + first, pitch);
    }
  }

  /// The same for few rows, and at least kColumns columns that are `stride` apart.
  static void runShort(const Word* from, std::int64_t stride, std::int64_t rows, std::int64_t columns, Word* to,
                       std::int64_t pitch) {
    for (std::int64_t nextTop = 0; nextTop < rows; nextTop += kRows) {
      const std::int64_t top = std::min(nextTop, rows - kRows);
#pragma GCC unroll 1
      for (std::int64_t next = 0; next < columns; next += kColumns) {
        const std::int64_t first = std::min(next, columns - kColumns);
        const Word* corner = from + top + (first * stride);
        asm("" : "+r"(corner));  // keeps the compiler from giving each column a moving pointer of its own
        block([=](int column) { return corner + (column * stride); }, to + (top * pitch) + first, pitch);
      }
    }
  }

 private:
  using Register [[gnu::vector_size(16 * kSquares)]] = Word;

  template <class ColumnAt>
  TADPOLE_OP static void strip(ColumnAt columnAt, std::int64_t rows, Word* to, std::int64_t pitch) {
    const Word* sources[kColumns];
#pragma GCC unroll 32
    for (int c = 0; c < kColumns; ++c) sources[c] = columnAt(c);
    const std::int64_t last = rows - kRows;
#pragma GCC unroll 1
    for (std::int64_t next = 0; next < rows; next += kRows) {
      const std::int64_t top = std::min(next, last);
      block([&](int column) { return sources[column] + top; }, to + (top * pitch), pitch);
    }
  }

  /// Interleaves the low or the high halves of each square's row.
  template <int Half, std::size_t... Lane>
  TADPOLE_OP static Register zip(Register a, Register b, std::index_sequence<Lane...> /*lanes*/) {
    return __builtin_shufflevector(
        a, b, ((Lane / kRows * kRows) + (Half * kRows / 2) + (Lane % kRows / 2) + (Lane % 2 * kColumns))...);
  }

  template <class ColumnAt>
  TADPOLE_OP static void block(ColumnAt columnAt, Word* to, std::int64_t pitch) {
    Register values[kRows];
#pragma GCC unroll 16
    for (int k = 0; k < kRows; ++k) {
#ifdef __AVX2__
      values[k] = bitCast<Register>(_mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(columnAt(kRows + k)),
                                                        reinterpret_cast<const __m128i*>(columnAt(k))));
#else
      std::memcpy(&values[k], columnAt(k), sizeof(Register));
#endif
    }
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz(kRows); ++round) {
      Register zipped[kRows];
#pragma GCC unroll 8
      for (int k = 0; k < kRows / 2; ++k) {
        zipped[2 * k] = zip<0>(values[k], values[k + (kRows / 2)], std::make_index_sequence<kColumns>{});
        zipped[(2 * k) + 1] = zip<1>(values[k], values[k + (kRows / 2)], std::make_index_sequence<kColumns>{});
      }
#pragma GCC unroll 16
      for (int k = 0; k < kRows; ++k) values[k] = zipped[k];
    }
#pragma GCC unroll 16
    for (int k = 0; k < kRows; ++k) std::memcpy(to + (k * pitch), &values[k], sizeof(Register));
  }
};

}  // namespace tadpole::cpu::TADPOLE_ISA
