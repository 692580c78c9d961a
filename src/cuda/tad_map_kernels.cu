// Reduce, then map, in one pass over memory: IsMax and the softmax family on TADs that fit a tile. The compute type is
// TADPOLE_TYPE.
#include "cuda/runtime.hpp"
#include "cuda/tad_threads.cuh"

namespace tadpole::cuda {
namespace {

/// Loads a tile, and lets `rewrite(thread, edges, tads)` replace each TAD's elements with z's.
template <class T, bool WritesTile, class Rewrite>
__device__ __forceinline__ void mapTads(const ReduceArguments& arguments, Rewrite rewrite) {
  const TilePlace tads{arguments.grid, blockIdx.x, 0, arguments.grid.rank};
  const Edges edges = tads.trim(arguments.grid.full);
  cookTiles<T>(arguments, tads, {arguments.grid, 0, 0, 0}, edges);
  TadThread thread(arguments);
  thread.forEachPass(edges, [&] { rewrite(thread, edges, tads); });
  if constexpr (WritesTile) {
    __syncthreads();
    const TileOperand& z = arguments.operands[Role::kZ];
    const OutputTile output(z, tads, edges);
    const CookedTile& cooked = arguments.cooked[Role::kX];
    forEachPass<T, 2>(cooked.elements, [&](PackPlaces<2> places) {
      Registers<T, 2> values;
      loadAs<T>(cooked.tile, ~0, places, values, [](T value) { return value; });
      output.store(z.source.type, places, values);
    });
    OutputTile::flush(z, tads, edges);
  }
}

template <class T>
__global__ void __launch_bounds__(kThreads, 7) isMaxKernel(const __grid_constant__ ReduceArguments arguments) {
  using State = ops::reduce::Best<ops::reduce::Index<T>>;
  mapTads<T, true>(arguments, [&](const TadThread& thread, Edges edges, const TilePlace& /*tads*/) {
    State state = State::start();
    TADPOLE_FOR_CARRIER(arguments.op, accumulate<Op, T>(arguments, thread, edges, 0, state));
    thread.mergeAll(state);
    // A whole TAD in a tile is in c order, so its positions are its r.
    int picked = -1;
    TADPOLE_FOR_CARRIER(arguments.op, picked = Op::template finish<T>(arguments.constants, state, arguments.length));
    thread.forEachElement<T>(arguments, edges, [picked](int r, T& x, const T& /*y*/) { x = r == picked ? 1 : 0; });
  });
}

template <class T, class Op>
__global__ void __launch_bounds__(kThreads, 7) softmaxKernel(const __grid_constant__ ReduceArguments arguments) {
  using Max = ops::reduce::Max;
  static_assert(sizeof(typename Op::template State<T>) <= kMostTadMapStateBytes);
  constexpr bool kMaps = requires { typename Op::Epilogue; };
  mapTads<T, kMaps>(arguments, [&](const TadThread& thread, Edges edges, const TilePlace& tads) {
    auto largest = Max::State<T>::start();
    accumulate<Max, T>(arguments, thread, edges, 0, largest);
    thread.mergeAll(largest);
    const T pivot = largest.value();
    auto state = Op::template State<T>::start();
    thread.forEachElement<T>(arguments, edges, [&](int /*r*/, const T& x, const T& /*y*/) {
      Op::step(arguments.constants, state, x, pivot);
    });
    thread.mergeAll(state);
    const T result = Op::template finish<T>(arguments.constants, state, arguments.length);
    if constexpr (kMaps) {
      thread.forEachElement<T>(arguments, edges,
                               [&](int /*r*/, T& x, const T& /*y*/) { x = Op::Epilogue::op(x, pivot, result); });
    } else if (thread.leads()) {
      const TileOperand& z = arguments.operands[Role::kZ];
      Result<T> stored;
      stored.set(result);
      stored.store(z, tads.offsetOf(z), edges, thread.tad());
    }
  });
}

}  // namespace

template <class T>
void launchTadMap(const ReduceArguments& arguments, const Launch& launch) {
  if (arguments.op.family != ops::Family::Softmax) return launchKernel(isMaxKernel<T>, arguments, launch);
  if constexpr (std::floating_point<T>) {
    DISPATCH_BY_OPNUM(arguments.op.opNum, TADPOLE_SOFTMAX_OPS, launchKernel(softmaxKernel<T, Op>, arguments, launch));
  }
}

template void launchTadMap<TADPOLE_TYPE>(const ReduceArguments&, const Launch&);

}  // namespace tadpole::cuda
