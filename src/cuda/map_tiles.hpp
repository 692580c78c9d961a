// The shape of a map's tiles, and the layouts of the inputs that keep their own.
#pragma once

#include <optional>

#include "cuda/tiling.hpp"
#include "loops/plan.hpp"

namespace tadpole::cuda {

/// Whether an input has a few narrow channels to each pixel, and the output a plane for each. Such elements are best
/// copied as they lie, and picked apart in shared memory.
bool isInterleaved(const loops::IndexSpace& space, int input);

struct MapTiles {
  /// Tiles get `elements`, or up to `mostElements` for two long sides. The space must outlive this.
  MapTiles(const loops::IndexSpace& space, std::int64_t elements, std::int64_t mostElements);

  /// Whether the tiles may have padding, which no View describes.
  static bool pads(const loops::IndexSpace& space);

  loops::Boxes boxes;
  TileStrides strides;
  /// Padding included.
  int size = 1;
};

struct OwnLayout {
  TileStrides strides;
  int size;
  View view;
};

/// Lays an input over only the axes along which it moves, in the order of the tile, or if it is interleaved with the
/// two fastest exchanged. Nothing if no View describes that.
std::optional<OwnLayout> ownLayoutOf(const loops::Axes& axes, const loops::Boxes& boxes, const TileStrides& tileStrides,
                                     int slot, bool interleaved);

}  // namespace tadpole::cuda
