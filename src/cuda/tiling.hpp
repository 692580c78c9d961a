// Turns a choice of boxes into the descriptions of tile.hpp.
#pragma once

#include <array>
#include <span>

#include "cuda/tile.hpp"
#include "loops/boxes.hpp"

namespace tadpole::cuda {

/// Where each axis lies in a tile.
using TileStrides = std::array<int, kMaxRank>;

/// What the plans need to know of a GPU.
struct Gpu {
  int multiprocessors;
};

/// Shared memory for one block's tiles. Several blocks then fit a multiprocessor, and some load while others compute.
/// On an H100, 22 KiB to 43 KiB are within 1% of each other.
inline constexpr int kTileBytes = 26 << 10;
/// Two long sides are worth a larger tile than usual, and so are draws, which wait for no memory.
inline constexpr int kLargeTileBytes = 40 << 10;
/// What a tile may take to save a pass over memory. Every GPU has that much, and some to spare.
inline constexpr int kMostTileBytes = 56 << 10;

/// The elements of a tile: as many as `budget` allows, but few enough that a small call still fills the GPU.
std::int64_t tileElements(std::int64_t total, std::int64_t budget, Gpu gpu);

/// Takes in the axes of [first, last) from the last, while `most` elements and `mostAxes` axes allow. Gives the
/// product.
std::int64_t stretchGroup(loops::Boxes& boxes, int first, int last, std::int64_t most, int mostAxes);

class Tiling {
 public:
  /// In which the tiles are numbered.
  enum class Order : std::uint8_t {
    OfAxes,
    /// Tiles that run at the same time are neighbours on every side, and so share the cache lines at their edges.
    Neighbourly
  };

  /// Both must outlive this. At most three axes may be cut into pieces longer than 1.
  Tiling(const loops::Axes& axes, const loops::Boxes& boxes, Order order = Order::OfAxes);

  [[nodiscard]] const TileGrid& grid() const { return grid_; }
  /// The field of Edges for an axis.
  [[nodiscard]] int cutOf(int axis) const { return cuts_[axis]; }

  enum class Use : std::uint8_t {
    Load,
    Store,
    /// One element at a time, in the order of the tile.
    Index
  };

  /// `tileStrides` place each axis in the operand's tile; 0 leaves out one along which it is broadcast.
  void describe(const loops::Operand& operand, int slot, std::span<const int> tileStrides, Use use,
                TileOperand& result) const;

 private:
  const loops::Axes* axes_;
  const loops::Boxes* boxes_;
  TileGrid grid_;
  std::uint8_t cuts_[kMaxRank];
  std::uint8_t gridAxes_[kMaxRank];
};

/// Hands out a block's shared memory.
class SharedMemory {
 public:
  int take(std::int64_t elements, int size) {
    const int start = used_;
    used_ += static_cast<int>(roundUp<std::int64_t>(roundUp<std::int64_t>(elements, kMaxPack) * size, kAlignment));
    return start;
  }
  [[nodiscard]] int used() const { return used_; }

 private:
  static constexpr int kAlignment = 128;
  int used_ = 0;
};

/// A count of blocks or tiles, which kernels hold in 31 bits.
int checkedCount(std::int64_t count);

}  // namespace tadpole::cuda
