#include "cuda/tad_tiles.hpp"

#include <bit>

namespace tadpole::cuda {
namespace {

/// A thread for a short row, part of a warp for a longer one, and a warp for the rest: enough that the block is busy,
/// and that rows whose length is a power of two do not all start in one bank of shared memory.
int lanesFor(std::int64_t rows, std::int64_t length) {
  const std::int64_t forBanks = std::min<std::int64_t>((length & -length) / 4, 8);
  const std::int64_t forWork = std::min(ceilDiv<std::int64_t>(kThreads, rows), length);
  return static_cast<int>(std::min<std::uint64_t>(std::bit_ceil<std::uint64_t>(std::max(forBanks, forWork)), kWarp));
}

/// Rounds a number of rows down to what the block's threads take in whole passes, unless that loses too many.
std::int64_t wholePasses(std::int64_t rows, std::int64_t length) {
  const std::int64_t rounded = rows / (kThreads / lanesFor(rows, length)) * (kThreads / lanesFor(rows, length));
  return 4 * rounded >= 3 * rows ? rounded : rows;
}

}  // namespace

void TadTiles::setAxes(AxisList outer, AxisList tad, AxisList inner) {
  axes_.truncate(0);
  for (const Group group : {kOuter, kInner, kAlong}) {
    bounds_[group][0] = axes_.rank();
    for (const loops::Axis& axis : group == kOuter ? outer : group == kInner ? inner : tad) axes_.push(axis);
    bounds_[group][1] = axes_.rank();
  }
  boxes_ = loops::Boxes(axes_);
}

int TadTiles::sizeOf(Group group) const {
  std::int64_t product = 1;
  for (int axis = bounds_[group][0]; axis < bounds_[group][1]; ++axis) product *= boxes_.extent(axis);
  return static_cast<int>(product);
}

bool TadTiles::moves(int slot, Group group) const {
  return std::ranges::any_of(axesOf(group), [slot](const loops::Axis& axis) { return axis.strides[slot] != 0; });
}

bool TadTiles::movesInTile(int slot, Group group) const {
  for (int axis = bounds_[group][0]; axis < bounds_[group][1]; ++axis) {
    if (axes_[axis].strides[slot] != 0 && boxes_.extent(axis) > 1) return true;
  }
  return false;
}

std::int64_t TadTiles::stretch(Group group, std::int64_t most, int mostAxes) {
  return stretchGroup(boxes_, bounds_[group][0], bounds_[group][1], most, mostAxes);
}

void TadTiles::stretchAll(std::int64_t elements, std::int64_t columns, int mostTadAxes) {
  const std::int64_t length = lengthOf(kAlong);
  const bool whole = length * columns <= elements && bounds_[kAlong][1] - bounds_[kAlong][0] <= mostTadAxes;
  const std::int64_t inner =
      stretch(kInner, whole ? elements / length : std::min<std::int64_t>(2 * columns, kThreads), 2);
  const std::int64_t along = stretch(kAlong, elements / inner, mostTadAxes);
  if (along != length || inner != lengthOf(kInner)) return;
  const std::int64_t outer = elements / (along * inner);
  stretch(kOuter, inner == 1 && outer > 4 ? wholePasses(outer, along) : outer, 2);
}

CookedTile TadTiles::layTile(std::array<bool, 3> present, TileStrides& tileStrides) const {
  std::array<int, 3> strides{};
  int size = 1;
  for (const Group group : {kInner, kAlong, kOuter}) {
    strides[group] = present[group] ? size : 0;
    for (int axis = bounds_[group][1] - 1; axis >= bounds_[group][0]; --axis) {
      tileStrides[axis] = present[group] ? size : 0;
      if (present[group]) size *= static_cast<int>(boxes_.extent(axis));
    }
  }
  return {0, size, strides[kOuter], strides[kAlong], strides[kInner]};
}

Span TadTiles::spanOf(Group group, const Tiling& tiling) const {
  for (int axis = bounds_[group][0]; axis < bounds_[group][1]; ++axis) {
    if (tiling.cutOf(axis) != 0)
      return {sizeOf(group), sizeOf(group) / static_cast<int>(boxes_.extent(axis)), tiling.cutOf(axis)};
  }
  return {sizeOf(group), sizeOf(group), 0};
}

void TadTiles::describe(const Tiling& tiling, TadGeometry& geometry) const {
  geometry.outer = spanOf(kOuter, tiling);
  geometry.along = spanOf(kAlong, tiling);
  geometry.inner = spanOf(kInner, tiling);
  geometry.innerCount = Divisor::of(sizeOf(kInner));
  const int tads = sizeOf(kOuter) * sizeOf(kInner);
  geometry.lanes = sizeOf(kInner) == 1 ? lanesFor(tads, sizeOf(kAlong)) : 1;
  const int perPass = std::min(tads, kThreads / geometry.lanes);
  geometry.tadsPerPass = Divisor::of(perPass);
  geometry.teams = std::clamp(sizeOf(kAlong) / (4 * geometry.lanes), 1, kThreads / geometry.lanes / perPass);
  geometry.parts = checkedCount(boxes_.count(bounds_[kAlong][0], bounds_[kAlong][1]));
  geometry.partRank = 0;
  for (int axis = bounds_[kAlong][0]; axis < bounds_[kAlong][1]; ++axis)
    geometry.partRank += boxes_.spans(axis) ? 0 : 1;
  geometry.length = static_cast<double>(lengthOf(kAlong));
  geometry.grid = tiling.grid();
}

}  // namespace tadpole::cuda
