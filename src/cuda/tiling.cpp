#include "cuda/tiling.hpp"

#include <bit>
#include <boost/container/static_vector.hpp>
#include <numeric>
#include <stdexcept>
#include <string>

namespace tadpole::cuda {
namespace {

using loops::Source;

/// An axis of one operand's tile.
struct Run {
  std::int64_t extent;
  std::int64_t stride;
  int tileStride;
  int cut;
  /// Its extent in an edge tile is this times the field `cut` of the Edges.
  std::int64_t scale;
};
using Runs = boost::container::static_vector<Run, kMaxTileRank>;

/// The largest power of two, up to `most`, at whose multiples all rows of the tile start.
int alignmentInTile(const Runs& runs, int most) {
  for (std::size_t k = 1; k < runs.size(); ++k) most |= runs[k].tileStride;
  return most & -most;
}

/// The most elements, up to a vector of them, that every pack can move in one aligned access.
int vectorElements(const TileOperand& operand, const Runs& runs, int gridRank) {
  if (operand.source.source != Source::Memory || runs[0].stride != 1 || runs[0].tileStride != 1) return 0;
  const int size = operand.source.size();
  std::int64_t offsets = (reinterpret_cast<std::intptr_t>(operand.source.data) | kVectorBytes) / size;
  for (int axis = 0; axis < gridRank; ++axis) offsets |= operand.gridStrides[axis];
  for (std::size_t k = 1; k < runs.size(); ++k) offsets |= runs[k].stride | runs[k].tileStride;
  const auto elements = static_cast<int>(offsets & -offsets);
  return elements * size >= 4 ? elements : 0;
}

/// Elements that are made one by one still share the search for their pack.
int packOfGenerated(const Runs& runs, int size) {
  if (runs[0].tileStride != 1) return 1;
  if (const int aligned = alignmentInTile(runs, kVectorBytes / size); aligned * size >= 4 && aligned > 1)
    return aligned;
  return static_cast<int>(ceilDiv(runs[0].extent, ceilDiv<std::int64_t>(runs[0].extent, kVectorBytes / size)));
}

/// Whether narrow elements that make no aligned words in memory still make whole vectors in the tile.
bool loadsShifted(const Runs& runs, int size) {
  const int elements = kVectorBytes / size;
  return runs[0].stride == 1 && runs[0].tileStride == 1 && runs[0].extent >= elements &&
         alignmentInTile(runs, elements) == elements;
}

/// Picks the stepping axis and the leap that give a thread the fewest instructions. Neighbouring threads take at least
/// `together` packs in the order of the runs, and a thread takes its steps in batches of `batch`.
void chooseSteps(const Runs& runs, int together, int batch, Walk& walk) {
  // Finding a pack costs about this many steps for each axis.
  constexpr int kFindCost = 6;
  int total = 1;
  for (const Run& run : runs) total *= static_cast<int>(run.extent);
  int least = INT32_MAX;
  int faster = 1;
  for (int axis = 0; axis < walk.rank; faster *= static_cast<int>(runs[axis++].extent)) {
    const auto extent = static_cast<int>(runs[axis].extent);
    const int others = total / extent;
    const int shortest = std::min(ceilDiv(together, faster), extent);
    const int rounds = ceilDiv(others * shortest, kThreads);
    int leap = rounds * kThreads / others;
    leap = leap >= extent ? extent : leap / shortest * shortest;
    const int cost = rounds * ((kFindCost * walk.rank) + roundUp(ceilDiv(extent, leap), batch));
    if (cost > least) continue;
    least = cost;
    walk.stepping = static_cast<std::uint8_t>(axis);
    walk.leap = leap;
    walk.starts = others * leap;
  }
}

/// In the order of the tile, with neighbours joined where memory has them as one too.
Runs mergeRuns(Runs unmerged) {
  std::ranges::sort(unmerged, {}, &Run::tileStride);
  Runs runs;
  for (const Run& run : unmerged) {
    Run* inner = runs.empty() ? nullptr : &runs.back();
    if (inner != nullptr && inner->cut == 0 && run.stride == inner->stride * inner->extent &&
        run.tileStride == inner->tileStride * inner->extent) {
      *inner = {inner->extent * run.extent, inner->stride, inner->tileStride, run.cut, inner->extent * run.scale};
    } else {
      runs.push_back(run);
    }
  }
  return runs;
}

/// Gives a walk that has its pack the axes and the steps.
void describeWalk(Runs& runs, int size, Tiling::Use use, Walk& walk) {
  const int pack = walk.pack;
  // From here on, the first run counts packs, and all scales count elements.
  for (std::size_t k = 1; k < runs.size(); ++k) runs[k].scale *= pack;
  const auto distance = [](const Run& run) { return run.stride == 0 ? INT64_MAX : std::abs(run.stride); };
  if (use != Tiling::Use::Index) {
    const Run packed = runs[0];
    if (pack == 1 || packed.stride != 0)
      std::ranges::sort(runs, {}, [&](const Run& run) { return std::pair(distance(run), run.tileStride); });
    Run& moved = *std::ranges::find(runs, packed.tileStride, &Run::tileStride);
    moved = {ceilDiv<std::int64_t>(packed.extent, pack), packed.stride * pack, packed.tileStride * pack, packed.cut,
             packed.scale};
  }
  walk.rank = static_cast<std::uint8_t>(runs.size());
  if (use == Tiling::Use::Index || runs.size() == 1) {
    walk.stepping = walk.rank - 1;
    walk.starts = walk.leap = std::min<int>(kThreads, runs.back().extent);
  } else {
    const int bytes = pack * size;
    chooseSteps(runs, bytes == kVectorBytes ? 8 : kWarp, use == Tiling::Use::Load && bytes < 4 ? kElementsInFlight : 1,
                walk);
  }
  walk.leapElements = Divisor::of(std::int64_t{walk.leap} * pack);
  for (int k = 0; k < walk.rank; ++k) {
    const Run& run = runs[k];
    const auto extent = static_cast<std::uint32_t>(k == walk.stepping && k + 1 < walk.rank ? walk.leap : run.extent);
    walk.axes[k] = {run.stride,
                    ceilDiv(std::uint32_t{1} << 31, extent),
                    static_cast<std::uint16_t>(extent),
                    static_cast<std::uint16_t>(run.tileStride),
                    static_cast<std::uint32_t>(run.scale),
                    static_cast<std::uint8_t>(run.cut)};
  }
}

}  // namespace

std::int64_t tileElements(std::int64_t total, std::int64_t budget, Gpu gpu) {
  constexpr std::int64_t kTilesPerMultiprocessor = 8;
  constexpr std::int64_t kMost = 16 << 10;
  const std::int64_t share = std::max(total / (kTilesPerMultiprocessor * gpu.multiprocessors), kPassElements);
  return std::min({share, budget, kMost});
}

std::int64_t stretchGroup(loops::Boxes& boxes, int first, int last, std::int64_t most, int mostAxes) {
  // Pieces start at whole vectors, and long ones are whole passes of a block's threads.
  std::int64_t alignment = most >= 2 * kPassElements ? kPassElements : kVectorBytes;
  if (most >= 4 * kPassElements) alignment *= 2;
  std::int64_t product = 1;
  for (int axis = last - 1; axis >= std::max(first, last - mostAxes); --axis) {
    const std::int64_t room = most / product;
    const std::int64_t multiple =
        product == 1 ? alignment : kVectorBytes / std::gcd<std::int64_t>(product, kVectorBytes);
    boxes.stretch(axis, room,
                  std::min<std::int64_t>(multiple, std::bit_floor<std::uint64_t>(std::max<std::int64_t>(room / 2, 1))));
    product *= boxes.extent(axis);
    if (!boxes.spans(axis)) break;
  }
  return product;
}

int checkedCount(std::int64_t count) {
  if (count > INT32_MAX)
    throw Error("the call has " + std::to_string(count) + " tiles, and a GPU takes at most 2^31 - 1");
  return static_cast<int>(count);
}

Tiling::Tiling(const loops::Axes& axes, const loops::Boxes& boxes, Order order) : axes_(&axes), boxes_(&boxes) {
  grid_.rank = 0;
  grid_.full = {1};
  for (int axis = axes.rank() - 1; axis >= 0; --axis) {
    cuts_[axis] = 0;
    if (!boxes.spans(axis)) gridAxes_[grid_.rank++] = static_cast<std::uint8_t>(axis);
  }
  if (order == Order::Neighbourly) {
    std::ranges::sort(std::span(gridAxes_, grid_.rank), std::greater{},
                      [&](int axis) { return std::pair(boxes.extent(axis) > 1, axis); });
  }
  int cuts = 0;
  for (int k = 0; k < grid_.rank; ++k) {
    const int axis = gridAxes_[k];
    const std::int64_t extent = boxes.extent(axis);
    const std::int64_t tiles = boxes.countAlong(axis);
    const auto shortfall = static_cast<std::uint64_t>((tiles * extent) - axes[axis].extent);
    if (extent > 1) {
      if (cuts == Edges::kMostCuts) throw std::logic_error("a tile is cut along too many axes");
      cuts_[axis] = static_cast<std::uint8_t>(++cuts);
      grid_.full.fields |= static_cast<std::uint64_t>(extent) << (16 * cuts);
    }
    grid_.axes[k] = {Divisor::of(checkedCount(tiles)), shortfall << (16 * cuts)};
  }
}

void Tiling::describe(const loops::Operand& operand, int slot, std::span<const int> tileStrides, Use use,
                      TileOperand& result) const {
  result.source = operand;
  result.mask = ~0;
  result.viewed = false;
  Walk& walk = result.walk;
  walk.shared = false;

  for (int k = 0; k < grid_.rank; ++k)
    result.gridStrides[k] = (*axes_)[gridAxes_[k]].strides[slot] * boxes_->extent(gridAxes_[k]);

  Runs unmerged;
  std::int64_t reach = 1;
  for (int axis = axes_->rank() - 1; axis >= 0; --axis) {
    const std::int64_t extent = boxes_->extent(axis);
    const std::int64_t stride = (*axes_)[axis].strides[slot];
    walk.shared |= stride == 0 && (*axes_)[axis].extent > 1;
    reach += std::max<std::int64_t>(stride * ((*axes_)[axis].extent - 1), 0);
    if (extent == 1 || tileStrides[axis] == 0) continue;
    unmerged.push_back({extent, stride, tileStrides[axis], cuts_[axis], cuts_[axis] != 0 ? 1 : extent});
  }
  result.end = operand.source == Source::Memory ? operand.data + (reach * operand.size()) : nullptr;
  Runs runs = mergeRuns(unmerged);
  if (runs.empty()) {
    const int copies = use == Use::Load ? kMaxPack : 1;
    runs.push_back({copies, 0, 1, 0, copies});
    result.mask = use == Use::Load ? 0 : ~0;
  }

  const int vector = vectorElements(result, runs, grid_.rank);
  const bool generated = operand.source != Source::Memory;
  walk.shifted = use == Use::Load && !generated && vector == 0 && loadsShifted(runs, operand.size());
  int pack = walk.shifted ? kVectorBytes / operand.size() : std::max(vector, 1);
  if (generated) pack = packOfGenerated(runs, operand.size());
  if (use == Use::Index) pack = 1;
  walk.pack = static_cast<std::uint8_t>(pack);
  walk.step = runs[0].stride;
  result.direct = runs.size() == 1 && vector * operand.size() == kVectorBytes && runs[0].extent % kMaxPack == 0;

  result.size = operand.size();
  const std::int64_t runBytes = runs[0].extent * operand.size();
  result.runBytes = result.direct && !walk.shared && runBytes % kVectorBytes == 0 ? static_cast<int>(runBytes) : 0;

  describeWalk(runs, operand.size(), use, walk);
}

}  // namespace tadpole::cuda
