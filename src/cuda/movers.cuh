// Moves tiles between global and shared memory. Keyed by element size, not by type.
#pragma once

#include "cuda/stream_order.cuh"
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

/// The whole packs that one thread moves from one start.
struct PackRun {
  std::int64_t offset, step;  ///< in memory
  int inTile, tileStep;
  int packs;
};

/// Finds the packs of a walk. Their offsets count units of which an element has `size`.
class Walker {
 public:
  __device__ __forceinline__ Walker(const Walk& walk, Edges edges, int size = 1)
      : walk_(walk), edges_(edges), size_(size) {}

  /// For a walk of Tiling::Use::Index.
  [[nodiscard]] __device__ __forceinline__ Pack find(std::uint32_t index) const {
    int room = 0;
    Pack pack = find(index, room);
    pack.count = min(pack.count, room);
    return pack;
  }

  /// Offers each run to takeRun(), which gives false to decline it. visit() gets all other packs, one by one.
  template <class TakeRun, class Visit>
  __device__ __forceinline__ void forEachRun(TakeRun takeRun, Visit visit) const {
    const WalkAxis& axis = walk_.axes[walk_.stepping];
    const std::int64_t step = axis.stride * (walk_.leap * size_);
    const int tileStep = axis.tileStride * walk_.leap * size_;
    const int roomStep = walk_.leapElements.value;
#pragma unroll 1
    for (int index = threadIdx.x; index < walk_.starts; index += kThreads) {
      int room = 0;
      Pack pack = find(index, room);
      if (pack.count <= 0 || room <= 0) continue;
      const int packs = pack.count == walk_.pack ? walk_.leapElements.divide(room + roomStep - walk_.pack) : 0;
      if (packs > 0 && takeRun(PackRun{pack.offset, step, pack.inTile, tileStep, packs})) {
        room -= packs * roomStep;
        if (room <= 0) continue;
        pack = {pack.offset + (packs * step), pack.inTile + (packs * tileStep), pack.count};
      }
#pragma unroll 1
      for (; room > 0; room -= roomStep, pack.offset += step, pack.inTile += tileStep)
        visit(Pack{pack.offset, pack.inTile, min(pack.count, room)});
    }
  }

  template <class Visit>
  __device__ __forceinline__ void forEachPack(Visit visit) const {
    forEachRun([](const PackRun& /*run*/) { return false; }, visit);
  }

 private:
  /// `room` is what the stepping axis leaves of the pack and those beyond it; the count is what the other axes leave.
  __device__ __forceinline__ Pack find(std::uint32_t index, int& room) const {
    Pack pack{0, 0, walk_.pack};
#pragma unroll 1
    for (int k = 0; k < walk_.rank; ++k) {
      const WalkAxis& axis = walk_.axes[k];
      const std::uint32_t rest = k + 1 == walk_.rank ? 0 : __umulhi(2 * index, axis.reciprocal);
      const int coordinate = index - (rest * axis.extent);
      pack.offset += axis.stride * (coordinate * size_);
      pack.inTile += axis.tileStride * coordinate * size_;
      const int left = (static_cast<int>(axis.scale) * edges_.extent(axis.cut)) - (coordinate * walk_.pack);
      if (k == walk_.stepping) {
        room = left;
      } else {
        pack.count = min(pack.count, left);
      }
      index = rest;
    }
    return pack;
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

/// Afterwards every thread of the block sees all the tiles, and may write to memory.
__device__ __forceinline__ void awaitTiles() {
  awaitEarlierKernel();
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncthreads();
}

/// Calls copy(inTile, inMemory) with the addresses of each pack.
template <class Byte, class Copy>
__device__ __forceinline__ void copyRun(std::byte* tile, Byte* corner, const PackRun& run, Copy copy) {
  tile += run.inTile;
  corner += run.offset;
#pragma unroll 4
  for (int k = 0; k < run.packs; ++k, tile += run.tileStep, corner += run.step) copy(tile, corner);
}

template <int Bytes, bool BypassL1 = false>
__device__ __forceinline__ void startRun(std::byte* tile, const std::byte* corner, const PackRun& run) {
  copyRun(tile, corner, run, [](void* to, const void* from) { startCopy<Bytes, BypassL1>(to, from); });
}

/// Loads `Batch` packs into registers before it stores any. The last batch overlaps the one before it.
template <int Batch, class Load>
__device__ __forceinline__ void loadThroughRegisters(std::byte* tile, const std::byte* corner, const PackRun& run,
                                                     Load load) {
  using Value = decltype(load(corner));
  if constexpr (Batch > 1) {
    if (run.packs < Batch) return loadThroughRegisters<(Batch + 3) / 4>(tile, corner, run, load);
  }
#pragma unroll 1
  for (int next = 0; next < run.packs; next += Batch) {
    const int first = min(next, run.packs - Batch);
    const std::byte* from = corner + run.offset + (first * run.step);
    std::byte* to = tile + run.inTile + (first * run.tileStep);
    Value values[Batch];
#pragma unroll
    for (int k = 0; k < Batch; ++k, from += run.step) values[k] = load(from);
#pragma unroll
    for (int k = 0; k < Batch; ++k, to += run.tileStep) *reinterpret_cast<Value*>(to) = values[k];
  }
}

/// What loadShifted() reads from its address on, at most.
inline constexpr int kShiftedReach = kVectorBytes + 4;

/// Reads a vector at any address as the aligned words around it, which is far fewer loads than it has elements.
__device__ __forceinline__ Raw<kVectorBytes> loadShifted(const std::byte* from) {
  const auto offset = static_cast<int>(reinterpret_cast<std::uintptr_t>(from) & 3);
  const auto* words = reinterpret_cast<const std::uint32_t*>(from - offset);
  Raw<kVectorBytes> raw;
#pragma unroll
  for (int k = 0; k < 4; ++k) raw.words[k] = __funnelshift_r(words[k], words[k + 1], 8 * offset);
  return raw;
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
    awaitEarlierKernel();
#pragma unroll 2
    for (int at = threadIdx.x * kVectorBytes; at < operand.runBytes; at += kThreads * kVectorBytes)
      startCopy<kVectorBytes, true>(tile + at, corner + at);
    return;
  }
  const auto takeRun = [&](const PackRun& run) {
    awaitEarlierKernel();
    const int bytes = walk.pack * size;
    if (walk.shifted) {
      const std::int64_t farthest = run.offset + max((run.packs - 1) * run.step, std::int64_t{0});
      if (corner + farthest + kShiftedReach > operand.end) return false;
      loadThroughRegisters<6>(tile, corner, run, [](const std::byte* from) { return loadShifted(from); });
    } else if (bytes == 16) {
      walk.shared ? startRun<16>(tile, corner, run) : startRun<16, true>(tile, corner, run);
    } else if (bytes >= 4) {
      bytes == 8 ? startRun<8>(tile, corner, run) : startRun<4>(tile, corner, run);
    } else if (bytes == 2) {
      loadThroughRegisters<kElementsInFlight>(
          tile, corner, run, [](const std::byte* from) { return *reinterpret_cast<const std::uint16_t*>(from); });
    } else {
      loadThroughRegisters<kElementsInFlight>(tile, corner, run, [](const std::byte* from) { return *from; });
    }
    return true;
  };
  Walker(walk, edges, size).forEachRun(takeRun, [&](const Pack& pack) {
    awaitEarlierKernel();
    copyFewBytes(tile + pack.inTile, corner + pack.offset, pack.count * size);
  });
}

/// Writes the tile, which all threads have finished, to an output.
__device__ __forceinline__ void storeTile(const TileOperand& operand, std::int64_t offset, Edges edges) {
  const int size = operand.size;
  std::byte* corner = operand.source.data + (offset * size);
  std::byte* tile = sharedTiles + operand.tile;
  const auto storeAs = [&]<class Bytes>(const PackRun& run, Bytes /*type*/) {
    copyRun(tile, corner, run, [](const void* from, void* to) { copyBytes<sizeof(Bytes)>(to, from); });
  };
  const auto takeRun = [&](const PackRun& run) {
    if (const int bytes = operand.walk.pack * size; bytes == kVectorBytes) {
      storeAs(run, Raw<kVectorBytes>{});
    } else {
      TADPOLE_BY_SIZE(bytes, storeAs(run, Word{}))
    }
    return true;
  };
  Walker(operand.walk, edges, size).forEachRun(takeRun, [&](const Pack& pack) {
    copyFewBytes(corner + pack.offset, tile + pack.inTile, pack.count * size);
  });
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
