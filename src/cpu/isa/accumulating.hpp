// The reduce kernels of the ops that have a step().
#pragma once

#include "cpu/isa/panel_walks.hpp"
#include "ops/reduce/states.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

template <class Op, class T>
class Accumulating {
 public:
  static void rows(const Panel& given, States states, const ops::Constants& givenConstants) {
    const ops::Constants constants = givenConstants;
    const Panel panel = given;
    const auto planes = Planes<State>::of(states);
    Prefetcher prefetcher(panel);
    // Arithmetic bounds the larger states, and they are slow to fold.
    const int streams = kSumsShort || State::kSlots <= 2 ? panel.streams : 1;
    const std::int64_t piece = kSumsShort || streams > 1 ? kPieceLines * kLanes : panel.length;

    forEachPiece<kLanes>(panel, streams, piece,
                         [&](std::int64_t tad, std::int64_t first, std::int64_t count) TADPOLE_INLINED {
                           const Lines lines{elementOf<T>(panel.x, tad, first), elementOf<T>(panel.y, tad, first),
                                             kLanes, panel.y.step * kLanes};
                           State state = planes.load(tad * panel.stateStep);
                           if constexpr (kSumsShort) {
                             const auto sums = foldRow<typename State::Short>(constants, lines, count, prefetcher);
                             if (tryAbsorb(state, sums)) [[likely]]
                               return planes.store(tad * panel.stateStep, state);
                           }
                           state.merge(foldRow<State>(constants, lines, count, prefetcher));
                           planes.store(tad * panel.stateStep, state);
                         });
  }

  static void columns(const Panel& given, States states, const ops::Constants& givenConstants) {
    const ops::Constants constants = givenConstants;
    const Panel panel = given;
    Prefetcher prefetcher(panel);
    [[maybe_unused]] const auto used = static_cast<int>(std::min<std::int64_t>(panel.tads, kLanes));
    forEachLine<State, kLanes>(panel, states, [&](std::int64_t tad, Lanes<State, kLanes>& lanes) TADPOLE_INLINED {
      Lines lines{elementOf<T>(panel.x, tad, 0), elementOf<T>(panel.y, tad, 0), panel.x.step, panel.y.step};
      std::int64_t left = panel.length;  // NOLINT(misc-const-correctness): short sums take from it
      if constexpr (kSumsShort) {
        while (left >= kFewestForShortSums) {
          const std::int64_t count = std::min(left, kPieceLines);
          Lines rest = lines;
          Lanes<typename State::Short, kLanes> sums;
          sums.restart();
          take(constants, sums.planes(), rest, count, prefetcher);
          if (isAnyInDoubt(sums.planes(), used)) [[unlikely]]
            break;
          absorbAll(lanes.planes(), sums.planes());
          lines = rest;
          left -= count;
        }
      }
      take(constants, lanes.planes(), lines, left, prefetcher);
    });
  }

 private:
  using State = StateOf<Op, T>;
  static constexpr int kLanes = lanesOf(sizeof(T));
  static constexpr bool kSumsShort = ops::reduce::TakesShortSums<Op, T>;
  /// A lane's short sum has four sums of four terms. With the folding of a row's lanes, no term is then rounded more
  /// than twelve times, and a FLOAT32 sum may have the error of sixteen.
  static constexpr int kShortRun = 4;
  static constexpr std::int64_t kPieceLines = kStreamPieceBytes / kLineBytes;
  static_assert(kPieceLines == std::int64_t{kShortRun} * kShortRun);
  static constexpr std::int64_t kFewestForShortSums = 3;

  struct Lines {
    const T* x;
    const T* y;
    std::int64_t xStep, yStep;

    TADPOLE_OP void advance(int count) {
      x += count * xStep;
      y += count * yStep;
    }
  };

  template <class Totals>
  TADPOLE_OP static void stepLane(const ops::Constants& constants, Planes<Totals> lanes, int i, const T* x, const T* y,
                                  bool wanted) {
    Totals state = lanes.load(i);
    ops::reduce::step<Op>(constants, state, x[i], y[i]);
    lanes.storeIf(wanted, i, state);
  }

  template <class Short>
  TADPOLE_OP static void addRun(const ops::Constants& constants, Planes<Short> totals, int i, const Lines& lines) {
    Short run = Short::start();
#pragma GCC unroll 4
    for (int k = 0; k < kShortRun; ++k)
      ops::reduce::step<Op>(constants, run, lines.x[(k * lines.xStep) + i], lines.y[(k * lines.yStep) + i]);
    Short total = totals.load(i);
    total.merge(run);
    totals.store(i, total);
  }

  /// Takes `count` lines into states or short sums, and moves past them.
  template <class Totals>
  TADPOLE_OP static void take(const ops::Constants& constants, Planes<Totals> lanes, Lines& lines, std::int64_t count,
                              Prefetcher& prefetcher) {
    if constexpr (!std::same_as<Totals, State>) {
#pragma GCC unroll 1
      for (; count >= kShortRun; count -= kShortRun, lines.advance(kShortRun), prefetcher.advance(kShortRun)) {
#pragma omp simd
        for (int i = 0; i < kLanes; ++i) addRun(constants, lanes, i, lines);
      }
    }
    // As a copy that nothing can change, a pivot is converted only once.
    constexpr bool kHasPivot = Op::kPivot != ops::reduce::Pivot::None;
    [[maybe_unused]] T pivots[kLanes];
    if constexpr (kHasPivot) {
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) pivots[i] = lines.y[i];
    }
#pragma GCC unroll 1
    for (; count > 0; --count, lines.advance(1), prefetcher.advance(1)) {
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) stepLane(constants, lanes, i, lines.x, kHasPivot ? pivots : lines.y, true);
    }
  }

  /// The state or the short sums of `count` adjacent elements. A ragged end is their last line, less what has been
  /// taken.
  template <class Totals>
  TADPOLE_OP static Totals foldRow(const ops::Constants& constants, Lines lines, std::int64_t count,
                                   Prefetcher& prefetcher) {
    Lanes<Totals, kLanes> lanes;
    lanes.restart();
    const Planes<Totals> planes = lanes.planes();
    take(constants, planes, lines, count >> __builtin_ctz(kLanes), prefetcher);
    if (const int rest = count & (kLanes - 1); rest != 0) {
      using Lane = math::SignedBits<T>;
      const auto back = static_cast<Lane>(count > kLanes ? kLanes - rest : 0);
      const auto end = static_cast<Lane>(back + rest);
      const T* x = lines.x - back;
      const T* y = lines.yStep != 0 ? lines.y - back : lines.y;
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) stepLane(constants, planes, i, x, y, (i >= back) & (i < end));
    }
    return lanes.fold();
  }

  /// False, with the state unchanged, if the sums are in doubt.
  template <class Short>
  TADPOLE_OP static bool tryAbsorb(State& state, const Short& sums) {
    if constexpr (requires { state.tryAbsorbUnscaled(sums); }) {
      if (state.tryAbsorbUnscaled(sums)) [[likely]]
        return true;
    }
    if (ops::reduce::isInDoubt<Op>(sums) != 0) [[unlikely]]
      return false;
    state.absorb(sums);
    return true;
  }

  template <class Short>
  TADPOLE_OP static auto doubtOf(Planes<Short> sums, int i) {
    return ops::reduce::isInDoubt<Op>(sums.load(i));
  }

  /// What lies in unused lanes must not decide how the others are added.
  template <class Short>
  TADPOLE_OP static bool isAnyInDoubt(Planes<Short> sums, int used) {
    math::SignedBits<T> any = 0;
#pragma omp simd reduction(| : any)
    for (int i = 0; i < kLanes; ++i) any |= doubtOf(sums, i) & (i < used ? -1 : 0);
    return any != 0;
  }

  template <class Short>
  TADPOLE_OP static void absorb(Planes<State> lanes, Planes<Short> sums, int i) {
    State state = lanes.load(i);
    state.absorb(sums.load(i));
    lanes.store(i, state);
  }

  template <class Short>
  TADPOLE_OP static void absorbAll(Planes<State> lanes, Planes<Short> sums) {
#pragma omp simd
    for (int i = 0; i < kLanes; ++i) absorb(lanes, sums, i);
  }
};

}  // namespace tadpole::cpu::TADPOLE_ISA
