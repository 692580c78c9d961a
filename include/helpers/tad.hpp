// TADs (tensors along dimensions): the sub-arrays that span a list of axes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "shape_info.hpp"

namespace tadpole {

/// Bit k stands for axis k.
using AxisSet = std::uint32_t;

constexpr AxisSet allAxes(int rank) { return static_cast<AxisSet>((std::uint64_t{1} << rank) - 1); }
constexpr bool contains(AxisSet axes, int axis) { return ((axes >> axis) & 1) != 0; }

/// The axes that a dimension list names. Negative entries count from the end. No entries, or the single entry
/// 2147483647, mean all axes.
inline AxisSet tadAxes(std::span<const std::int64_t> dimensions, int rank) {
  if (dimensions.empty() || (dimensions.size() == 1 && dimensions[0] == INT32_MAX)) return allAxes(rank);
  AxisSet axes = 0;
  for (const std::int64_t dimension : dimensions) {
    if (dimension < -rank || dimension >= rank) {
      throw Error("dimension " + std::to_string(dimension) + " is outside an array of rank " + std::to_string(rank));
    }
    axes |= AxisSet{1} << (dimension < 0 ? dimension + rank : dimension);
  }
  return axes;
}

/// libnd4j's description of an array's TADs. The engine itself computes offsets as it goes.
struct TadPack {
  std::vector<std::int64_t> shapeInfo;  ///< shared by all TADs
  std::vector<std::int64_t> offsets;    ///< in elements, in c order over the other axes
};

inline TadPack makeTadPack(ShapeView array, std::span<const std::int64_t> dimensions) {
  const AxisSet axes = tadAxes(dimensions, array.rank());
  const auto type = array.dataType();
  if (!type) throw Error("options word " + std::to_string(array.options()) + " names no common type");
  if (axes == allAxes(array.rank())) return {{array.words().begin(), array.words().end()}, {0}};

  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides;
  std::vector<std::int64_t> outerExtents;
  std::vector<std::int64_t> outerStrides;
  std::int64_t count = 1;
  for (int axis = 0; axis < array.rank(); ++axis) {
    (contains(axes, axis) ? extents : outerExtents).push_back(array.extents()[axis]);
    (contains(axes, axis) ? strides : outerStrides).push_back(array.strides()[axis]);
    if (!contains(axes, axis)) count *= array.extents()[axis];
  }
  TadPack pack{makeShapeInfo(*type, extents, strides, array.order()), std::vector<std::int64_t>(count)};
  const auto outerRank = static_cast<int>(outerExtents.size());
  std::vector<std::int64_t> coords(outerRank);
  for (std::int64_t tad = 0; tad < count; ++tad) {
    INDEX2COORDS(tad, outerRank, outerExtents.data(), coords.data());
    COORDS2INDEX(outerRank, outerStrides.data(), coords.data(), pack.offsets[tad]);
  }
  return pack;
}

}  // namespace tadpole
