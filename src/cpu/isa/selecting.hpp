// The reduce kernels of the index ops. Positions rise from line to line, so over some lines a lane needs only its best
// key and that line's number, both as narrow as the elements.
#pragma once

#include "cpu/isa/panel_walks.hpp"
#include "ops/reduce/index.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

template <class Op, class T>
class Selecting {
 public:
  static void rows(const Panel& given, States states, const ops::Constants& givenConstants) {
    const ops::Constants constants = givenConstants;
    const Panel panel = given;
    const auto planes = Planes<State>::of(states);
    Prefetcher prefetcher(panel);
    const std::int64_t piece = (panel.streams > 1 ? kStreamPieceBytes / kLineBytes : kMostLines) * kLanes;

    forEachPiece<kLanes>(
        panel, panel.streams, piece, [&](std::int64_t tad, std::int64_t first, std::int64_t count) TADPOLE_INLINED {
          const T* x = elementOf<T>(panel.x, tad, first);
          Leaders leaders;
          // The last line overlaps the one before it, which changes no choice.
          const auto last = static_cast<Index>(std::max<std::int64_t>(count - kLanes, 0));
          const auto lines = static_cast<Key>(ceilDiv<Index>(last, kLanes));
          leaders.take(constants, x, kLanes, lines, prefetcher);
          leaders.takeLine(constants, x + last, lines, static_cast<Key>(std::min<std::int64_t>(count, kLanes)));

          const Key key = leaders.bestKey();
          State state = planes.load(tad * panel.stateStep);
          if (key < state.key()) return;
          const std::int64_t index = first + leaders.indexOf(key, last);
          Op::offer(state, Index{key},
                    static_cast<Index>(panel.firstPosition + (tad * panel.y.tadStep) + (index * panel.y.step)));
          planes.store(tad * panel.stateStep, state);
        });
  }

  static void columns(const Panel& given, States states, const ops::Constants& givenConstants) {
    const ops::Constants constants = givenConstants;
    const Panel panel = given;
    Prefetcher prefetcher(panel);
    forEachLine<State, kLanes>(panel, states, [&](std::int64_t tad, Lanes<State, kLanes>& lanes) TADPOLE_INLINED {
      const auto* positions = elementOf<Index>(panel.y, tad, 0);
      for (std::int64_t first = 0; first < panel.length; first += kMostLines) {
        Leaders leaders;
        leaders.take(constants, elementOf<T>(panel.x, tad, first), panel.x.step,
                     static_cast<Key>(std::min(panel.length - first, kMostLines)), prefetcher);
        const Planes<State> planes = lanes.planes();
#pragma omp simd
        for (int i = 0; i < kLanes; ++i) {
          const Index offset =
              math::multiply(static_cast<Index>(first + leaders.lines[i]), static_cast<Index>(panel.y.step));
          offer(planes, i, leaders.keys[i], math::add(positions[i], offset));
        }
      }
    });
  }

 private:
  using Key = math::SignedBits<T>;
  using Index = ops::reduce::Index<T>;
  using State = StateOf<Op, T>;
  static constexpr int kLanes = lanesOf(sizeof(T));
  static constexpr std::int64_t kMostLines = std::min<std::int64_t>(kHighest<Key>, 1 << 20);

  /// Each lane's best so far.
  struct Leaders {
    Key keys[kLanes];
    Key lines[kLanes];

    TADPOLE_OP Leaders() {
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) {
        keys[i] = kLowest<Key>;
        lines[i] = 0;
      }
    }

    TADPOLE_OP void takeLine(const ops::Constants& constants, const T* x, Key line, Key lanes = kLanes) {
#pragma omp simd
      for (int i = 0; i < kLanes; ++i) {
        const Key given = Op::key(constants, x[i]);
        const Key key = i < lanes ? given : kLowest<Key>;
        const bool wins = Op::kPrefersLast ? key >= keys[i] : key > keys[i];
        lines[i] = math::max(lines[i], static_cast<Key>(wins ? line : 0));
        keys[i] = math::max(keys[i], key);
      }
    }

    TADPOLE_OP void take(const ops::Constants& constants, const T* x, std::int64_t step, Key count,
                         Prefetcher& prefetcher) {
      for (Key line = 0; line < count; ++line, x += step, prefetcher.advance(1)) takeLine(constants, x, line);
    }

    [[nodiscard]] TADPOLE_OP Key bestKey() const {
      Key best = kLowest<Key>;
#pragma omp simd reduction(max : best)
      for (int i = 0; i < kLanes; ++i) best = math::max(best, keys[i]);
      return best;
    }

    /// Of the preferred element with this key, in a row whose last line starts at `last`.
    [[nodiscard]] TADPOLE_OP Index indexOf(Key key, Index last) const {
      constexpr Index kFlip = Op::kPrefersLast ? -1 : 0;
      Index least = kHighest<Index>;
#pragma omp simd reduction(min : least)
      for (int i = 0; i < kLanes; ++i) {
        const Index index = math::min<Index>(Index{lines[i]} * kLanes, last) + i;
        least = math::min(least, keys[i] == key ? index ^ kFlip : kHighest<Index>);
      }
      return least ^ kFlip;
    }
  };

  TADPOLE_OP static void offer(Planes<State> lanes, int i, Index key, Index position) {
    State state = lanes.load(i);
    Op::offer(state, key, position);
    lanes.store(i, state);
  }
};

}  // namespace tadpole::cpu::TADPOLE_ISA
