// Applies an op to each element that a thread holds.
#pragma once

#include <utility>

#include "ops/rows.hpp"

namespace tadpole::cuda {

template <class Op, class... Values>
__device__ __noinline__ auto applyOutOfLine(const ops::Constants& constants, Values... values) {
  return ops::apply<Op>(constants, values...);
}

/// An output may be an input.
template <class Op, class Values, class... Inputs>
__device__ __forceinline__ void applyToAll(const ops::Constants& constants, Values* outputs, const Inputs&... inputs) {
#pragma unroll
  for (int i = 0; i < Values::kCount; ++i) {
    if constexpr (requires { Op::kOutputs; }) {
      const auto result = ops::apply<Op>(constants, inputs.at[i]...);
#pragma unroll
      for (int k = 0; k < Op::kOutputs; ++k) outputs[k].at[i] = result.components[k];
    } else if constexpr (Op::kSpec.outOfLine) {
      outputs[0].at[i] = applyOutOfLine<Op>(constants, inputs.at[i]...);
    } else {
      outputs[0].at[i] = ops::apply<Op>(constants, inputs.at[i]...);
    }
  }
}

template <class Op, class Values, std::size_t... Input>
__device__ __forceinline__ void applyToListed(const ops::Constants& constants, const Values* inputs, Values* outputs,
                                              std::index_sequence<Input...> /*inputs*/) {
  applyToAll<Op>(constants, outputs, inputs[Input]...);
}

/// Runs the statement with `Op` naming the map op, if it accepts T and meets the condition.
#define TADPOLE_FOR_MAP(op, T, condition, ...)                                                                      \
  TADPOLE_DISPATCH(                                                                                                 \
      op, TADPOLE_MAP_CASES,                                                                                        \
      if constexpr (Accepted::template kHas<T> && (condition) && ops::kIsFirstRow<Op, Accepted, kFamily, kOpNum>) { \
        __VA_ARGS__;                                                                                                \
      })

}  // namespace tadpole::cuda
