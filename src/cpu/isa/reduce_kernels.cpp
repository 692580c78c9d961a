#include "cpu/isa/accumulating.hpp"
#include "cpu/isa/isa.hpp"
#include "cpu/isa/selecting.hpp"
#include "helpers/dispatch.hpp"
#include "ops/tables/reduce.hpp"

namespace tadpole::cpu::TADPOLE_ISA {
namespace {

using ops::Constants;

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
    Lanes<State, kStateGroup> registers;
    const Planes<State> held = registers.planes();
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
using LoopsOf = std::conditional_t<ops::reduce::IsSelection<Op>, Selecting<Op, T>, Accumulating<Op, T>>;

template <class Op, class Accepted, class T>
const ReduceKernels* kernelsFor() {
  if constexpr (Accepted::template kHas<T>) {
    using State = StateOf<Op, T>;
    static constexpr ReduceKernels kKernels{.start = start<State>,
                                            .rows = LoopsOf<Op, T>::rows,
                                            .columns = LoopsOf<Op, T>::columns,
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
