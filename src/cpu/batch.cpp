#include "cpu/batch.hpp"

#include <numeric>
#include <utility>

#include "cpu/results.hpp"

namespace tadpole::cpu {
namespace {

using loops::Axis;
using loops::ReducePlan;
using enum ReducePlan::Role;

/// The elements of a panel that goes through scratch: it stays in the L1 cache.
constexpr std::int64_t kPanelElements = 2048;
/// A panel of wide columns has this many rows, each a stream for the prefetcher, between loads and stores of states.
constexpr std::int64_t kLeastRows = 8;
/// From the cache, it has as many as make one short sum.
constexpr std::int64_t kCachedRows = 16;
/// Rows of this size are worth taking from places far apart, one by one.
constexpr std::int64_t kStreamedRowBytes = 256;
constexpr std::int64_t kMostTads = 1024;
constexpr std::int64_t kScratchElements = 8 * kMostTads;

/// How many rows side by side make whole lines.
std::int64_t foldOf(std::int64_t columns, std::int64_t lanes) { return lanes / std::gcd(lanes, columns); }

/// Whether the TADs are better walked as a whole, through a TileReader, than run by run.
bool hasShortRuns(const ReducePlan& plan, std::int64_t lanes) {
  // One call of the kernel takes the same run of many TADs, or many runs of one.
  const bool manyRows = plan.kept.back().extent >= 4 || plan.kept.back().extent == 1;
  const std::int64_t shortest = manyRows ? std::min(3 * lanes, loops::kLongRun) : loops::kLongRun;
  return plan.tad.rank() > 1 && plan.tad.back().extent < shortest;
}

/// All pairs of short TADs: one operand's batch makes a single panel, which meets TAD after TAD of the other.
bool reusesPanel(const ReducePlan& plan, std::int64_t lanes) {
  const int last = plan.kept.rank() - 1;
  if (last < 1 || plan.tad.rank() > 1 || plan.operands[kY].source != loops::Source::Memory) return false;
  const auto staysWhileOtherMoves = [&](int role, int other) {
    return plan.kept[last - 1].strides[role] == 0 && plan.kept[last].strides[other] == 0;
  };
  return plan.kept[last].extent >= lanes && plan.tad.length() * lanes <= kPanelElements &&
         (staysWhileOtherMoves(kX, kY) || staysWhileOtherMoves(kY, kX));
}

}  // namespace

Layout BatchReducer::layoutFor(const ReducePlan& plan, const ReduceKernels& kernels) {
  const std::int64_t lanes = lanesOf(sizeOf(plan.step.type));
  const Axis& kept = plan.kept.back();
  const Axis& tad = plan.tad.back();
  const std::int64_t tads = plan.kept.length();
  if (reusesPanel(plan, lanes)) return Layout::AcrossTads;
  if (isColumnwise(plan)) {
    // A narrow matrix folds to fill the lanes, and a long one also to give each stream some length.
    const bool dense = kept.strides[kX] == 1 && tad.strides[kX] == kept.extent;
    const bool narrow = dense ? kept.extent < 4 * lanes : 2 * kept.extent < lanes;
    const std::int64_t fold = narrow ? foldOf(kept.extent, lanes) : 0;
    if (narrow && fold * kept.extent <= kMostTads && tad.extent >= (kept.extent < lanes ? 8 : 256) * fold)
      return Layout::Folded;
    if (2 * kept.extent >= lanes) return Layout::AcrossTads;
  } else if (tad.extent >= (1 + kernels.slots) * lanes) {
    return Layout::AlongTads;
  }
  // Short runs that lie together make a long row.
  const bool together = plan.tad.rank() > 1 && inputStride(plan.tad[plan.tad.rank() - 2]) < inputStride(kept);
  if (together && !isColumnwise(plan) && plan.tad.length(plan.tad.rank() - 2, plan.tad.rank()) >= 16 * lanes)
    return Layout::AlongTads;
  // Other short runs. Lanes go across the TADs if there are enough of them, and their elements are not spread far and
  // wide.
  const bool manyTads = 2 * kept.extent >= lanes || (2 * tads >= lanes && plan.tad.length() < 8 * lanes);
  return manyTads || plan.tad.length() < tads ? Layout::AcrossTads : Layout::AlongTads;
}

std::int64_t BatchReducer::mostTads(const ReducePlan& plan, Layout layout, bool streams) {
  const std::int64_t run = plan.kept.back().extent;
  const std::int64_t line = lanesOf(sizeOf(plan.step.type));
  if (layout == Layout::Folded) return run;
  if (layout == Layout::AlongTads) {
    // Runs that follow each other are read together. TADs that share their lines, or a y, need company.
    const bool apart = !isColumnwise(plan) && plan.operands[kY].source != loops::Source::Memory;
    const std::int64_t elements = leastElementsOfTask(streams);
    return std::min(run, std::clamp(elements / plan.tad.back().extent, apart ? kReadStreams : kBlock, kMostTads));
  }
  if (isColumnwise(plan))
    return 2 * run < line ? kMostTads : std::min(std::max(kLeastPartElements / plan.tad.length(), run), kMostTads);
  // Short rows are transposed a few at a time, so that each is read from memory in one go.
  const std::int64_t most =
      std::clamp(kPanelElements / plan.tad.back().extent & -std::max(line, kBlock), line, kMostTads);
  return run >= line ? std::min(run, most) : most;
}

BatchReducer::BatchReducer(const ReducePlan& plan, const Execution& execution, const ReduceKernels& kernels,
                           Layout layout, std::int64_t tads)
    : plan_(&plan),
      isa_(execution.isa),
      kernels_(&kernels),
      layout_(layout),
      size_(sizeOf(plan.step.type)),
      lanes_(lanesOf(size_)),
      streams_(execution.streams),
      lookahead_(execution.lookahead),
      readsY_(plan.operands[kY].source == loops::Source::Memory),
      reusesPanel_(layout == Layout::AcrossTads && reusesPanel(plan, lanes_)),
      raw_(workspace_.take<std::byte>(8 * kScratchElements)) {
  for (const int role : {kX, kY}) {
    converters_[role] = reads(role) ? isa_->converter(plan.operands[role].type, plan.step.type) : nullptr;
    tiles_[role] = workspace_.take(8 * kScratchElements);
    columnOffsets_[role] = workspace_.take<std::int64_t>(tads);
  }
  states_ = takeStates(kernels, tads + (2 * kLineBytes), workspace_);
  if (layout == Layout::Folded) spare_ = takeStates(kernels, kMostTads + (2 * kLineBytes), workspace_);
}

BatchReducer::Fetched BatchReducer::fetch(const Batch& batch, int role, std::int64_t offset, Grid grid,
                                          const std::int64_t* columnOffsets, bool packed) {
  const int size = batch.operands[role].size();
  const std::byte* from = batch.operands[role].data + (offset * size);
  if (grid.rowStride == 0 && !packed) grid.rows = 1;
  const bool adjacent = columnOffsets == nullptr && grid.columnStride == 1;
  const bool oneRun =
      adjacent && (grid.rows == 1 || grid.rowStride == grid.columns) && (packed || grid.columns >= lanes_);
  const Converter convert = converters_[role];
  if (convert == nullptr && (packed ? oneRun : adjacent && grid.columns >= lanes_)) return {from, grid.rowStride};

  const std::int64_t pitch = packed ? grid.columns : std::max(grid.columns, lanes_);
  const Fetched fetched{tiles_[role], grid.rows == 1 && !packed ? 0 : pitch};
  if (const Held wanted{from, grid.rows, grid.columns}; reusesPanel_ && std::exchange(held_[role], wanted) == wanted)
    return fetched;
  const Grid runs = oneRun ? Grid{1, grid.rows * grid.columns, 0, 1} : grid;
  if (convert != nullptr && adjacent && runs.columns >= kBlock && runs.columns >= lanes_) {
    convertRows(convert, from, size, runs, tiles_[role], size_, pitch);
    return fetched;
  }
  std::byte* raw = convert != nullptr ? raw_ : tiles_[role];
  const Movers& movers = isa_->movers(size);
  columnOffsets != nullptr ? movers.gatherColumns(from, grid, columnOffsets, raw, pitch)
                           : movers.gather(from, grid, raw, pitch);
  if (convert != nullptr) convert(raw, tiles_[role], blocksOf(grid.rows * pitch));
  return fetched;
}

const void* BatchReducer::lanePositions(std::int64_t first, std::int64_t step, std::int64_t width, std::int64_t count) {
  const auto positions = loops::Operand::generated(loops::Source::Position, plan_->indexType(), first);
  isa_->generate(positions, {}, width == 1 ? Grid{1, count, 0, step} : Grid{count / width, width, step, 0}, tiles_[kY],
                 width);
  return tiles_[kY];
}

/// Calls visit(offsets) with the offsets of x and y at the start of each run along the last TAD axis.
template <class Visit>
void BatchReducer::forEachRun(const Batch& batch, Visit visit) const {
  std::int64_t offsets[2] = {};
  if (batch.tad.rank() == 1) return visit(offsets);
  Cursor outer[2];
  for (const int role : {kX, kY}) outer[role].reset(batch.tad, batch.tad.rank() - 1, role, 0);
  for (std::int64_t runs = batch.tad.length() / batch.tad.back().extent; runs > 0; --runs) {
    for (const int role : {kX, kY}) {
      offsets[role] = outer[role].offset();
      outer[role].advance(1);
    }
    visit(offsets);
  }
}

void BatchReducer::lookAhead(Panel& panel, const Batch& batch, std::int64_t offset, std::int64_t elements) const {
  const loops::Operand& x = batch.operands[kX];
  const std::int64_t lines = std::max<std::int64_t>((panel.tads * panel.length) >> __builtin_ctzll(lanes_), 1);
  panel.ahead = x.data + (offset * x.size());
  panel.aheadStep = std::clamp<std::int64_t>(ceilDiv(elements * x.size(), lines), 0, kLineBytes);
}

void BatchReducer::accumulate(Panel& panel, States states) {
  if (lookahead_ != nullptr && lookahead_->next < lookahead_->end) {
    panel.ahead = lookahead_->next - kLineBytes;
    panel.aheadStep = kLineBytes;
    lookahead_->next += panel.tads * panel.length * size_;
  }
  (layout_ == Layout::AlongTads ? kernels_->rows : kernels_->columns)(panel, states, plan_->step.constants);
}

Panel BatchReducer::fetchRows(const Batch& batch, const std::int64_t* offsets, std::int64_t tads, std::int64_t length) {
  const Axis& run = batch.tad.back();
  Panel panel{
      {}, {nullptr, 0, plan_->selects() ? run.strides[kY] : 0}, tads, length, batch.operands[kY].origin + offsets[kY]};
  for (const int role : {kX, kY}) {
    if (!reads(role)) continue;
    // A y that is the same all along a TAD needs spelling out for one line only.
    const std::int64_t step = run.strides[role];
    const bool uniform = role == kY && step == 0;
    const Fetched fetched =
        fetch(batch, role, offsets[role], {tads, uniform ? lanes_ : length, batch.kept.back().strides[role], step});
    (role == kX ? panel.x : panel.y) = {fetched.data, fetched.pitch, uniform ? 0 : 1};
  }
  if (!readsY_) panel.y.data = panel.x.data;
  if (plan_->selects()) panel.y.tadStep = batch.kept.back().strides[kY];
  return panel;
}

void BatchReducer::accumulateRows(const Batch& batch, const std::int64_t* offsets, int stateStep) {
  const Axis& kept = batch.kept.back();
  const Axis& run = batch.tad.back();
  const auto isInPlace = [&](int role) {
    return converters_[role] == nullptr && run.strides[role] == 1 && run.extent >= lanes_;
  };
  const bool uniformY = !readsY_ || run.strides[kY] == 0;
  if (isInPlace(kX) && (uniformY || isInPlace(kY))) {
    const bool streamsY = !uniformY && (kept.extent == 1 || kept.strides[kY] != 0);
    const std::int64_t band = readsY_ && uniformY ? kScratchElements >> __builtin_ctzll(lanes_) : kept.extent;
    for (std::int64_t tad = 0; tad < kept.extent; tad += band) {
      const std::int64_t corner[2] = {offsets[kX] + (tad * kept.strides[kX]), offsets[kY] + (tad * kept.strides[kY])};
      Panel panel = fetchRows(batch, corner, std::min(band, kept.extent - tad), run.extent);
      if (streams_) panel.streams = streamsY ? kReadStreams / 2 : kReadStreams;
      panel.stateStep = stateStep;
      accumulate(panel, states_.from(tad * stateStep));
    }
    return;
  }
  // Scratch takes a band of short runs, or a piece of a long one. Neighbours that share cache lines take turns within
  // each piece; otherwise each is read from end to end.
  const std::int64_t band = std::max<std::int64_t>(kPanelElements / std::max(run.extent, lanes_), 1);
  const std::int64_t bands = ceilDiv(kept.extent, band);
  const std::int64_t pieces = ceilDiv(run.extent, kPanelElements);
  const bool takeTurns = isColumnwise(*plan_);
  for (std::int64_t unit = 0; unit < bands * pieces; ++unit) {
    const std::int64_t tad = (takeTurns ? unit % bands : unit / pieces) * band;
    const std::int64_t start = (takeTurns ? unit / bands : unit % pieces) * kPanelElements;
    const std::int64_t length = std::min(kPanelElements, run.extent - start);
    std::int64_t corner[2];
    for (const int role : {kX, kY})
      corner[role] = offsets[role] + (tad * kept.strides[role]) + (start * run.strides[role]);
    Panel panel = fetchRows(batch, corner, std::min(band, kept.extent - tad), length);
    const std::int64_t span =
        (kept.strides[kX] == length * run.strides[kX] ? panel.tads : 1) * length * run.strides[kX];
    lookAhead(panel, batch, corner[kX] + span, span);
    panel.stateStep = stateStep;
    accumulate(panel, states_.from(tad * stateStep));
  }
}

void BatchReducer::accumulateGathered(const Batch& batch) {
  const Axis& kept = batch.kept.back();
  const std::int64_t total = batch.tad.length();
  Workspace workspace;
  TileReader readers[2];
  for (const int role : {kX, kY}) {
    if (reads(role)) readers[role].open(*isa_, batch.operands[role], plan_->step.type, kPanelElements, workspace);
  }
  // TADs take turns over a stretch that stays in the cache, since they may share its lines.
  constexpr std::int64_t kStretch = 4 * kPanelElements;
  for (std::int64_t first = 0; first < total; first += kStretch) {
    const std::int64_t end = std::min(total, first + kStretch);
    for (std::int64_t tad = 0; tad < kept.extent; ++tad) {
      for (const int role : {kX, kY}) {
        loops::Operand operand = batch.operands[role];
        operand.shift(tad * kept.strides[role]);
        if (reads(role)) readers[role].seek(operand, batch.tad, role, first, end - first);
      }
      for (std::int64_t start = first, length = 0; start < end; start += length) {
        // A reader vouches for whole blocks, which may be less than a line: a short end goes through our own scratch.
        length = std::min(kPanelElements, end - start);
        Panel panel{{}, {}, 1, length, batch.operands[kY].origin + start};
        for (const int role : {kX, kY}) {
          const void* data = reads(role) ? readers[role].read(length) : panel.x.data;
          if (length < lanes_) data = std::memmove(tiles_[role], data, length * size_);
          (role == kX ? panel.x : panel.y) = {data, 0, 1};
        }
        accumulate(panel, states_.from(tad));
      }
    }
  }
}

void BatchReducer::reduceAlongTads(const Batch& batch) {
  kernels_->start(states_, batch.kept.back().extent);
  if (hasShortRuns(*plan_, lanes_)) return accumulateGathered(batch);
  if (batch.kept.back().extent > 1 || batch.tad.rank() == 1)
    return forEachRun(batch, [&](const std::int64_t* offsets) { accumulateRows(batch, offsets, 1); });
  // One call of the kernel takes many runs of the one TAD.
  Batch runs = batch;
  const int last = batch.tad.rank() - 1;
  runs.kept.back() = std::exchange(runs.tad[last - 1], batch.tad[last]);
  runs.tad.truncate(last);
  forEachRun(runs, [&](const std::int64_t* offsets) { accumulateRows(runs, offsets, 0); });
}

/// Calls visit(first, count, apart) for the panels of a matrix, each with `count` rows that are `apart` rows apart.
template <class Visit>
void BatchReducer::forEachBand(std::int64_t rows, std::int64_t columns, bool inPlace, bool maySpread,
                               Visit visit) const {
  const std::int64_t rowsAtOnce = readsY_ && plan_->tad.back().strides[kY] != 0 ? kLeastRows / 2 : kLeastRows;
  std::int64_t row = 0;
  if (streams_ && maySpread && columns * size_ >= kStreamedRowBytes && rows * columns >= kLeastPartElements / 2) {
    // An odd distance, since streams that are a power of two apart share their cache sets.
    const std::int64_t apart = (rows / rowsAtOnce) - (((rows / rowsAtOnce) + 1) % 2);
    for (std::int64_t first = 0; first < apart; ++first) visit(first, rowsAtOnce, apart);
    row = apart * rowsAtOnce;
  }
  const std::int64_t fitting = kPanelElements / std::max(columns, lanes_);
  const std::int64_t most = inPlace && !streams_ ? roundUp(fitting, kCachedRows) : std::max(fitting, kLeastRows);
  for (; row < rows; row += most) visit(row, std::min(most, rows - row), 1);
}

bool BatchReducer::areInPlace(const Batch& batch) const {
  const Axis& columns = batch.kept.back();
  const auto isAdjacent = [&](int role) {
    return !reads(role) || (converters_[role] == nullptr && columns.strides[role] == 1);
  };
  return columns.extent >= lanes_ && isAdjacent(kX) && isAdjacent(kY);
}

/// With more columns than the last kept axis has, they are those of columnOffsets_.
void BatchReducer::accumulateColumns(const Batch& batch, const std::int64_t* offsets, std::int64_t firstRow,
                                     std::int64_t columns, States states) {
  const Axis& kept = batch.kept.back();
  const Axis& run = batch.tad.back();
  const bool listed = columns != kept.extent;
  const bool inPlace = !listed && areInPlace(batch);
  forEachBand(run.extent - firstRow, columns, inPlace, !listed,
              [&](std::int64_t first, std::int64_t rows, std::int64_t apart) {
                const std::int64_t row = firstRow + first;
                Panel panel{{}, {}, columns, rows};
                for (const int role : {kX, kY}) {
                  PanelOperand& operand = role == kX ? panel.x : panel.y;
                  const std::int64_t offset = offsets[role] + (row * run.strides[role]);
                  const std::int64_t step = apart * run.strides[role];
                  if (reads(role)) {
                    // What is the same for every TAD needs spelling out for one line only.
                    const bool shared = listed ? batch.kept.footprint(role) == 1 : kept.strides[role] == 0;
                    const Grid grid{rows, shared ? lanes_ : columns, step, shared ? 0 : kept.strides[role]};
                    const Fetched fetched =
                        fetch(batch, role, offset, grid, listed && !shared ? columnOffsets_[role] : nullptr);
                    operand = {fetched.data, shared ? 0 : 1, fetched.pitch};
                  } else if (plan_->selects()) {
                    operand = {lanePositions(batch.operands[kY].origin + offset, 0, 1, lanes_), 0, step};
                  } else {
                    operand = panel.x;
                  }
                }
                // What follows a panel that is one run of memory is most likely the next panel.
                const std::int64_t span = rows * columns;
                const bool isRun =
                    !listed && ((rows - 1) * apart * run.strides[kX]) + ((columns - 1) * kept.strides[kX]) == span - 1;
                if (isRun && (streams_ || !inPlace))
                  lookAhead(panel, batch, offsets[kX] + (row * run.strides[kX]) + span, span);
                accumulate(panel, states);
              });
}

bool BatchReducer::areDense(const Batch& batch) const {
  const Axis& columns = batch.kept.back();
  const auto isDense = [&](int role) {
    const std::int64_t step = batch.tad.back().strides[role];
    return !reads(role) || step == 0 || (columns.strides[role] == 1 && step == columns.extent);
  };
  return isDense(kX) && isDense(kY);
}

/// Gives the number of rows taken in: all but fewer than make one fold.
std::int64_t BatchReducer::accumulateFolded(const Batch& batch, const std::int64_t* offsets, std::int64_t fold) {
  const Axis& kept = batch.kept.back();
  const Axis& run = batch.tad.back();
  const std::int64_t width = fold * kept.extent;
  const std::int64_t folds = run.extent / fold;
  const bool dense = areDense(batch);
  forEachBand(folds, width, false, dense, [&](std::int64_t first, std::int64_t count, std::int64_t apart) {
    Panel panel{{}, {}, width, count};
    for (const int role : {kX, kY}) {
      PanelOperand& operand = role == kX ? panel.x : panel.y;
      const std::int64_t step = run.strides[role];
      const std::int64_t offset = offsets[role] + (first * fold * step);
      if (reads(role)) {
        const Fetched fetched =
            dense && step != 0
                ? fetch(batch, role, offset, {count, width, apart * width, 1})
                : fetch(batch, role, offset, {step == 0 ? fold : count * fold, kept.extent, step, kept.strides[role]},
                        nullptr, true);
        operand = {fetched.data, 1, step == 0 ? 0 : dense ? fetched.pitch : width};
      } else if (plan_->selects()) {
        operand = {lanePositions(batch.operands[kY].origin + offset, step, kept.extent, width), 1, apart * fold * step};
      } else {
        operand = panel.x;
      }
    }
    const std::int64_t span = count * fold * run.strides[kX];
    if (apart == 1) lookAhead(panel, batch, offsets[kX] + (first * fold * run.strides[kX]) + span, span);
    accumulate(panel, spare_);
  });
  return folds * fold;
}

void BatchReducer::reduceFolded(const Batch& batch) {
  const std::int64_t columns = batch.kept.length();
  std::int64_t fold = foldOf(columns, lanes_);
  if (streams_ && areDense(batch) && batch.tad.back().extent * columns >= kLeastPartElements)
    fold *= ceilDiv(kStreamPieceBytes / 2, fold * columns * size_);
  kernels_->start(states_, columns + lanes_);
  kernels_->start(spare_, fold * columns);
  forEachRun(batch, [&](const std::int64_t* offsets) {
    accumulateColumns(batch, offsets, accumulateFolded(batch, offsets, fold), columns, states_);
  });
  kernels_->merge(states_, spare_, columns, fold, columns);
}

void BatchReducer::reduceAcrossTads(const Batch& batch) {
  // Runs of columns that fill half a line go one by one, and shorter ones all at once from a list.
  const std::int64_t tads = batch.kept.length();
  const std::int64_t run = batch.kept.back().extent;
  const std::int64_t columns = 2 * run >= lanes_ && isColumnwise(*plan_) ? run : tads;
  Cursor corners[2];
  for (const int role : {kX, kY}) {
    if (tads == run || !reads(role)) continue;
    corners[role].reset(batch.kept, batch.kept.rank() - (columns == run ? 1 : 0), role, 0);
    if (columns != run) corners[role].listOffsets(tads, columnOffsets_[role]);
  }
  for (std::int64_t tad = 0; tad < tads; tad += columns) {
    if (tad == 0 || columns < lanes_) kernels_->start(states_.from(tad), std::max(columns < lanes_ ? 0 : tads, lanes_));
    std::int64_t corner[2] = {};
    for (const int role : {kX, kY}) {
      if (tad == 0 || !reads(role)) continue;
      corners[role].advance(1);
      corner[role] = corners[role].offset();
    }
    forEachRun(batch, [&](const std::int64_t* offsets) {
      const std::int64_t moved[2] = {corner[kX] + offsets[kX], corner[kY] + offsets[kY]};
      accumulateColumns(batch, moved, 0, columns, states_.from(tad));
    });
  }
}

States BatchReducer::reduce(const Batch& batch) {
  if (layout_ == Layout::AlongTads) {
    reduceAlongTads(batch);
  } else {
    layout_ == Layout::Folded ? reduceFolded(batch) : reduceAcrossTads(batch);
  }
  return states_;
}

}  // namespace tadpole::cpu
