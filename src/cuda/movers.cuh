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
    std::int64_t offset = 0;
    forEachAxis([&](int axis, std::uint32_t coordinate) { offset += operand.gridStrides[axis] * coordinate; });
    return offset;
  }
};

struct Pack {
  std::int64_t offset;  ///< in the operand's elements
  int inTile;
  int count;  ///< at most 0 beyond the edge
};

/// Finds the packs of a walk. The last axis and the first, which are all that most walks have, stay in registers.
class Walker {
 public:
  __device__ __forceinline__ Walker(const Walk& walk, Edges edges)
      : walk_(walk), edges_(edges), first_(axisAt(0)), last_(axisAt(walk.rank - 1)) {}

  [[nodiscard]] __device__ __forceinline__ Pack find(std::uint32_t index) const {
    Pack pack{0, 0, walk_.pack};
    if (walk_.rank > 1) {
      index = divideAlong(first_, index, pack);
#pragma unroll 1
      for (int axis = 1; axis < walk_.rank - 1; ++axis) index = divideAlong(axisAt(axis), index, pack);
    }
    moveAlong(last_, index, pack);
    return pack;
  }

  template <class Visit>
  __device__ __forceinline__ void forEachPack(Visit visit) const {
#pragma unroll 1
    for (int index = threadIdx.x; index < walk_.packs; index += kThreads) {
      const Pack pack = find(index);
      if (pack.count > 0) visit(pack);
    }
  }

 private:
  struct Axis {
    std::int64_t stride;
    std::uint32_t reciprocal, extent;
    int tileStride, room;
  };

  [[nodiscard]] __device__ __forceinline__ Axis axisAt(int index) const {
    const WalkAxis& axis = walk_.axes[index];
    return {axis.stride, axis.reciprocal, axis.extent, axis.tileStride, static_cast<int>(axis.scale) * edges_.extent(axis.cut)};
  }

  __device__ __forceinline__ void moveAlong(const Axis& axis, std::uint32_t coordinate, Pack& pack) const {
    pack.offset += axis.stride * coordinate;
    pack.inTile += axis.tileStride * static_cast<int>(coordinate);
    pack.count = min(pack.count, axis.room - static_cast<int>(coordinate * walk_.pack));
  }

  __device__ __forceinline__ std::uint32_t divideAlong(const Axis& axis, std::uint32_t index, Pack& pack) const {
    const std::uint32_t quotient = __umulhi(index, axis.reciprocal);
    moveAlong(axis, index - (quotient * axis.extent), pack);
    return quotient;
  }

  const Walk& walk_;
  Edges edges_;
  Axis first_, last_;
};

template <int Bytes>
struct alignas(Bytes) Raw {
  math::UnsignedOfSize<Bytes < 4 ? Bytes : 4> words[Bytes < 4 ? 1 : Bytes / 4];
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

template <class Word>
__device__ __forceinline__ void loadElements(Word* to, const Word* from, std::int64_t step, int count) {
  constexpr int kMost = kVectorBytes / sizeof(Word);
  if (step == 0) {
    const Word value = *from;
#pragma unroll
    for (int k = 0; k < kMost; ++k) {
      if (k < count) to[k] = value;
    }
  } else if constexpr (sizeof(Word) >= 4) {
#pragma unroll
    for (int k = 0; k < kMost; ++k) {
      if (k < count) startCopy<sizeof(Word)>(to + k, from + (k * step));
    }
  } else {
    Word values[kMost];
#pragma unroll
    for (int k = 0; k < kMost; ++k, from += step) {
      if (k < count) values[k] = *from;
    }
#pragma unroll
    for (int k = 0; k < kMost; ++k) {
      if (k < count) to[k] = values[k];
    }
  }
}

/// Runs the statement with `Word` naming an unsigned integer of `size` bytes.
#define TADPOLE_BY_SIZE(size, ...)  \
  if ((size) == 4) {                \
    using Word = std::uint32_t;     \
    __VA_ARGS__;                    \
  } else if ((size) == 2) {         \
    using Word = std::uint16_t;     \
    __VA_ARGS__;                    \
  } else if ((size) == 8) {         \
    using Word = std::uint64_t;     \
    __VA_ARGS__;                    \
  } else {                          \
    using Word = std::uint8_t;      \
    __VA_ARGS__;                    \
  }

/// Starts to load the tile whose corner is `offset` elements into an operand in memory.
__device__ __forceinline__ void startLoad(const TileOperand& operand, std::int64_t offset, Edges edges) {
  const Walk& walk = operand.walk;
  const int size = sizeOf(operand.source.type);
  const std::byte* corner = operand.source.data + (offset * size);
  const int vectorBytes = walk.vector ? walk.pack * size : 0;
  const Walker walker(walk, edges);
  if (vectorBytes == 0 && size < 4) {
    // Such narrow elements must pass through registers, too few at a time to keep the memory busy.
    walker.forEachPack([&](const Pack& pack) { asm volatile("prefetch.global.L2 [%0];" ::"l"(corner + (pack.offset * size))); });
  }
  walker.forEachPack([&](const Pack& pack) {
    const std::byte* from = corner + (pack.offset * size);
    std::byte* to = sharedTiles + operand.tile + (pack.inTile * size);
    const int bytes = pack.count == walk.pack ? vectorBytes : 0;
    if (bytes == 16) {
      walk.shared ? startCopy<16>(to, from) : startCopy<16, true>(to, from);
    } else if (bytes == 8) {
      startCopy<8>(to, from);
    } else if (bytes == 4) {
      startCopy<4>(to, from);
    } else {
      TADPOLE_BY_SIZE(size, loadElements(reinterpret_cast<Word*>(to), reinterpret_cast<const Word*>(from), walk.step, pack.count))
    }
  });
}

/// Writes the tile, which all threads have finished, to an output.
__device__ __forceinline__ void storeTile(const TileOperand& operand, std::int64_t offset, Edges edges) {
  const Walk& walk = operand.walk;
  const int size = sizeOf(operand.source.type);
  std::byte* corner = operand.source.data + (offset * size);
  Walker(walk, edges).forEachPack([&](const Pack& pack) {
    std::byte* to = corner + (pack.offset * size);
    const std::byte* from = sharedTiles + operand.tile + (pack.inTile * size);
    const bool whole = pack.count == walk.pack;
    const int bytes = whole ? walk.pack * size : size;
    if (bytes == 16) return copyBytes<16>(to, from);
#pragma unroll 1
    for (int k = 0; k < (whole ? 1 : pack.count); ++k) {
      TADPOLE_BY_SIZE(bytes, copyBytes<sizeof(Word)>(to + (k * size), from + (k * size)))
    }
  });
}

template <class T>
__device__ __forceinline__ void drawPack(const TileOperand& operand, ops::random::Generator generator, std::int64_t first, const Pack& pack) {
  using Draws = ops::random::Draws<T>;
  T* to = reinterpret_cast<T*>(sharedTiles + operand.tile) + pack.inTile;
  const bool oneBlock = operand.walk.step == 1 && pack.count == Draws::kCount && ((first | pack.inTile) & (Draws::kCount - 1)) == 0;
#pragma unroll 1
  for (int k = 0; k < pack.count; ++k) {
    const auto index = static_cast<std::uint64_t>(first + (k * operand.walk.step));
    const auto words = ops::random::philoxBlock(generator, index / Draws::kCount, 0);
    const Draws draws = operand.source.source == loops::Source::Uniform ? ops::random::uniformDraws<T>(words) : ops::random::normalDraws<T>(words);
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

/// Fills the tile of an operand that is not in memory.
template <bool MayDraw>
__device__ __forceinline__ void generateTile(const TileOperand& operand, ops::random::Generator generator, std::int64_t offset, Edges edges) {
  const int size = sizeOf(operand.source.type);
  Walker(operand.walk, edges).forEachPack([&](const Pack& pack) {
    const std::int64_t first = operand.source.origin + offset + pack.offset;
    if (MayDraw && operand.source.source >= loops::Source::Uniform) {
      return size == 4 ? drawPack<float>(operand, generator, first, pack) : drawPack<double>(operand, generator, first, pack);
    }
#pragma unroll 1
    for (int k = 0; k < pack.count; ++k) {
      TADPOLE_BY_SIZE(size, reinterpret_cast<Word*>(sharedTiles + operand.tile)[pack.inTile + k] = static_cast<Word>(first + (k * operand.walk.step)))
    }
  });
}

}  // namespace tadpole::cuda
