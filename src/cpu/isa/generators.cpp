// The operands that are not in memory: positions and random draws.
#include <cstring>

#include "cpu/isa/isa.hpp"
#include "cpu/isa/philox_lanes.hpp"

namespace tadpole::cpu::TADPOLE_ISA {
namespace {

using loops::Source;
using ops::random::Draws;
using ops::random::Generator;

/// Unsigned, since the lanes past the end of a row may wrap.
template <class Index>
void fillPositions(std::int64_t origin, const Grid grid, Index* to, std::int64_t pitch) {
  using Lanes [[gnu::vector_size(32)]] = Index;
  constexpr std::int64_t kCount = sizeof(Lanes) / sizeof(Index);
  Lanes offsets{};
  for (int lane = 0; lane < kCount; ++lane) offsets[lane] = static_cast<Index>(lane * grid.columnStride);
  for (std::int64_t row = 0; row < grid.rows; ++row, to += pitch) {
    Lanes positions = offsets + static_cast<Index>(origin + (row * grid.rowStride));
    for (std::int64_t at = 0; at < grid.columns; at += kCount) {
      std::memcpy(to + at, &positions, sizeof(positions));
      positions += static_cast<Index>(kCount * grid.columnStride);
    }
  }
}

/// Philox blocks per batch.
constexpr std::int64_t kBatch = 64;

template <class T, Source Kind>
TADPOLE_OP void drawBlock(const PhiloxBatch<kBatch>& batch, std::int64_t block, T* to) {
  const philox4x32_ctr_t words = batch[block];
  const Draws<T> draws =
      Kind == Source::Uniform ? ops::random::uniformDraws<T>(words) : ops::random::normalDraws<T>(words);
#pragma GCC unroll 4
  for (int k = 0; k < Draws<T>::kCount; ++k) to[k] = draws.values[k];
}

/// All draws of the blocks that hold draw `first`, draw `first + step` and so on: `count` blocks, rounded up.
template <class T, Source Kind>
void drawBlocks(Generator generator, std::uint64_t first, std::uint64_t step, std::int64_t count, T* to) {
  const std::int64_t whole = ceilDiv<std::int64_t>(count, 16) * 16;
  std::uint64_t indices[kBatch];
#pragma omp simd
  for (std::int64_t i = 0; i < whole; ++i) indices[i] = (first + (i * step)) / Draws<T>::kCount;
  const PhiloxBatch<kBatch> batch(generator, indices, whole);
#pragma omp simd
  for (std::int64_t i = 0; i < whole; ++i) drawBlock<T, Kind>(batch, i, to + (i * Draws<T>::kCount));
}

template <class T, Source Kind>
void fillDraws(Generator generator, std::int64_t origin, const Grid& grid, T* to, std::int64_t pitch) {
  constexpr std::int64_t kPerBlock = Draws<T>::kCount;
  T draws[kBatch * kPerBlock];
  for (std::int64_t row = 0; row < grid.rows; ++row, to += pitch) {
    for (std::int64_t done = 0, count = 0; done < grid.columns; done += count) {
      const std::int64_t first = origin + (row * grid.rowStride) + (done * grid.columnStride);
      if (grid.columnStride == 1) {
        const std::int64_t skipped = first % kPerBlock;
        count = std::min(grid.columns - done, (kBatch * kPerBlock) - skipped);
        drawBlocks<T, Kind>(generator, first, kPerBlock, ceilDiv(skipped + count, kPerBlock), draws);
        std::memcpy(to + done, draws + skipped, count * sizeof(T));
      } else {
        count = std::min(grid.columns - done, kBatch);
        drawBlocks<T, Kind>(generator, first, grid.columnStride, count, draws);
        for (std::int64_t i = 0; i < count; ++i) {
          to[done + i] = draws[(i * kPerBlock) + ((first + (i * grid.columnStride)) & (kPerBlock - 1))];
        }
      }
    }
  }
}

template <class T>
void generateAs(const loops::Operand& operand, Generator generator, const Grid& grid, T* to, std::int64_t pitch) {
  switch (operand.source) {
    case Source::Uniform:
      return fillDraws<T, Source::Uniform>(generator, operand.origin, grid, to, pitch);
    case Source::Normal:
      return fillDraws<T, Source::Normal>(generator, operand.origin, grid, to, pitch);
    default:
      return fillPositions(operand.origin, grid, reinterpret_cast<math::Bits<T>*>(to), pitch);
  }
}

}  // namespace

void generate(const loops::Operand& operand, Generator generator, const Grid& grid, void* to, std::int64_t pitch) {
  if (operand.source == Source::Constant) {
    kIsa.movers(operand.size()).gather(&operand.origin, grid, to, pitch);
  } else if (operand.size() == 4) {
    generateAs(operand, generator, grid, static_cast<float*>(to), pitch);
  } else {
    generateAs(operand, generator, grid, static_cast<double*>(to), pitch);
  }
}

}  // namespace tadpole::cpu::TADPOLE_ISA
