// The map kernels of one compute type, TADPOLE_TYPE. Each serves many ops, and switches on the op once per pass.
#include "cuda/apply.cuh"
#include "cuda/packs.cuh"
#include "cuda/runtime.hpp"

namespace tadpole::cuda {
namespace {

/// Ops share a kernel, and so its register count, with those of their own kind.
enum class Group { Plain, Random, OutOfLine, Wide };

template <class Op>
constexpr Group groupOf() {
  if (Op::kInputs > NarrowMap::kInputs) return Group::Wide;
  if (Op::kSpec.outOfLine) return Group::OutOfLine;
  return requires { Op::kOperands; } ? Group::Random : Group::Plain;
}
template <class Op>
constexpr Group kGroupOf = groupOf<Op>();

template <class Op, class T>
concept HasGpuShortcut = Op::Shortcut::kOnGpu && requires(T x) { Op::Shortcut::serves(x, x); };

/// A warp takes an op's shortcut or its long way, never both.
template <class Op, class T, class Values>
__device__ __forceinline__ void applyQuickest(const ops::Constants& constants, const Values* inputs, Values* outputs) {
  if constexpr (HasGpuShortcut<Op, T>) {
    bool serves = true;
#pragma unroll
    for (int i = 0; i < Values::kCount; ++i) serves &= Op::Shortcut::serves(inputs[0].at[i], inputs[1].at[i]);
    if (__all_sync(__activemask(), serves)) {
#pragma unroll
      for (int i = 0; i < Values::kCount; ++i) outputs[0].at[i] = Op::Shortcut::op(inputs[0].at[i], inputs[1].at[i]);
      return;
    }
  }
  applyToListed<Op>(constants, inputs, outputs, std::make_index_sequence<Op::kInputs>{});
}

template <class T, Group G, class Values>
__device__ __forceinline__ void applyOp(ops::OpId op, const ops::Constants& constants, const Values* inputs,
                                        Values* outputs) {
  TADPOLE_FOR_MAP(op, T, kGroupOf<Op> == G, return applyQuickest<Op, T>(constants, inputs, outputs));
  __builtin_unreachable();
}

template <class T, Group G, class Arguments>
__global__ void __launch_bounds__(kThreads, G == Group::Plain ? 7 : 5)
    mapKernel(const __grid_constant__ Arguments arguments) {
  // Narrow elements leave few instructions for each, so more of them share a pass's switches.
  constexpr bool kMayBeNarrow = G == Group::Plain && (sizeof(T) < 4 || std::same_as<T, float>);
  constexpr int kPacks = G == Group::Wide ? 1 : G == Group::Random || kMayBeNarrow ? 4 : 2;
  const TilePlace place{arguments.grid, blockIdx.x, 0, arguments.grid.rank};
  const Edges edges = place.trim(arguments.grid.full);
#pragma unroll 1
  for (int k = 0; k < arguments.inputs; ++k) {
    const TileOperand& input = arguments.operands[k];
    startTile<std::conditional_t<G == Group::Plain, void, T>>(input, arguments.generator, place, edges);
  }
  const TileOperand* outputs = arguments.operands + arguments.inputs;
  OutputTile tiles[Arguments::kOutputs];
#pragma unroll
  for (int k = 0; k < Arguments::kOutputs; ++k) {
    if (k == 0 || k < arguments.outputs) tiles[k] = OutputTile(outputs[k], place, edges);
  }
  awaitTiles();

  forEachPass<T, kPacks>(arguments.elements, [&](PackPlaces<kPacks> places) {
    Registers<T, kPacks> values[Arguments::kInputs];
    Registers<T, kPacks> results[Arguments::kOutputs];
#pragma unroll
    for (int k = 0; k < Arguments::kInputs; ++k) {
      if (k > 0 && k >= arguments.inputs) break;
      const TileOperand& input = arguments.operands[k];
      const bool mayNarrow = G == Group::Wide ? k == 0 : std::integral<T> && k == 1;
      const bool narrows =
          input.source.reading == ops::Reading::Truth || input.source.reading == ops::Reading::ShiftCount;
      if (G != Group::Wide && input.viewed) {
        loadViewed<false>(input.tile, input.source.type, input.view, places, values[k]);
      } else {
        values[k] = mayNarrow && narrows ? loadNarrowedPacks<T>(input, places) : loadPacks<T>(input, places);
      }
    }
    applyOp<T, G>(arguments.op, arguments.constants, values, results);
#pragma unroll
    for (int k = 0; k < Arguments::kOutputs; ++k) {
      if (k == 0 || k < arguments.outputs) tiles[k].store(outputs[k].source.type, places, results[k]);
    }
  });
#pragma unroll 1
  for (int k = 0; k < arguments.outputs; ++k) OutputTile::flush(outputs[k], place, edges);
}

template <class T, class Op, class Accepted, class Arguments>
void launchOp(const Arguments& arguments, const Launch& launch) {
  if constexpr (Accepted::template kHas<T> && (kGroupOf<Op> == Group::Wide) == std::same_as<Arguments, WideMap>) {
    launchKernel(mapKernel<T, kGroupOf<Op>, Arguments>, arguments, launch);
  }
}

}  // namespace

template <class T, class Arguments>
void launchMap(const Arguments& arguments, const Launch& launch) {
  TADPOLE_DISPATCH(arguments.op, TADPOLE_MAP_CASES, launchOp<T, Op, Accepted>(arguments, launch));
}

template void launchMap<TADPOLE_TYPE>(const NarrowMap&, const Launch&);
template void launchMap<TADPOLE_TYPE>(const WideMap&, const Launch&);

}  // namespace tadpole::cuda
