#include "cuda/map_tiles.hpp"

#include <bit>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <utility>

#include "helpers/tad.hpp"

namespace tadpole::cuda {
namespace {

using loops::Axes;
using loops::Boxes;
using loops::IndexSpace;

constexpr std::int64_t kSquareElements = 64 * 64;
constexpr std::int64_t kMostChannels = 8;

/// Whether walking the axes in order would leave an input's memory before it has read a cache line.
bool jumps(const IndexSpace& space, int input) {
  constexpr std::int64_t kLineBytes = 128;
  if (space.operands[input].source != loops::Source::Memory) return false;
  const Axes& axes = space.axes;
  std::int64_t bytes = space.operands[input].size();
  for (int axis = axes.rank() - 1; axis > 0 && bytes < kLineBytes; bytes *= axes[axis--].extent) {
    if (axes[axis].strides[input] != 0 && fastestAxis(axes, input, axis + 1) != axis) return true;
  }
  return false;
}

/// The first transposed input, preferring one that is not interleaved, or -1.
int transposedInput(const IndexSpace& space) {
  int found = -1;
  for (int input = 0; input < space.inputs; ++input) {
    if (!jumps(space, input)) continue;
    if (!isInterleaved(space, input)) return input;
    if (found < 0) found = input;
  }
  return found;
}

/// Makes the tile long along a transposed input's memory, and gives the rest to the output's. Returns the axes along
/// which a warp walks down that input.
AxisSet stretchBothWays(const Axes& axes, int input, std::int64_t elements, Boxes& boxes) {
  const auto side = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(std::sqrt(elements))));
  Axes rest = axes;
  AxisSet walked = 0;
  int rank = 0;
  while (rank < kMaxTileRank / 2 && 2 * boxes.size() <= side) {
    const int axis = fastestAxis(rest, input);
    if (axis < 0) break;
    if (boxes.size() < kWarp) walked |= AxisSet{1} << axis;
    boxes.stretch(axis, side / boxes.size(), kVectorBytes);
    rest[axis].strides[input] = 0;
    ++rank;
    if (!boxes.spans(axis)) break;
  }
  for (int axis = axes.rank() - 1; axis >= 0; --axis) {
    if (boxes.extent(axis) == 1 && ++rank > kMaxTileRank) break;
    const std::int64_t most = elements / boxes.size() * boxes.extent(axis);
    if (most >= 2 * boxes.extent(axis)) boxes.stretch(axis, most, axis == axes.rank() - 1 ? kWarp : kMaxPack);
    if (!boxes.spans(axis)) break;
  }
  return walked;
}

}  // namespace

bool isInterleaved(const IndexSpace& space, int input) {
  const Axes& axes = space.axes;
  if (axes.rank() < 2 || space.operands[input].source != loops::Source::Memory || space.operands[input].size() >= 4)
    return false;
  const loops::Axis& channels = axes[axes.rank() - 2];
  return channels.strides[input] == 1 && channels.extent <= kMostChannels && continues(axes.back(), channels, input);
}

bool MapTiles::pads(const IndexSpace& space) {
  const int transposed = transposedInput(space);
  return transposed >= 0 && !isInterleaved(space, transposed);
}

MapTiles::MapTiles(const IndexSpace& space, std::int64_t elements, std::int64_t mostElements) : boxes(space.axes) {
  const Axes& axes = space.axes;
  const int transposed = transposedInput(space);
  AxisSet padded = 0;
  if (transposed >= 0) {
    const AxisSet walked =
        stretchBothWays(axes, transposed, std::max(elements, std::min(kSquareElements, mostElements)), boxes);
    if (!isInterleaved(space, transposed)) padded = walked;
  } else {
    stretchGroup(boxes, 0, axes.rank(), elements, kMaxTileRank);
  }
  for (int axis = axes.rank() - 1; axis >= 0; --axis) {
    // Threads that walk down a transposed input would otherwise meet in few banks of shared memory.
    if (contains(padded, axis) && size >= kWarp && size % (2 * kMaxPack) == 0) size += kMaxPack;
    strides[axis] = size;
    size *= static_cast<int>(boxes.extent(axis));
  }
}

std::optional<OwnLayout> ownLayoutOf(const Axes& axes, const Boxes& boxes, const TileStrides& tileStrides, int slot,
                                     bool interleaved) {
  boost::container::static_vector<int, kMaxRank> order;
  for (int axis = 0; axis < axes.rank(); ++axis) {
    if (boxes.extent(axis) > 1) order.push_back(axis);
  }
  std::ranges::sort(order, {}, [&](int axis) { return tileStrides[axis]; });
  auto ownOrder = order;
  if (interleaved && order.size() >= 2) std::swap(ownOrder[0], ownOrder[1]);
  OwnLayout own{.strides = {}, .size = 1, .view = {}};
  for (const int axis : ownOrder) {
    if (axes[axis].strides[slot] != 0) own.strides[axis] = std::exchange(own.size, own.size * boxes.extent(axis));
  }

  // An element's place in the tile has up to three digits, along each of which the input moves by one step.
  std::array<int, 3> extents{1, 1, 1};
  std::array<int, 3> steps{};
  int digit = -1;
  for (const int axis : order) {
    if (digit < 0 || own.strides[axis] != steps[digit] * extents[digit]) {
      if (++digit == std::ssize(steps)) return std::nullopt;
      steps[digit] = own.strides[axis];
    }
    extents[digit] *= static_cast<int>(boxes.extent(axis));
  }
  View::Packs packs = steps[0] == 0 ? View::kSame : steps[0] == 1 ? View::kAdjacent : View::kEvenlySpaced;
  if (extents[0] % kMaxPack != 0 && own.size > 1) packs = View::kScattered;
  own.view = {Divisor::of(extents[0]),
              Divisor::of(extents[1]),
              {steps[0], steps[1] - (extents[0] * steps[0]), steps[2] - (extents[1] * steps[1])},
              static_cast<int>(boxes.size()) - 1,
              packs};
  return own;
}

}  // namespace tadpole::cuda
