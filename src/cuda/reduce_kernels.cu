// The reduce kernels of one compute type, TADPOLE_TYPE.
#include "cuda/runtime.hpp"
#include "cuda/tad_threads.cuh"

namespace tadpole::cuda {
namespace {

template <class T, class State>
__device__ __forceinline__ void finishAndStore(const ReduceArguments& arguments, std::int64_t corner, Edges edges,
                                               int tad, const State& state) {
  Result<T> result;
  TADPOLE_FOR_CARRIER(arguments.op, result.set(Op::template finish<T>(arguments.constants, state, arguments.length)));
  result.store(arguments.operands[Role::kZ], corner, edges, tad);
}

template <class T, class State>
__global__ void __launch_bounds__(kThreads, sizeof(State) > 24 ? 5 : 7)
    reduceKernel(const __grid_constant__ ReduceArguments arguments) {
  const std::uint32_t split = arguments.tiles.divide(blockIdx.x);
  const TilePlace tads{arguments.grid, blockIdx.x - (split * arguments.tiles.value), arguments.partRank,
                       arguments.grid.rank};
  const Edges tadEdges = tads.trim(arguments.grid.full);
  TadThread thread(arguments);
  State state = State::start();

#pragma unroll 1
  for (std::uint32_t index = split; index < arguments.parts; index += arguments.splits) {
    const TilePlace part{arguments.grid, index, 0, arguments.partRank};
    const Edges edges = part.trim(tadEdges);
    const bool isLast = index + arguments.splits >= arguments.parts;
    cookTiles<T>(arguments, tads, part, edges);
    const std::int64_t origin = part.offsetOf(arguments.operands[Role::kY]);
    const std::int64_t corner = isLast ? tads.offsetOf(arguments.operands[Role::kZ]) : 0;
    // A tile has several passes only if it holds whole TADs, so a state outlives a part only in the one pass.
    thread.forEachPass(edges, [&] {
      TADPOLE_FOR_CARRIER(arguments.op, accumulateAsStored<Op, T>(arguments, thread, edges, origin, state));
      if (!isLast) return;
      thread.mergeAll(state);
      if (thread.leads() && arguments.splits == 1) {
        finishAndStore<T>(arguments, corner, edges, thread.tad(), state);
      } else if (thread.leads()) {
        static_cast<State*>(arguments.partial)[thread.partialIndex(tads.index, split)] = state;
      }
      state = State::start();
    });
    if (!isLast) __syncthreads();
  }
}

/// A warp for each TAD merges the states that its splits have left.
template <class T, class State>
__global__ void __launch_bounds__(kThreads) mergeKernel(const __grid_constant__ ReduceArguments arguments) {
  const std::uint32_t tad = (blockIdx.x * (kThreads / kWarp)) + (threadIdx.x / kWarp);
  const TilePlace tads{arguments.grid, arguments.tadsPerPass.divide(tad), arguments.partRank, arguments.grid.rank};
  const int inTile = tad - (tads.index * arguments.tadsPerPass.value);
  const Edges edges = tads.trim(arguments.grid.full);
  awaitEarlierKernel();
  if (tads.index >= arguments.tiles.value || Walker(arguments.operands[Role::kZ].walk, edges).find(inTile).count <= 0)
    return;
  const State* partial = static_cast<const State*>(arguments.partial) + (std::int64_t{tad} * arguments.splits);
  State state = State::start();
#pragma unroll(sizeof(State) <= 16 ? 8 : 4)
  for (int split = threadIdx.x % kWarp; split < arguments.splits; split += kWarp) state.merge(partial[split]);
  mergeLanes(state, kWarp);
  if (threadIdx.x % kWarp == 0)
    finishAndStore<T>(arguments, tads.offsetOf(arguments.operands[Role::kZ]), edges, inTile, state);
}

template <class T, class Op, class Accepted>
void launchMergeOf(const ReduceArguments& arguments, Queue queue) {
  if constexpr (Accepted::template kHas<T>) {
    const std::int64_t tads = std::int64_t{arguments.tiles.value} * arguments.tadsPerPass.value;
    launchKernel(mergeKernel<T, typename Op::template State<T>>, arguments,
                 {checkedCount(ceilDiv<std::int64_t>(tads, kThreads / kWarp)), 0, queue});
  }
}

template <class T, class State>
void launchFor(ReduceArguments& arguments, const Launch& launch) {
  static_assert(sizeof(State) <= kMostStateBytes);
  const int splits = splitsFor(reinterpret_cast<const void*>(reduceKernel<T, State>), arguments.parts, launch);
  const std::int64_t tads = splits == 1 ? 0 : std::int64_t{launch.blocks} * arguments.tadsPerPass.value;
  const Scratch partial(tads * splits * static_cast<std::int64_t>(sizeof(State)), launch.queue);
  arguments.splits = splits;
  arguments.tiles = Divisor::of(launch.blocks);
  arguments.partial = partial.data();
  launchKernel(reduceKernel<T, State>, arguments, {launch.blocks * splits, launch.sharedBytes, launch.queue});
  if (splits > 1) launchMerge<T>(arguments, launch.queue);
}

template <class T, class Op, class Accepted>
void launchOp(ReduceArguments& arguments, const Launch& launch) {
  if constexpr (Accepted::template kHas<T>) launchFor<T, typename Op::template State<T>>(arguments, launch);
}

}  // namespace

template <class T>
void launchReduction(ReduceArguments& arguments, const Launch& launch) {
  TADPOLE_DISPATCH(arguments.op, TADPOLE_REDUCTION_CASES, launchOp<T, Op, Accepted>(arguments, launch));
}

template <class T>
void launchMerge(const ReduceArguments& arguments, Queue queue) {
  TADPOLE_DISPATCH(arguments.op, TADPOLE_REDUCTION_CASES, launchMergeOf<T, Op, Accepted>(arguments, queue));
}

template void launchReduction<TADPOLE_TYPE>(ReduceArguments&, const Launch&);
template void launchMerge<TADPOLE_TYPE>(const ReduceArguments&, Queue);

}  // namespace tadpole::cuda
