#include <algorithm>
#include <utility>

#include "cpu/isa/isa.hpp"
#include "helpers/dispatch.hpp"
#include "ops/tables/reduce.hpp"

namespace tadpole::cpu::TADPOLE_ISA {
namespace {

using ops::Constants;
using ops::reduce::step;
using ops::reduce::TakesShortSums;

// The bodies of the `omp simd` loops are functions, since OpenMP would turn a struct that is local to the loop into an
// array of structs, which does not vectorise.

/// States whose planes are `pitch` slots apart.
template <class State>
struct Planes {
  using Slot = typename State::Slot;
  Slot* slots;
  std::int64_t pitch;

  TADPOLE_OP static Planes of(States states) {
    return {reinterpret_cast<Slot*>(states.data), states.planeBytes / static_cast<std::int64_t>(sizeof(Slot))};
  }
  [[nodiscard]] TADPOLE_OP Planes from(std::int64_t index) const { return {slots + index, pitch}; }

  [[nodiscard]] TADPOLE_OP State load(std::int64_t i) const {
    State state;
#pragma GCC unroll 8
    for (int k = 0; k < State::kSlots; ++k) state.slots[k] = slots[(k * pitch) + i];
    return state;
  }
  TADPOLE_OP void store(std::int64_t i, const State& state) const {
#pragma GCC unroll 8
    for (int k = 0; k < State::kSlots; ++k) slots[(k * pitch) + i] = state.slots[k];
  }
  TADPOLE_OP void storeIf(bool wanted, std::int64_t i, const State& state) const {
#pragma GCC unroll 8
    for (int k = 0; k < State::kSlots; ++k) {
      const Slot old = slots[(k * pitch) + i];
      slots[(k * pitch) + i] = wanted ? state.slots[k] : old;
    }
  }
  TADPOLE_OP void restart(std::int64_t i) const { store(i, State::start()); }
  TADPOLE_OP void assign(std::int64_t i, Planes other) const { store(i, other.load(i)); }
  TADPOLE_OP void merge(std::int64_t i, Planes other) const {
    State state = load(i);
    state.merge(other.load(i));
    store(i, state);
  }
};

template <int Count, class State>
TADPOLE_OP void copyStates(Planes<State> to, Planes<State> from) {
#pragma omp simd
  for (int i = 0; i < Count; ++i) to.assign(i, from);
}

template <class State>
void start(States states, std::int64_t count) {
  const auto planes = Planes<State>::of(states);
  const std::int64_t whole = ceilDiv(count, kStateGroup) * kStateGroup;
#pragma omp simd
  for (std::int64_t i = 0; i < whole; ++i) planes.restart(i);
}

template <class State>
void merge(States into, States from, std::int64_t count, std::int64_t rows, std::int64_t step) {
  for (std::int64_t first = 0; first < count; first += kStateGroup) {
    typename State::Slot registers[State::kSlots * kStateGroup];
    const Planes<State> held{registers, kStateGroup};
    const auto target = Planes<State>::of(into).from(first);
    copyStates<kStateGroup>(held, target);
    for (std::int64_t row = 0; row < rows; ++row) {
      const auto source = Planes<State>::of(from).from(first + (row * step));
#pragma omp simd
      for (int i = 0; i < kStateGroup; ++i) held.merge(i, source);
    }
    copyStates<kStateGroup>(target, held);
  }
}

template <class Op, class T>
using StateOf = typename Op::template State<T>;
template <class Op, class T>
using ResultOf = decltype(Op::template finish<T>(Constants{}, StateOf<Op, T>{}, 0));

template <class Op, class T>
TADPOLE_OP auto finishOne(const Constants& constants, Planes<StateOf<Op, T>> planes, std::int64_t i, double length) {
  return Op::template finish<T>(constants, planes.load(i), length);
}

template <class Op, class T>
void finish(States states, std::int64_t count, double length, const Constants& given, void* results) {
  using Stored = std::conditional_t<std::same_as<ResultOf<Op, T>, bool>, std::uint8_t, ResultOf<Op, T>>;
  const Constants constants = given;
  const auto planes = Planes<StateOf<Op, T>>::of(states);
  const std::int64_t whole = ceilDiv(count, kStateGroup) * kStateGroup;
#pragma omp simd
  for (std::int64_t i = 0; i < whole; ++i) {
    static_cast<Stored*>(results)[i] = finishOne<Op, T>(constants, planes, i, length);
  }
}

template <class Op, class T>
TADPOLE_OP void stepLane(const Constants& constants, Planes<StateOf<Op, T>> lanes, int i, const T* x, const T* y,
                         bool wanted) {
  auto state = lanes.load(i);
  step<Op>(constants, state, x[i], y[i]);
  lanes.storeIf(wanted, i, state);
}

/// Rows of one group of lanes.
template <class T>
struct Rows {
  const T* x;
  const T* y;
  std::int64_t xStep, yStep;
  const std::byte* ahead;
  std::int64_t aheadStep;

  TADPOLE_OP void advance(int rows) {
    for (int k = 0; k < rows && (rows == 1 || aheadStep != 0); ++k) {
      __builtin_prefetch(ahead);
      ahead += aheadStep;
      asm("" : "+r"(ahead));  // keeps it a moving pointer, from which Zen 3 prefetches far better than from an index
    }
    x += rows * xStep;
    y += rows * yStep;
  }
};

/// A short sum has four sums of four terms. No term is then rounded more than seven times, which is under half of the
/// error that a FLOAT32 sum may have.
constexpr int kShortRun = 4;

template <class Op, class T, class Short>
TADPOLE_OP void addRun(const Constants& constants, Planes<Short> totals, int i, const Rows<T>& rows) {
  Short run = Short::start();
#pragma GCC unroll 4
  for (int k = 0; k < kShortRun; ++k)
    step<Op>(constants, run, rows.x[(k * rows.xStep) + i], rows.y[(k * rows.yStep) + i]);
  Short total = totals.load(i);
  total.merge(run);
  totals.store(i, total);
}

/// Gives nonzero if the lane is in doubt.
template <class Op, class T, class Short>
TADPOLE_OP math::SignedBits<T> absorbLane(Planes<StateOf<Op, T>> lanes, Planes<Short> totals, int i) {
  const Short total = totals.load(i);
  auto state = lanes.load(i);
  state.absorb(total);
  lanes.store(i, state);
  return ops::reduce::isInDoubt<Op>(total);
}

/// Takes in `runs` runs of rows by way of short sums. False if the lanes must take them again, one by one.
template <class Op, class T>
TADPOLE_OP bool takeRuns(const Constants& constants, Planes<StateOf<Op, T>> lanes, Rows<T>& rows, std::int64_t runs) {
  using Short = typename StateOf<Op, T>::Short;
  constexpr int kLanes = lanesOf(sizeof(T));
  math::SignedBits<T> doubtful[kLanes] = {};
  do {
    T registers[Short::kSlots * kLanes];
    const Planes<Short> totals{registers, kLanes};
#pragma omp simd
    for (int i = 0; i < kLanes; ++i) totals.restart(i);
    const std::int64_t rest = std::max<std::int64_t>(runs - kShortRun, 0);
    do {
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) addRun<Op>(constants, totals, i, rows);
      rows.advance(kShortRun);
    } while (--runs > rest);
#pragma omp simd
    for (int i = 0; i < kLanes; ++i) doubtful[i] |= absorbLane<Op, T>(lanes, totals, i);
  } while (runs > 0);
  math::SignedBits<T> any = 0;
#pragma omp simd reduction(| : any)
  for (int i = 0; i < kLanes; ++i) any |= doubtful[i];
  return any == 0;
}

/// Calls rowsOf(group, first, count) for all rows of all groups, at most `mostRows` at a time.
template <class RowsOf>
TADPOLE_OP void forEachPiece(const Panel& panel, std::int64_t mostRows, RowsOf rowsOf) {
  const std::int64_t band = panel.streams > 1 ? ceilDiv<std::int64_t>(panel.groups, panel.streams) : panel.groups;
  const std::int64_t piece = panel.streams > 1 ? std::min(mostRows, kStreamPieceBytes / kLineBytes) : mostRows;
  for (std::int64_t lead = 0; lead < band; ++lead) {
    for (std::int64_t first = 0; first < panel.rows; first += std::min(piece, panel.rows)) {
      for (std::int64_t group = lead; group < panel.groups; group += band)
        rowsOf(group, first, std::min(piece, panel.rows - first));
    }
  }
}

template <class Op, class T>
void accumulate(const Panel& given, States states, const Constants& givenConstants) {
  using State = StateOf<Op, T>;
  constexpr int kLanes = lanesOf(sizeof(T));
  const Constants constants = givenConstants;
  const Panel panel = given;
  const std::byte* ahead = panel.ahead != nullptr ? panel.ahead : states.data;
  const auto statesOf = [&](std::int64_t group) {
    return Planes<State>::of(states).from(panel.shared ? 0 : group * kLanes);
  };
  const auto startOf = [](const PanelOperand& operand, std::int64_t group) {
    return static_cast<const T*>(operand.data) + (group * operand.groupStep);
  };

  forEachPiece(panel, panel.rows, [&](std::int64_t group, std::int64_t first, std::int64_t count) {
    Rows<T> rows{startOf(panel.x, group) + (first * panel.x.rowStep),
                 startOf(panel.y, group) + (first * panel.y.rowStep),
                 panel.x.rowStep,
                 panel.y.rowStep,
                 ahead,
                 panel.aheadStep};
    ahead += count * panel.aheadStep;
    typename State::Slot registers[State::kSlots * kLanes];
    const Planes<State> lanes{registers, kLanes};
    copyStates<kLanes>(lanes, statesOf(group));
    // As a copy that nothing can change, a pivot is converted only once.
    [[maybe_unused]] T pivots[kLanes];
    if constexpr (Op::kPivot != ops::reduce::Pivot::None) {
      std::copy_n(rows.y, kLanes, pivots);
      rows.y = pivots;
      rows.yStep = 0;
    }
    if constexpr (TakesShortSums<Op, T>) {
      if (Rows<T> rest = rows; count >= 3 * kShortRun && takeRuns<Op>(constants, lanes, rest, count / kShortRun)) {
        rows = rest;
        count %= kShortRun;
      } else {
        copyStates<kLanes>(lanes, statesOf(group));
      }
    }
    for (; count > 0; --count) {
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) stepLane<Op>(constants, lanes, i, rows.x, rows.y, true);
      rows.advance(1);
    }
    copyStates<kLanes>(statesOf(group), lanes);
  });
  for (std::int64_t group = 0; panel.tailBegin != panel.tailEnd && group < panel.groups; ++group) {
    const T* x = startOf(panel.x, group) + panel.x.tailOffset;
    const T* y = startOf(panel.y, group) + panel.y.tailOffset;
    const auto lanes = statesOf(group);
#pragma omp simd
    for (int i = 0; i < kLanes; ++i)
      stepLane<Op>(constants, lanes, i, x, y, (i >= panel.tailBegin) & (i < panel.tailEnd));
  }
}

template <class Op, class Key, class Index>
TADPOLE_OP void offerLane(Planes<ops::reduce::Best<Index>> lanes, int i, Key key, Index position, bool wanted) {
  auto state = lanes.load(i);
  Op::offer(state, static_cast<Index>(key), position);
  lanes.storeIf(wanted, i, state);
}

/// Positions rise with the rows, so within a run of rows a lane needs only its best key and that row's number, both
/// as narrow as the elements.
template <class Op, class T>
void select(const Panel& given, States states, const Constants& givenConstants) {
  using Key = math::SignedBits<T>;
  using Index = ops::reduce::Index<T>;
  constexpr int kLanes = lanesOf(sizeof(T));
  const Constants constants = givenConstants;
  const Panel panel = given;
  const std::byte* ahead = panel.ahead != nullptr ? panel.ahead : states.data;
  const auto rowPositions = static_cast<Index>(panel.y.rowStep);
  const auto statesOf = [&](std::int64_t group) {
    return Planes<StateOf<Op, T>>::of(states).from(panel.shared ? 0 : group * kLanes);
  };
  const auto positionsOf = [&](std::int64_t group) {
    return static_cast<const Index*>(panel.y.data) + (group * panel.y.groupStep);
  };

  forEachPiece(panel, kHighest<Key>, [&](std::int64_t group, std::int64_t first, std::int64_t rows) {
    const T* x = static_cast<const T*>(panel.x.data) + (group * panel.x.groupStep) + (first * panel.x.rowStep);
    Key best[kLanes];
    Key bestRow[kLanes];
#pragma omp simd
    for (int i = 0; i < kLanes; ++i) {
      best[i] = kLowest<Key>;
      bestRow[i] = 0;
    }
    for (Key row = 0; row < static_cast<Key>(rows); ++row, x += panel.x.rowStep) {
      __builtin_prefetch(ahead += panel.aheadStep);
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) {
        const Key key = Op::key(constants, x[i]);
        const bool wins = Op::kPrefersLast ? key >= best[i] : key > best[i];
        bestRow[i] = math::max(bestRow[i], static_cast<Key>(wins ? row : 0));
        best[i] = math::max(best[i], key);
      }
    }
    const auto lanes = statesOf(group);
    const Index* positions = positionsOf(group);
    const auto firstRow = static_cast<Index>(panel.shared ? (group * panel.rows) + first : first);
#pragma omp simd
    for (int i = 0; i < kLanes; ++i) {
      const Index offset = math::multiply(static_cast<Index>(firstRow + bestRow[i]), rowPositions);
      offerLane<Op>(lanes, i, best[i], math::add(positions[i], offset), true);
    }
  });
  for (std::int64_t group = 0; panel.tailBegin != panel.tailEnd && group < panel.groups; ++group) {
    const T* x = static_cast<const T*>(panel.x.data) + (group * panel.x.groupStep) + panel.x.tailOffset;
    const auto lanes = statesOf(group);
    const Index* positions = positionsOf(group);
#pragma omp simd
    for (int i = 0; i < kLanes; ++i) {
      offerLane<Op>(lanes, i, Op::key(constants, x[i]), math::add(positions[i], static_cast<Index>(panel.y.tailOffset)),
                    (i >= panel.tailBegin) & (i < panel.tailEnd));
    }
  }
}

template <class Op, class T>
constexpr auto accumulatorOf() {
  if constexpr (ops::reduce::IsSelection<Op>) {
    return select<Op, T>;
  } else {
    return accumulate<Op, T>;
  }
}

template <class Op, class Accepted, class T>
const ReduceKernels* kernelsFor() {
  if constexpr (Accepted::template kHas<T>) {
    using State = StateOf<Op, T>;
    static constexpr ReduceKernels kKernels{.start = start<State>,
                                            .accumulate = accumulatorOf<Op, T>(),
                                            .merge = merge<State>,
                                            .finish = finish<Op, T>,
                                            .slots = State::kSlots,
                                            .slotSize = sizeof(typename State::Slot),
                                            .resultType = kDataTypeOf<ResultOf<Op, T>>};
    return &kKernels;
  } else {
    return nullptr;
  }
}

template <class Op, class Accepted>
const ReduceKernels* kernelsFor(DataType type) {
  BUILD_SINGLE_SELECTOR(type, T, TADPOLE_KERNEL_TYPES, return kernelsFor<Op, Accepted, T>());
  return nullptr;
}

}  // namespace

const ReduceKernels* findReduceKernels(ops::OpId op, DataType type) {
  TADPOLE_DISPATCH(op, TADPOLE_REDUCTION_CASES, return kernelsFor<Op, Accepted>(type));
  return nullptr;
}

}  // namespace tadpole::cpu::TADPOLE_ISA
