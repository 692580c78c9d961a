// Moves tiles between global and shared memory. Keyed by element size, not by type.
#pragma once

#include "cuda/tile.hpp"
#include "ops/random/draws.hpp"

namespace tadpole::cuda {

extern __shared__ __align__(128) std::byte sharedTiles[];

/// One tile's coordinates along the axes [first, last) of a grid.
struct TilePlace {
  const TileGrid& grid;
  std::uint32_t index;
  int first, last;

  template <class Visit>
  __device__ __forceinline__ void forEachAxis(Visit visit) const {
    std::uint32_t rest = index;
#pragma unroll 1
    for (int axis = first; axis < last; ++axis) {
      const Divisor tiles = grid.axes[axis].tiles;
      const std::uint32_t quotient = tiles.divide(rest);
      visit(axis, rest - (quotient * tiles.value));
      rest = quotient;
    }
  }

  [[nodiscard]] __device__ __forceinline__ Edges trim(Edges edges) const {
    forEachAxis([&](int axis, std::uint32_t coordinate) {
      if (coordinate + 1 == grid.axes[axis].tiles.value) edges.fields -= grid.axes[axis].shortfall;
    });
    return edges;
  }

  [[nodiscard]] __device__ __forceinline__ std::int64_t offsetOf(const TileOperand& operand) const {
    if (last - first == 1) return operand.gridStrides[first] * index;
    std::int64_t offset = 0;
    forEachAxis([&](int axis, std::uint32_t coordinate) { offset += operand.gridStrides[axis] * coordinate; });
    return offset;
  }
};

struct Pack {
  std::int64_t offset;  ///< in memory
  int inTile;
  int count;  ///< of elements; at most 0 beyond the edge
};

/// Finds the packs of a walk. Their offsets count units of which an element has `size`.
class Walker {
 public:
  __device__ __forceinline__ Walker(const Walk& walk, Edges edges, int size = 1)
      : walk_(walk), edges_(edges), size_(size) {}

  [[nodiscard]] __device__ __forceinline__ Pack find(std::uint32_t index) const {
    int room = 0;
    Pack pack = find(index, room);
    pack.count = min(pack.count, room);
    return pack;
  }

  template <class Visit>
  __device__ __forceinline__ void forEachPack(Visit visit) const {
    const WalkAxis& last = walk_.axes[walk_.rank - 1];
    const std::int64_t step = last.stride * (walk_.leap * size_);
    const int tileStep = last.tileStride * walk_.leap * size_;
    const int roomStep = walk_.leap * walk_.pack;
#pragma unroll 1
    for (int index = threadIdx.x; index < walk_.starts; index += kThreads) {
      int room = 0;
      Pack pack = find(index, room);
      if (pack.count <= 0) continue;
#pragma unroll 1
      for (; room > 0; room -= roomStep, pack.offset += step, pack.inTile += tileStep)
        visit(Pack{pack.offset, pack.inTile, min(pack.count, room)});
    }
  }

 private:
  /// `room` is what the last axis leaves of the pack and those beyond it; the count is what the other axes leave.
  __device__ __forceinline__ Pack find(std::uint32_t index, int& room) const {
    Pack pack{0, 0, walk_.pack};
#pragma unroll 1
    for (int k = 0;; ++k) {
      const WalkAxis& axis = walk_.axes[k];
      const bool isLast = k + 1 == walk_.rank;
      const std::uint32_t rest = isLast ? 0 : __umulhi(index, axis.reciprocal);
      const int coordinate = index - (rest * axis.extent);
      pack.offset += axis.stride * (coordinate * size_);
      pack.inTile += axis.tileStride * coordinate * size_;
      room = (static_cast<int>(axis.scale) * edges_.extent(axis.cut)) - (coordinate * walk_.pack);
      if (isLast) return pack;
      pack.count = min(pack.count, room);
      index = rest;
    }
  }

  const Walk& walk_;
  Edges edges_;
  int size_;
};

template <int Bytes>
struct alignas(Bytes) Raw {
  math::UnsignedOfSize < Bytes<4 ? Bytes : 4> words[Bytes < 4 ? 1 : Bytes / 4];
};

template <int Bytes>
__device__ __forceinline__ void copyBytes(void* to, const void* from) {
  *static_cast<Raw<Bytes>*>(to) = *static_cast<const Raw<Bytes>*>(from);
}

/// Starts a copy that holds no register, so that a thread can have all of its share of every tile in flight at once.
template <int Bytes, bool BypassL1 = false>
__device__ __forceinline__ void startCopy(void* tile, const void* memory) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(tile));
  if constexpr (BypassL1) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" ::"r"(address), "l"(memory), "n"(Bytes) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(memory), "n"(Bytes) : "memory");
  }
#else
  copyBytes<Bytes>(tile, memory);
#endif
}

/// Afterwards every thread of the block sees all the tiles.
__device__ __forceinline__ void awaitTiles() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

/// Writes the first 4, 8 or 16 bytes of `raw`.
__device__ __forceinline__ void storeAligned(void* to, const Raw<kVectorBytes>& raw, int bytes) {
  if (bytes == 16) {
    *static_cast<Raw<16>*>(to) = raw;
  } else if (bytes == 8) {
    *static_cast<Raw<8>*>(to) = {{raw.words[0], raw.words[1]}};
  } else {
    *static_cast<std::uint32_t*>(to) = raw.words[0];
  }
}

/// Reads adjacent narrow elements at any address as the aligned words around them, which is far fewer loads.
__device__ __forceinline__ Raw<kVectorBytes> loadUnaligned(const std::byte* from, int bytes) {
  const auto offset = static_cast<int>(reinterpret_cast<std::uintptr_t>(from) & 3);
  const auto* aligned = reinterpret_cast<const std::uint32_t*>(from - offset);
  std::uint32_t words[5] = {};
#pragma unroll
  for (int k = 0; k < 5; ++k) {
    if (4 * k < offset + bytes) words[k] = aligned[k];
  }
  Raw<kVectorBytes> raw;
#pragma unroll
  for (int k = 0; k < 4; ++k) raw.words[k] = __funnelshift_r(words[k], words[k + 1], 8 * offset);
  return raw;
}

template <class Word>
__device__ __forceinline__ void loadElements(Word* to, const Word* from, const TileOperand& operand, int count) {
  constexpr int kMost = kVectorBytes / sizeof(Word);
  const Walk& walk = operand.walk;
  if constexpr (sizeof(Word) >= 4) {
    const std::int64_t step = walk.step;
#pragma unroll
    for (int k = 0; k < kMost; ++k, from += step) {
      if (k < count) startCopy<sizeof(Word)>(to + k, from);
    }
  } else {
    const int bytes = count * static_cast<int>(sizeof(Word));
    const bool atOnce = walk.alignedInTile && count == walk.pack;
    const auto* start = reinterpret_cast<const std::byte*>(from);
    if (atOnce && walk.step == 1 && start + bytes + 3 <= operand.end)
      return storeAligned(to, loadUnaligned(start, bytes), bytes);
    if (atOnce && walk.step == 0) {
      const std::uint32_t word = *from * (sizeof(Word) == 1 ? 0x01010101U : 0x00010001U);
      return storeAligned(to, {{word, word, word, word}}, bytes);
    }
    std::uint32_t values[kMost] = {};
#pragma unroll
    for (int k = 0; k < kMost; ++k, from += walk.step) {
      if (k < count) values[k] = *from;
    }
    if (atOnce) {
      Raw<kVectorBytes> raw{};
#pragma unroll
      for (int k = 0; k < kMost; ++k) raw.words[k * sizeof(Word) / 4] |= values[k] << (8 * (k * sizeof(Word) % 4));
      return storeAligned(to, raw, bytes);
    }
#pragma unroll
    for (int k = 0; k < kMost; ++k) {
      if (k < count) to[k] = static_cast<Word>(values[k]);
    }
  }
}

/// Runs the statement with `Word` naming an unsigned integer of `size` bytes.
#define TADPOLE_BY_SIZE(size, ...) \
  if ((size) == 4) {               \
    using Word = std::uint32_t;    \
    __VA_ARGS__;                   \
  } else if ((size) == 2) {        \
    using Word = std::uint16_t;    \
    __VA_ARGS__;                   \
  } else if ((size) == 8) {        \
    using Word = std::uint64_t;    \
    __VA_ARGS__;                   \
  } else {                         \
    using Word = std::uint8_t;     \
    __VA_ARGS__;                   \
  }

/// For the end of a ragged row, which is rare enough to go slowly.
__device__ __forceinline__ void copyFewBytes(std::byte* to, const std::byte* from, int bytes) {
#pragma unroll 1
  for (int k = 0; k < bytes; ++k) to[k] = from[k];
}

/// Starts to load the tile whose corner is `offset` elements into an operand in memory.
__device__ __forceinline__ void startLoad(const TileOperand& operand, std::int64_t offset, Edges edges, Edges full) {
  const Walk& walk = operand.walk;
  const int size = operand.size;
  const std::byte* corner = operand.source.data + (offset * size);
  std::byte* tile = sharedTiles + operand.tile;
  if (operand.runBytes != 0 && edges.fields == full.fields) {
#pragma unroll 2
    for (int at = threadIdx.x * kVectorBytes; at < operand.runBytes; at += kThreads * kVectorBytes)
      startCopy<kVectorBytes, true>(tile + at, corner + at);
    return;
  }
  const int whole = walk.pack;
  const int vectorBytes = walk.vector ? whole * size : 0;
  const Walker walker(walk, edges, size);
  const auto loadVectors = [&](auto copy) {
    walker.forEachPack([&](const Pack& pack) {
      pack.count == whole ? copy(tile + pack.inTile, corner + pack.offset)
                          : copyFewBytes(tile + pack.inTile, corner + pack.offset, pack.count * size);
    });
  };
  if (vectorBytes == 16 && !walk.shared)
    return loadVectors([](void* to, const void* from) { startCopy<16, true>(to, from); });
  if (vectorBytes != 0) {
    return loadVectors([vectorBytes](void* to, const void* from) {
      vectorBytes == 16 ? startCopy<16>(to, from) : vectorBytes == 8 ? startCopy<8>(to, from) : startCopy<4>(to, from);
    });
  }
  if (size < 4 && !walk.shared) {
    // Such narrow elements must pass through registers, too few at a time to keep the memory busy.
    walker.forEachPack([&](const Pack& pack) { asm volatile("prefetch.global.L2 [%0];" ::"l"(corner + pack.offset)); });
  }
  TADPOLE_BY_SIZE(size, walker.forEachPack([&](const Pack& pack) {
    loadElements(reinterpret_cast<Word*>(tile + pack.inTile), reinterpret_cast<const Word*>(corner + pack.offset),
                 operand, pack.count);
  }))
}

/// Writes the tile, which all threads have finished, to an output.
__device__ __forceinline__ void storeTile(const TileOperand& operand, std::int64_t offset, Edges edges) {
  const int size = operand.size;
  std::byte* corner = operand.source.data + (offset * size);
  const std::byte* tile = sharedTiles + operand.tile;
  const int whole = operand.walk.pack;
  const auto storeAs = [&]<class Bytes>(Bytes /*type*/) {
    Walker(operand.walk, edges, size).forEachPack([&](const Pack& pack) {
      pack.count == whole ? copyBytes<sizeof(Bytes)>(corner + pack.offset, tile + pack.inTile)
                          : copyFewBytes(corner + pack.offset, tile + pack.inTile, pack.count * size);
    });
  };
  if (whole * size == kVectorBytes) return storeAs(Raw<kVectorBytes>{});
  TADPOLE_BY_SIZE(whole * size, storeAs(Word{}))
}

template <class T>
__device__ __forceinline__ ops::random::Draws<T> drawBlock(loops::Source source, ops::random::Generator generator,
                                                           std::uint64_t block) {
  const auto words = ops::random::philoxBlock(generator, block, 0);
  return source == loops::Source::Uniform ? ops::random::uniformDraws<T>(words) : ops::random::normalDraws<T>(words);
}

template <class T>
__device__ __forceinline__ void drawPack(const TileOperand& operand, ops::random::Generator generator,
                                         std::int64_t first, const Pack& pack) {
  using Draws = ops::random::Draws<T>;
  T* to = reinterpret_cast<T*>(sharedTiles + operand.tile) + pack.inTile;
  const bool oneBlock =
      operand.walk.step == 1 && pack.count == Draws::kCount && ((first | pack.inTile) & (Draws::kCount - 1)) == 0;
#pragma unroll 1
  for (int k = 0; k < pack.count; ++k) {
    const auto index = static_cast<std::uint64_t>(first + (k * operand.walk.step));
    const Draws draws = drawBlock<T>(operand.source.source, generator, index / Draws::kCount);
    if (oneBlock) {
      *reinterpret_cast<Raw<kVectorBytes>*>(to) = bitCast<Raw<kVectorBytes>>(draws);
      return;
    }
#pragma unroll
    for (int word = 0; word < Draws::kCount; ++word) {
      if (index % Draws::kCount == word) to[k] = draws.values[word];
    }
  }
}

template <class T>
__device__ __forceinline__ void drawTile(const TileOperand& operand, ops::random::Generator generator,
                                         std::int64_t corner, Edges edges) {
  constexpr int kCount = ops::random::Draws<T>::kCount;
  const Walk& walk = operand.walk;
  if (walk.rank > 1 || walk.step != 1 || walk.pack != kCount || corner % kCount != 0) {
    return Walker(walk, edges).forEachPack([&](const Pack& pack) {
      drawPack<T>(operand, generator, corner + pack.offset, pack);
    });
  }
  // Consecutive blocks of Philox fill the tile from end to end.
  auto* tile = reinterpret_cast<Raw<kVectorBytes>*>(sharedTiles + operand.tile);
  generator.position += corner / kCount;
#pragma unroll 2
  for (std::uint32_t block = threadIdx.x; block < walk.axes[0].extent; block += kThreads) {
    tile[block] = bitCast<Raw<kVectorBytes>>(drawBlock<T>(operand.source.source, generator, block));
  }
}

/// Fills the tile of an operand that is not in memory. `Drawn` is the widest type that it may draw, or void.
template <class Drawn>
__device__ __forceinline__ void generateTile(const TileOperand& operand, ops::random::Generator generator,
                                             std::int64_t offset, Edges edges) {
  const int size = operand.size;
  const std::int64_t corner = operand.source.origin + offset;
  if constexpr (std::floating_point<Drawn>) {
    if (operand.source.source >= loops::Source::Uniform) {
      if (sizeof(Drawn) == 8 && size == 4) return drawTile<float>(operand, generator, corner, edges);
      return drawTile<Drawn>(operand, generator, corner, edges);
    }
  }
  Walker(operand.walk, edges).forEachPack([&](const Pack& pack) {
    const std::int64_t first = corner + pack.offset;
#pragma unroll 1
    for (int k = 0; k < pack.count; ++k) {
      TADPOLE_BY_SIZE(size, reinterpret_cast<Word*>(sharedTiles + operand.tile)[pack.inTile + k] =
                                static_cast<Word>(first + (k * operand.walk.step)))
    }
  });
}

/// Starts to fill an input's tile, wherever its elements come from.
template <class Drawn>
__device__ __forceinline__ void startTile(const TileOperand& input, ops::random::Generator generator,
                                          const TilePlace& place, Edges edges) {
  const std::int64_t offset = place.offsetOf(input);
  if (input.source.source == loops::Source::Memory) return startLoad(input, offset, edges, place.grid.full);
  generateTile<Drawn>(input, generator, offset, edges);
}

}  // namespace tadpole::cuda
