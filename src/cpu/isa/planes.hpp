// Reduction states side by side, as SIMD loops see them.
#pragma once

#include "cpu/kernels.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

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
  TADPOLE_OP void join(std::int64_t i, Planes first, Planes second) const {
    State state = first.load(i);
    state.merge(second.load(i));
    store(i, state);
  }
  TADPOLE_OP void merge(std::int64_t i, Planes other) const { join(i, *this, other); }
};

template <int Count, class State>
TADPOLE_OP void copyStates(Planes<State> to, Planes<State> from) {
#pragma omp simd
  for (int i = 0; i < Count; ++i) to.assign(i, from);
}

/// A state for each of `Count` lanes, which the compiler can keep in registers.
template <class State, int Count>
struct Lanes {
  typename State::Slot slots[State::kSlots * Count];

  TADPOLE_OP Planes<State> planes() { return {slots, Count}; }
  TADPOLE_OP void restart() {
    const Planes<State> lanes = planes();
#pragma omp simd
    for (int i = 0; i < Count; ++i) lanes.restart(i);
  }

  /// Merges them all, half into half.
  TADPOLE_OP State fold() {
    if constexpr (Count == 2) {
      State state = planes().load(0);
      state.merge(planes().load(1));
      return state;
    } else {
      Lanes<State, Count / 2> half;
      const Planes<State> from = planes();
      const Planes<State> to = half.planes();
#pragma omp simd
      for (int i = 0; i < Count / 2; ++i) to.join(i, from, from.from(Count / 2));
      return half.fold();
    }
  }
};

template <class Op, class T>
using StateOf = typename Op::template State<T>;

}  // namespace tadpole::cpu::TADPOLE_ISA
