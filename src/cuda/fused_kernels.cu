// The kernel of fused passes for one compute type, TADPOLE_TYPE.
#include <cuda/std/utility>

#include "cuda/apply.cuh"
#include "cuda/fused.hpp"
#include "cuda/tad_threads.cuh"

namespace tadpole::cuda {
namespace {

template <class Op>
constexpr bool kIsWide = Op::kInputs > 3 || requires { Op::kOutputs; };
/// Random ops take a pass of their own.
template <class Op>
constexpr bool kIsNarrow = !kIsWide<Op> && !requires { Op::kOperands; };

template <class Op, class Values>
__device__ __forceinline__ void applyNarrow(const ops::Constants& constants, Values& x, const Values& y,
                                            const Values& third) {
  if constexpr (Op::kInputs == 1) applyToAll<Op>(constants, &x, x);
  if constexpr (Op::kInputs == 2) applyToAll<Op>(constants, &x, x, y);
  if constexpr (Op::kInputs == 3) applyToAll<Op>(constants, &x, x, y, third);
}

template <class T>
__device__ __forceinline__ void applyWide(ops::OpId op, const ops::Constants& constants, const WideCall& call,
                                          int first, int elements) {
#pragma unroll 1
  for (int k = 0, place = first; k < kFusedPacks && place < elements; ++k, place += kThreads * kPack<T>) {
    Registers<T, 1> inputs[loops::kMaxInputs];
    Registers<T, 1> outputs[loops::kMaxOutputs];
#pragma unroll
    for (int slot = 0; slot < loops::kMaxInputs; ++slot) {
      if (slot < call.inputs) loadAs<T>(call.tiles[slot], ~0, PackPlaces<1>{{place}}, inputs[slot], [](T v) { return v; });
    }
    TADPOLE_FOR_MAP(op, T, kIsWide<Op>,
                    applyToListed<Op>(constants, inputs, outputs, std::make_index_sequence<Op::kInputs>{}));
#pragma unroll
    for (int slot = 0; slot < loops::kMaxOutputs; ++slot) {
      if (slot < call.outputs) storeAs<T>(sharedTiles + call.tiles[call.inputs + slot], PackPlaces<1>{{place}}, outputs[slot]);
    }
  }
}

template <class T>
__device__ __forceinline__ void runCommands(const FusedArguments& arguments, const FusedStage stage,
                                            const TilePlace& place, Edges edges) {
  using Values = Registers<T, kFusedPacks>;
  forEachPass<T, kFusedPacks>(stage.elements, [&](PackPlaces<kFusedPacks> places) {
    Values x;
    Values third;
#pragma unroll 1
    for (int index = stage.firstCommand; index < stage.endCommand; ++index) {
      const Command& command = arguments.commands[index];
      Values y;
      if (command.load == Command::kLoadTile) {
        loadDense<true>(command.from, command.loadType, ~0, places, y);
      } else if (command.load == Command::kLoadConstant) {
        const auto value = bitCast<T>(static_cast<math::Bits<T>>(command.bits));
#pragma unroll
        for (T& element : y.at) element = value;
      } else if (command.load == Command::kLoadView) {
        loadViewed<true>(command.from, command.loadType,
                         command.view == Command::kTadView ? arguments.tadView : arguments.operands[command.view].view,
                         places, y);
      } else if (command.load == Command::kLoadX) {
        y = x;
      }

      const ops::Constants& constants = arguments.constants[command.constants];
      if (command.action == Command::kSetX) {
        x = y;
      } else if (command.action == Command::kSetThird) {
        third = y;
      } else if (command.action == Command::kApplyWide) {
        if constexpr (std::floating_point<T>)
          applyWide<T>(command.op, constants, arguments.wideCalls[command.from], places.at[0], stage.elements);
        x = third = Values{};  // so that their registers are free until here
      } else if (command.action != Command::kNothing) {
        if (command.action == Command::kApplySwapped) ::cuda::std::swap(x, y);
        TADPOLE_FOR_MAP(command.op, T, kIsNarrow<Op>, applyNarrow<Op>(constants, x, y, third));
      }

      if (command.store == Command::kStoreTile && command.storeType == kDataTypeOf<T>) {
        storeAs<T>(sharedTiles + command.to, places, x);
      } else if (command.store != Command::kStoreNothing) {
        const OutputTile tile = command.store == Command::kStoreTile
                                    ? OutputTile(command.to)
                                    : OutputTile(arguments.operands[command.to], place, edges);
        tile.store(command.storeType, places, x);
      }
    }
  });
}

/// A block's place among those that share its TADs.
struct Share {
  std::uint32_t tile, split;
  bool isFirstPart, isLastPart;
};

template <class Op, class T>
__device__ __forceinline__ void reduceTads(const FusedArguments& arguments, const FusedReduction& reduction,
                                           const TadThread& thread, Edges edges, std::int64_t origin, Share share,
                                           Result<T>& result) {
  using State = typename Op::template State<T>;
  State* kept = reinterpret_cast<State*>(sharedTiles + reduction.tile) + threadIdx.x;
  State state = share.isFirstPart ? State::start() : *kept;
  accumulate<Op, T>(reduction, thread, edges, origin, state);
  if (!share.isLastPart) {
    *kept = state;
    return;
  }
  thread.mergeAll(state);
  if (!thread.leads()) return;
  if (arguments.parts == 1) return result.set(Op::template finish<T>(reduction.constants, state, arguments.length));
  static_cast<State*>(reduction.partial)[thread.partialIndex(share.tile, share.split)] = state;
}

template <class T>
__device__ __forceinline__ void runReduction(const FusedArguments& arguments, const FusedReduction& reduction,
                                             const TilePlace& place, Edges edges, Share share) {
  const std::int64_t origin = reduction.positions < 0 ? 0 : place.offsetOf(arguments.operands[reduction.positions]);
  TadThread thread(arguments);
  thread.forEachPass(edges, [&] {
    Result<T> result;
    TADPOLE_DISPATCH(
        reduction.op, TADPOLE_REDUCTION_CASES,
        if constexpr (Accepted::template kHas<T> && ops::kIsFirstRow<Op, Accepted, kFamily, kOpNum>) {
          reduceTads<Op>(arguments, reduction, thread, edges, origin, share, result);
        });
    if (arguments.parts == 1 && thread.leads()) result.store(sharedTiles + reduction.tile, reduction.resultType, thread.tad());
  });
}

template <class T>
__global__ void __launch_bounds__(kThreads, 5) fusedKernel(const __grid_constant__ FusedArguments arguments) {
  const std::uint32_t split = arguments.tiles.divide(blockIdx.x);
  const std::uint32_t tile = blockIdx.x - (split * arguments.tiles.value);
#pragma unroll 1
  for (std::uint32_t part = split; part < arguments.parts; part += arguments.splits) {
    const Share share{tile, split, part == split, part + arguments.splits >= arguments.parts};
    const TilePlace place{arguments.grid, (tile * arguments.parts) + part, 0, arguments.grid.rank};
    const Edges edges = place.trim(arguments.grid.full);
#pragma unroll 1
    for (int k = 0; k < arguments.inputs; ++k) {
      const TileOperand& input = arguments.operands[k];
      if (((arguments.tiled >> k) & 1) != 0) startTile<void>(input, {}, place.offsetOf(input), edges);
    }
    awaitTiles();
#pragma unroll 1
    for (int index = 0; index < arguments.stageCount; ++index) {
      const FusedStage stage = arguments.stages[index];
      if (index > 0) __syncthreads();
      if (stage.reduction < 0) {
        runCommands<T>(arguments, stage, place, edges);
      } else if constexpr (sizeof(T) >= 4) {
        runReduction<T>(arguments, arguments.reductions[stage.reduction], place, edges, share);
      }
    }
#pragma unroll 1
    for (int k = arguments.inputs; k < arguments.inputs + arguments.outputs; ++k) {
      if (((arguments.tiled >> k) & 1) != 0) OutputTile::flush(arguments.operands[k], place, edges);
    }
    if (!share.isLastPart) __syncthreads();
  }
}

template <class T, class Op, class Accepted>
constexpr int stateBytes() {
  if constexpr (Accepted::template kHas<T>) return sizeof(typename Op::template State<T>);
  return 0;
}

}  // namespace

template <class T>
const void* fusedKernelFor() {
  return reinterpret_cast<const void*>(fusedKernel<T>);
}

template <class T>
int stateBytesOf(ops::OpId op) {
  TADPOLE_DISPATCH(op, TADPOLE_REDUCTION_CASES, return stateBytes<T, Op, Accepted>());
  return 0;
}

template const void* fusedKernelFor<TADPOLE_TYPE>();
template int stateBytesOf<TADPOLE_TYPE>(ops::OpId);

}  // namespace tadpole::cuda
