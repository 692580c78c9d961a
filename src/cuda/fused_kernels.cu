// The kernel of fused passes for one compute type, TADPOLE_TYPE.
#include "cuda/apply.cuh"
#include "cuda/fused.hpp"
#include "cuda/tad_threads.cuh"

namespace tadpole::cuda {
namespace {

/// Random ops take a pass of their own.
template <class Op>
constexpr bool kFuses = !requires { Op::kOperands; };
template <class Op>
constexpr bool kIsWide = Op::kInputs > 2 || Op::kSpec.outOfLine;

template <class T>
__device__ __forceinline__ void runWideCall(const WideCall& call, const ops::Constants& constants, int elements) {
  forEachPass<T, 1>(elements, [&](PackPlaces<1> place) {
    Registers<T, 1> inputs[loops::kMaxInputs];
    Registers<T, 1> outputs[loops::kMaxOutputs];
#pragma unroll
    for (int k = 0; k < loops::kMaxInputs; ++k) {
      if (k < call.inputs) loadAs<T>(call.tiles[k], ~0, place, inputs[k], [](T value) { return value; });
    }
    TADPOLE_FOR_MAP(call.op, T, kFuses<Op> && kIsWide<Op>,
                    applyToListed<Op>(constants, inputs, outputs, std::make_index_sequence<Op::kInputs>{}));
#pragma unroll
    for (int k = 0; k < loops::kMaxOutputs; ++k) {
      if (k < call.outputs) storeAs<T>(sharedTiles + call.tiles[call.inputs + k], place, outputs[k]);
    }
  });
}

template <class T, class Op, class Accepted, ops::Family Family, int OpNum, class Values>
__device__ __forceinline__ void applyRow(const ops::Constants& constants, Values& x, const Values& y) {
  if constexpr (!Accepted::template kHas<T> || !kFuses<Op> || kIsWide<Op> ||
                !ops::kIsFirstRow<Op, Accepted, Family, OpNum>) {
    __builtin_unreachable();
  } else if constexpr (Op::kInputs == 1) {
    applyToAll<Op>(constants, &x, x);
  } else {
    applyToAll<Op>(constants, &x, x, y);
  }
}

// One switch over all tables, with the case labels of codeOf().
#pragma push_macro("TADPOLE_FAMILY_CASE")
#undef TADPOLE_FAMILY_CASE
#define TADPOLE_FAMILY_CASE(FAMILY, TABLE, ...) BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW_CASE, FAMILY, TABLE)
#define TADPOLE_ROW_CASE(r, FAMILY, row)                                                                        \
  case codeOf({ops::Family::FAMILY, BOOST_PP_TUPLE_ELEM(0, row)}):                                              \
    return applyRow<T, ops::BOOST_PP_TUPLE_ELEM(1, row), ops::BOOST_PP_TUPLE_ELEM(2, row), ops::Family::FAMILY, \
                    BOOST_PP_TUPLE_ELEM(0, row)>(constants, x, y);

/// A way through the switch that left x as it was would copy all of it before the jump, so there is none.
template <class T, class Values>
__device__ __forceinline__ void act(int action, const ops::Constants& constants, Values& x, const Values& y) {
  switch (action) {
    TADPOLE_MAP_CASES(action, )
    case Command::kSetX:
      x = y;
      return;
    default:
      __builtin_unreachable();
  }
}
#undef TADPOLE_ROW_CASE
#pragma pop_macro("TADPOLE_FAMILY_CASE")

template <class T>
__device__ __forceinline__ void runCommands(const FusedArguments& arguments, const FusedStage& stage,
                                            const TilePlace& place, Edges edges) {
  using Values = Registers<T, kFusedPacks>;
  constexpr auto kAsItIs = [](T value) { return value; };
  forEachPass<T, kFusedPacks>(stage.elements, [&](PackPlaces<kFusedPacks> places) {
    Values x;
#pragma unroll 1
    for (int index = stage.first; index < stage.end; ++index) {
      const Command& command = arguments.commands[index];
      if (command.xFrom >= 0) loadAs<T>(command.xFrom, ~0, places, x, kAsItIs);
      Values y;
      switch (command.load) {
        case Command::kLoadNothing:
          break;
        case Command::kLoadX:
          y = x;
          break;
        case Command::kLoadConstant:
#pragma unroll
          for (T& element : y.at) element = bitCast<T>(static_cast<math::Bits<T>>(command.bits));
          break;
        case Command::kLoadPlain:
          loadAs<T>(command.from, ~0, places, y, kAsItIs);
          break;
        case Command::kLoadConverted:
          loadDense<true>(command.from, command.loadType, ~0, places, y);
          break;
        case Command::kLoadView:
          loadViewed<true>(command.from, command.loadType, arguments.views[command.view], places, y);
          break;
        default:
          __builtin_unreachable();
      }
      if (command.action != Command::kNothing) act<T>(command.action, arguments.constants[command.constants], x, y);

      if (command.store == Command::kStoreNothing) continue;
      if (command.store == Command::kStorePlain) {
        storeAs<T>(sharedTiles + command.to, places, x);
        continue;
      }
      const OutputTile tile = command.store == Command::kStoreConverted
                                  ? OutputTile(command.to)
                                  : OutputTile(arguments.operands[command.to], place, edges);
      tile.store(command.storeType, places, x);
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
    if (arguments.parts == 1 && thread.leads())
      result.store(sharedTiles + reduction.tile, reduction.resultType, thread.tad());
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
      if (((arguments.tiled >> k) & 1) != 0) startTile<void>(input, {}, place, edges);
    }
    awaitTiles();
#pragma unroll 1
    for (int index = 0; index < arguments.stageCount; ++index) {
      const FusedStage& stage = arguments.stages[index];
      if (index > 0) __syncthreads();
      if (stage.kind == FusedStage::kCommands) {
        runCommands<T>(arguments, stage, place, edges);
      } else if (stage.kind == FusedStage::kWideCall) {
        const WideCall& call = arguments.wideCalls[stage.first];
        runWideCall<T>(call, arguments.constants[call.constants], stage.elements);
      } else if constexpr (sizeof(T) >= 4) {
        runReduction<T>(arguments, arguments.reductions[stage.first], place, edges, share);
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
