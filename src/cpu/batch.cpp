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
/// From the cache, the number of streams is no concern.
constexpr std::int64_t kCachedRows = 32;
constexpr std::int64_t kMostColumns = 1024;
constexpr std::int64_t kScratchElements = 8 * kMostColumns;
constexpr std::int64_t kMostRowTads = 64;

/// How many rows side by side make whole groups of lanes.
std::int64_t foldOf(std::int64_t columns, std::int64_t lanes) { return lanes / std::gcd(lanes, columns); }

/// Whether the TADs are better walked as a whole, through a TileReader, than run by run.
bool hasShortRuns(const ReducePlan& plan, std::int64_t lanes) {
  // One call of the kernel takes the same run of many TADs.
  const std::int64_t shortest = plan.kept.back().extent >= 4 ? std::min(2 * lanes, loops::kLongRun) : loops::kLongRun;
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

Lanes BatchReducer::lanesFor(const ReducePlan& plan) {
  const std::int64_t lanes = lanesOf(sizeOf(plan.step.type));
  const Axis& kept = plan.kept.back();
  const Axis& tad = plan.tad.back();
  const std::int64_t tads = plan.kept.length();
  if (reusesPanel(plan, lanes)) return Lanes::AcrossTads;
  if (isColumnwise(plan)) {
    const bool ragged = kept.extent < 2 * lanes && kept.extent % lanes != 0;
    const bool dense = kept.strides[kX] == 1 && tad.strides[kX] == kept.extent;
    if (ragged && (dense || 2 * kept.extent < lanes) && tad.extent >= 16 * foldOf(kept.extent, lanes))
      return Lanes::Folded;
    if (2 * kept.extent >= lanes) return Lanes::AcrossTads;
  } else if (tad.extent >= 3 * lanes) {
    return Lanes::AlongTads;
  }
  // Short runs. Lanes go across the TADs if there are enough of them, and their elements are not spread far and wide.
  const bool manyTads = 2 * kept.extent >= lanes || (2 * tads >= lanes && plan.tad.length() < 8 * lanes);
  return manyTads || plan.tad.length() < tads ? Lanes::AcrossTads : Lanes::AlongTads;
}

std::int64_t BatchReducer::mostTads(const ReducePlan& plan, Lanes lanes) {
  const std::int64_t run = plan.kept.back().extent;
  const std::int64_t line = lanesOf(sizeOf(plan.step.type));
  if (lanes == Lanes::Folded) return run;
  if (lanes == Lanes::AlongTads) return std::min(run, kMostRowTads);
  // Short rows are transposed a few at a time, so that each is read from memory in one go.
  const std::int64_t most =
      isColumnwise(plan)
          ? kMostColumns
          : std::clamp(kPanelElements / plan.tad.back().extent & -std::max(line, kBlock), line, kMostColumns);
  return run >= line ? std::min(run, most) : most;
}

BatchReducer::BatchReducer(const ReducePlan& plan, const Execution& execution, const ReduceKernels& kernels,
                           Lanes lanes, std::int64_t tads)
    : plan_(&plan),
      isa_(execution.isa),
      kernels_(&kernels),
      layout_(lanes),
      size_(sizeOf(plan.step.type)),
      lanes_(lanesOf(size_)),
      streams_(execution.streams),
      lookahead_(execution.lookahead),
      readsY_(plan.operands[kY].source == loops::Source::Memory),
      reusesPanel_(lanes == Lanes::AcrossTads && reusesPanel(plan, lanes_)),
      raw_(workspace_.take<std::byte>(8 * kScratchElements)) {
  for (const int role : {kX, kY}) {
    converters_[role] = reads(role) ? isa_->converter(plan.operands[role].type, plan.step.type) : nullptr;
    tiles_[role] = workspace_.take(8 * kScratchElements);
    columnOffsets_[role] = workspace_.take<std::int64_t>(tads);
  }
  const std::int64_t padded = roundUp(tads, kStateGroup);
  const std::int64_t count = (lanes == Lanes::AcrossTads ? padded : padded * lanes_) + (2 * lanes_);
  states_ = takeStates(kernels, count, workspace_);
  spare_ = takeStates(kernels, count, workspace_);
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

namespace {

/// Lays lanes along `length` adjacent elements. The tail is their last line, less the lanes that the rows have had.
Panel panelAlong(std::int64_t tads, std::int64_t length, std::int64_t lanes) {
  const auto rest = static_cast<int>(length & (lanes - 1));
  const std::int64_t rows = length >> __builtin_ctzll(lanes);
  const PanelOperand operand{nullptr, 0, lanes, rows == 0 ? 0 : length - lanes};
  const int tailEnd = rows == 0 ? rest : static_cast<int>(lanes);
  return {operand, operand, tads, rows, tailEnd - rest, tailEnd};
}

void makePositional(PanelOperand& y, const void* lanePositions, std::int64_t step) {
  y = {lanePositions, 0, y.rowStep * step, y.tailOffset * step};
}

}  // namespace

Panel BatchReducer::fetchRuns(const Batch& batch, const std::int64_t* offsets, std::int64_t tads, std::int64_t length) {
  const Axis& run = batch.tad.back();
  Panel panel = panelAlong(tads, length, lanes_);
  for (const int role : {kX, kY}) {
    PanelOperand& operand = role == kX ? panel.x : panel.y;
    const std::int64_t step = run.strides[role];
    if (reads(role)) {
      // What is the same all along a TAD needs spelling out for one row only.
      const Fetched fetched =
          fetch(batch, role, offsets[role], {tads, step == 0 ? lanes_ : length, batch.kept.back().strides[role], step});
      if (step == 0) operand = {};
      operand.data = fetched.data;
      operand.groupStep = fetched.pitch;
    } else if (plan_->selects()) {
      makePositional(operand, lanePositions(batch.operands[kY].origin + offsets[kY], step, 1, lanes_), step);
    } else {
      operand = panel.x;
    }
  }
  return panel;
}

void BatchReducer::accumulateRuns(const Batch& batch, const std::int64_t* offsets) {
  const Axis& kept = batch.kept.back();
  const Axis& run = batch.tad.back();
  const auto needsScratch = [&](int role) {
    return reads(role) && run.strides[role] != 0 &&
           (converters_[role] != nullptr || run.strides[role] != 1 || run.extent < lanes_);
  };
  if (!needsScratch(kX) && !needsScratch(kY)) {
    return accumulateFromMemory(fetchRuns(batch, offsets, kept.extent, run.extent),
                                batch.operands[kY].origin + offsets[kY]);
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
    Panel panel = fetchRuns(batch, corner, std::min(band, kept.extent - tad), length);
    const std::int64_t span =
        (kept.strides[kX] == length * run.strides[kX] ? panel.groups : 1) * length * run.strides[kX];
    lookAhead(panel, batch, corner[kX] + span, span);
    accumulate(panel, states_.from(tad * lanes_));
  }
}

void BatchReducer::accumulate(Panel panel, States states) {
  if (lookahead_ != nullptr && lookahead_->next < lookahead_->end) {
    panel.ahead = lookahead_->next - kLineBytes;
    panel.aheadStep = kLineBytes;
    lookahead_->next += panel.groups * panel.rows * kLineBytes;
  }
  kernels_->accumulate(panel, states, plan_->step.constants);
}

void BatchReducer::accumulateFromMemory(Panel panel, std::int64_t firstPosition) {
  if (!streams_) return accumulate(panel, states_);
  panel.streams = readsY_ && panel.y.rowStep != 0 && (panel.groups == 1 || panel.y.groupStep != 0) ? kReadStreams / 2
                                                                                                   : kReadStreams;
  const std::int64_t part = panel.rows / panel.streams;
  if (panel.groups >= panel.streams || part < 4 * kStreamPieceBytes / kLineBytes) return accumulate(panel, states_);

  // Too few TADs to be the streams: the parts of each are, and what is left over follows.
  const auto moved = [this](const void* data, std::int64_t elements) {
    return static_cast<const std::byte*>(data) + (elements * size_);
  };
  for (std::int64_t tad = 0; tad < panel.groups; ++tad) {
    Panel parts{panel.x, panel.y, panel.streams, part, 0, 0, panel.streams, true};
    for (PanelOperand* operand : {&parts.x, &parts.y}) {
      if (operand == &parts.y && plan_->selects()) continue;
      *operand = {moved(operand->data, tad * operand->groupStep), part * operand->rowStep, operand->rowStep, 0};
    }
    accumulate(parts, states_.from(tad * lanes_));
  }
  const std::int64_t done = part * panel.streams;
  panel.rows -= done;
  for (PanelOperand* operand : {&panel.x, &panel.y}) {
    if (operand == &panel.y && plan_->selects()) continue;
    operand->data = moved(operand->data, done * operand->rowStep);
    operand->tailOffset -= done * operand->rowStep;
  }
  if (plan_->selects()) {
    const std::int64_t step = panel.y.rowStep / lanes_;
    panel.y.data = lanePositions(firstPosition + (done * panel.y.rowStep), step, 1, lanes_);
    panel.y.tailOffset -= done * panel.y.rowStep;
  }
  accumulate(panel, states_);
}

void BatchReducer::lookAhead(Panel& panel, const Batch& batch, std::int64_t offset, std::int64_t elements) {
  const loops::Operand& x = batch.operands[kX];
  const std::int64_t steps = std::max<std::int64_t>(panel.groups * panel.rows, 1);
  panel.ahead = x.data + (offset * x.size());
  panel.aheadStep = std::clamp<std::int64_t>(ceilDiv(elements * x.size(), steps), 0, kLineBytes);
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
        Panel panel = panelAlong(1, length, lanes_);
        for (const int role : {kX, kY}) {
          const void* data = reads(role) ? readers[role].read(length) : panel.x.data;
          if (length < lanes_) data = std::memmove(tiles_[role], data, length * size_);
          (role == kX ? panel.x : panel.y).data = data;
        }
        if (plan_->selects())
          makePositional(panel.y, lanePositions(batch.operands[kY].origin + start, 1, 1, lanes_), 1);
        accumulate(panel, states_.from(tad * lanes_));
      }
    }
  }
}

States BatchReducer::reduceAlongTads(const Batch& batch) {
  const std::int64_t tads = batch.kept.back().extent;
  kernels_->start(states_, tads * lanes_);
  if (hasShortRuns(*plan_, lanes_)) {
    accumulateGathered(batch);
  } else {
    forEachRun(batch, [&](const std::int64_t* offsets) { accumulateRuns(batch, offsets); });
  }
  // Transposed, the lanes of all TADs merge side by side.
  const std::int64_t pitch = roundUp(tads, kStateGroup);
  for (int slot = 0; slot < kernels_->slots; ++slot) {
    isa_->movers(kernels_->slotSize).gather(states_.plane(slot), {lanes_, tads, 1, lanes_}, spare_.plane(slot), pitch);
  }
  kernels_->merge(spare_, spare_.from(pitch), tads, lanes_ - 1, pitch);
  return spare_;
}

/// Ragged columns get one more group, which overlaps the one before but has states of its own.
void BatchReducer::accumulateRagged(Panel panel, std::int64_t columns, States states) {
  const States last = states.from(panel.groups * lanes_);
  for (PanelOperand* operand : {&panel.x, &panel.y}) {
    if (operand->groupStep != 0)
      operand->data = static_cast<const std::byte*>(operand->data) + ((columns - lanes_) * size_);
  }
  panel.groups = 1;
  panel.aheadStep = 0;
  accumulate(panel, last);
}

bool BatchReducer::isCachedInPlace(const Batch& batch) const {
  const Axis& columns = batch.kept.back();
  const auto isAdjacent = [&](int role) {
    return !reads(role) || (converters_[role] == nullptr && columns.strides[role] == 1);
  };
  return !streams_ && columns.extent == batch.kept.length() && columns.extent >= lanes_ && isAdjacent(kX) &&
         isAdjacent(kY);
}

void BatchReducer::accumulateColumns(const Batch& batch, const std::int64_t* offsets, std::int64_t firstRow,
                                     States states) {
  const Axis& run = batch.tad.back();
  const std::int64_t columns = batch.kept.length();
  const bool listed = columns != batch.kept.back().extent;
  const bool isCached = isCachedInPlace(batch);
  const std::int64_t mostRows =
      std::max(kPanelElements / std::max(columns, lanes_), isCached ? kCachedRows : kLeastRows);
  for (std::int64_t row = firstRow, rows = 0; row < run.extent; row += rows) {
    rows = std::min(mostRows, run.extent - row);
    Panel panel{{}, {}, std::max<std::int64_t>(columns >> __builtin_ctzll(lanes_), 1), rows, 0, 0};
    for (const int role : {kX, kY}) {
      PanelOperand& operand = role == kX ? panel.x : panel.y;
      const std::int64_t offset = offsets[role] + (row * run.strides[role]);
      if (reads(role)) {
        // What is the same for every TAD needs spelling out for one group only.
        const bool shared = batch.kept.footprint(role) == 1;
        const Grid grid{rows, shared ? lanes_ : columns, run.strides[role],
                        shared ? 0 : batch.kept.back().strides[role]};
        const Fetched fetched = fetch(batch, role, offset, grid, listed && !shared ? columnOffsets_[role] : nullptr);
        operand = {fetched.data, shared ? 0 : lanes_, fetched.pitch, 0};
      } else if (plan_->selects()) {
        operand = {lanePositions(batch.operands[kY].origin + offset, 0, 1, lanes_), 0, run.strides[kY], 0};
      } else {
        operand = panel.x;
      }
    }
    // What follows a panel that is one run of memory is most likely the next panel.
    const std::int64_t span = rows * columns;
    const bool isRun =
        !listed && (rows - 1) * run.strides[kX] + ((columns - 1) * batch.kept.back().strides[kX]) == span - 1;
    if (isRun && !isCached) lookAhead(panel, batch, offsets[kX] + (row * run.strides[kX]) + span, span);
    accumulate(panel, states);

    if (columns > panel.groups * lanes_) accumulateRagged(panel, columns, states);
  }
}

/// Gives the number of rows taken in: all but fewer than make one fold.
std::int64_t BatchReducer::accumulateFolded(const Batch& batch, const std::int64_t* offsets) {
  const Axis& kept = batch.kept.back();
  const Axis& run = batch.tad.back();
  const std::int64_t fold = foldOf(kept.extent, lanes_);
  const std::int64_t width = fold * kept.extent;
  const std::int64_t folds = run.extent / fold;
  const std::int64_t mostFolds = std::max<std::int64_t>(kPanelElements / width, 1);
  for (std::int64_t done = 0; done < folds; done += mostFolds) {
    Panel panel{{}, {}, width / lanes_, std::min(mostFolds, folds - done), 0, 0};
    for (const int role : {kX, kY}) {
      PanelOperand& operand = role == kX ? panel.x : panel.y;
      const std::int64_t step = run.strides[role];
      const std::int64_t offset = offsets[role] + (done * fold * step);
      if (reads(role)) {
        const Grid grid{step == 0 ? fold : panel.rows * fold, kept.extent, step, kept.strides[role]};
        operand = {fetch(batch, role, offset, grid, nullptr, true).data, lanes_, step == 0 ? 0 : width, 0};
      } else if (plan_->selects()) {
        operand = {lanePositions(batch.operands[kY].origin + offset, step, kept.extent, width), lanes_, fold * step, 0};
      } else {
        operand = panel.x;
      }
    }
    const std::int64_t span = panel.rows * fold * run.strides[kX];
    lookAhead(panel, batch, offsets[kX] + (done * fold * run.strides[kX]) + span, span);
    accumulate(panel, spare_);
  }
  return folds * fold;
}

States BatchReducer::reduceAcrossTads(const Batch& batch) {
  const std::int64_t columns = batch.kept.length();
  const bool folded = layout_ == Lanes::Folded;
  const std::int64_t fold = folded ? foldOf(columns, lanes_) : 0;
  const std::int64_t whole = columns & -lanes_;
  kernels_->start(states_, whole + lanes_);
  if (folded) kernels_->start(spare_, fold * columns);
  for (const int role : {kX, kY}) {
    if (!reads(role) || columns == batch.kept.back().extent) continue;
    Cursor cursor;
    cursor.reset(batch.kept, role);
    cursor.listOffsets(columns, columnOffsets_[role]);
  }
  forEachRun(batch, [&](const std::int64_t* offsets) {
    accumulateColumns(batch, offsets, folded ? accumulateFolded(batch, offsets) : 0, states_);
  });
  if (whole != 0 && whole != columns)
    copyStates(*kernels_, states_.from((2 * whole) + lanes_ - columns), states_.from(whole), columns - whole);
  if (folded) kernels_->merge(states_, spare_, columns, fold, columns);
  return states_;
}

States BatchReducer::reduce(const Batch& batch) {
  return layout_ == Lanes::AlongTads ? reduceAlongTads(batch) : reduceAcrossTads(batch);
}

}  // namespace tadpole::cpu
