// The shape of a reduction's tiles, and how many threads share each TAD.
#pragma once

#include "cuda/launch.hpp"
#include "cuda/tiling.hpp"

namespace tadpole::cuda {

/// Columns come in pieces of at least this many bytes where there are as many, and of up to twice that.
inline constexpr std::int64_t kColumnBytes = 256;

class TadTiles {
 public:
  enum Group : std::uint8_t { kOuter, kAlong, kInner };
  using AxisList = std::span<const loops::Axis>;

  TadTiles() : boxes_(axes_) {}
  TadTiles(const TadTiles&) = delete;
  TadTiles& operator=(const TadTiles&) = delete;
  ~TadTiles() = default;

  /// Starts anew, with tiles of one element.
  void setAxes(AxisList outer, AxisList tad, AxisList inner);

  /// The grid lists its axes from the last, and kernels want the TAD's first: they are [outer, inner, TAD] here.
  [[nodiscard]] const loops::Axes& axes() const { return axes_; }
  [[nodiscard]] const loops::Boxes& boxes() const { return boxes_; }
  [[nodiscard]] std::int64_t lengthOf(Group group) const { return axes_.length(bounds_[group][0], bounds_[group][1]); }
  /// In a tile.
  [[nodiscard]] int sizeOf(Group group) const;
  [[nodiscard]] AxisList axesOf(Group group) const {
    return {axes_.begin() + bounds_[group][0], axes_.begin() + bounds_[group][1]};
  }
  [[nodiscard]] bool moves(int slot, Group group) const;
  [[nodiscard]] bool movesInTile(int slot, Group group) const;
  [[nodiscard]] bool holdsWholeTads() const { return sizeOf(kAlong) == lengthOf(kAlong); }

  std::int64_t stretch(Group group, std::int64_t most, int mostAxes);
  /// Gives tiles up to `elements`: whole TADs if that many hold `columns` of them side by side.
  void stretchAll(std::int64_t elements, std::int64_t columns, int mostTadAxes);

  /// Lays a tile over the groups that `present` marks, and gives its elements and the stride of each group.
  CookedTile layTile(std::array<bool, 3> present, TileStrides& tileStrides) const;
  /// All but the splits, the tiles and the exchange.
  void describe(const Tiling& tiling, TadGeometry& geometry) const;

 private:
  [[nodiscard]] Span spanOf(Group group, const Tiling& tiling) const;

  std::array<std::array<int, 2>, 3> bounds_{};
  loops::Axes axes_;
  loops::Boxes boxes_;
};

/// How many states the teams of a block leave for each other.
inline int statesExchanged(const TadGeometry& geometry) {
  return geometry.teams > 1 ? geometry.teams * static_cast<int>(geometry.tadsPerPass.value) : 0;
}

}  // namespace tadpole::cuda
