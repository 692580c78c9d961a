// How a kernel's parameters describe its tiles. A block copies a box of each operand into shared memory, as raw bytes,
// and works on it there. So the copies know neither ops nor types, and the ops know no layouts.
#pragma once

#include <cstdint>

#include "loops/axes.hpp"

namespace tadpole::cuda {

inline constexpr int kThreads = 128;
inline constexpr int kWarp = 32;
/// The most axes along which a tile has more than one element.
inline constexpr int kMaxTileRank = 8;
/// Kernels read and write tiles in packs of up to this many elements, so tiles are padded to a multiple of it.
inline constexpr int kMaxPack = 4;
inline constexpr int kVectorBytes = 16;
/// What a block's threads take at once, with two packs each.
inline constexpr std::int64_t kPassElements = std::int64_t{2} * kThreads * kMaxPack;

/// Divides numbers below 2^31 by a multiplication.
struct Divisor {
  std::uint32_t value;
  std::uint32_t multiplier;
  std::uint32_t shift;

  static Divisor of(std::int64_t value) {
    const std::uint32_t shift = value == 1 ? 0 : 64 - __builtin_clzll(value - 1);
    const auto multiplier = static_cast<std::uint32_t>(((((std::uint64_t{1} << shift) - value) << 32) / value) + 1);
    return {static_cast<std::uint32_t>(value), multiplier, shift};
  }
#ifdef __CUDACC__
  [[nodiscard]] __device__ std::uint32_t divide(std::uint32_t n) const {
    return (__umulhi(n, multiplier) + n) >> shift;
  }
#endif
};

/// The extents of a tile along the axes that are cut, 16 bits each. They are smaller at the far edges of the space.
/// Field 0 is always 1, and stands for every axis that is not cut.
struct Edges {
  static constexpr int kMostCuts = 3;
  std::uint64_t fields;

  [[nodiscard]] TADPOLE_OP int extent(int cut) const { return static_cast<int>((fields >> (16 * cut)) & 0xffff); }
};

struct GridAxis {
  Divisor tiles;
  /// What the last tile along this axis takes off the Edges.
  std::uint64_t shortfall;
};

/// The axes along which there are several tiles, fastest first.
struct TileGrid {
  int rank;
  Edges full;
  GridAxis axes[kMaxRank];
};

struct WalkAxis {
  std::int64_t stride;  ///< in the operand's elements
  /// ceil(2^31 / extent), which divides the small numbers inside a tile.
  std::uint32_t reciprocal;
  std::uint16_t extent;
  std::uint16_t tileStride;
  /// Step c along this axis has `scale * edges.extent(cut) - c * pack` elements left.
  std::uint32_t scale;
  std::uint8_t cut;
};

/// Narrow elements pass through registers, so a thread loads this many before it waits for the first.
inline constexpr int kElementsInFlight = 16;

/// The order in which threads move one operand's tile: pack after pack, fastest in memory first. A pack is adjacent in
/// the tile. In memory it is one element or one aligned access, unless it is `shifted`.
struct Walk {
  /// Between the offsets of a pack's elements.
  std::int64_t step;
  /// A thread finds one of the first `starts` packs, and then steps along the axis `stepping`, `leap` at a time. The
  /// starts cover only the first leap of that axis.
  int starts;
  int leap;
  /// leap * pack
  Divisor leapElements;
  std::uint8_t stepping;
  std::uint8_t pack;
  std::uint8_t rank;
  /// A pack is a vector of narrow elements at any address.
  bool shifted;
  /// Other blocks read the same elements, which are worth keeping in the L1 cache.
  bool shared;
  WalkAxis axes[kMaxTileRank];
};

/// For an input that keeps a layout of its own in shared memory: small if it is broadcast, or interleaved as in memory.
/// Element e of the tile is its element e * steps[0] + (e / run) * steps[1] + (e / run / count) * steps[2].
struct View {
  /// How the elements of any pack lie.
  enum Packs : std::uint8_t { kSame, kAdjacent, kEvenlySpaced, kScattered };

  Divisor run;
  Divisor count;
  int steps[3];
  /// The tile's last element.
  int last;
  Packs packs;
};

struct TileOperand {
  loops::Operand source;
  /// Where its tile starts in shared memory, in bytes.
  int tile;
  /// Of an element, in bytes.
  int size;
  /// Of a full tile, if that is one run of whole vectors that no other block reads. Otherwise 0.
  int runBytes;
  /// 0 if one pack serves the whole tile, and otherwise all ones.
  int mask;
  /// A full tile is one aligned run of memory, which threads can write straight from their registers.
  bool direct;
  bool viewed;
  View view;
  /// Just past its last byte in memory.
  const std::byte* end;
  Walk walk;
  std::int64_t gridStrides[kMaxRank];
};

}  // namespace tadpole::cuda
