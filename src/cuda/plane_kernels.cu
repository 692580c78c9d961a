// Reductions, IsMax and softmax on short TADs, where finding a TAD's threads would cost more than its elements. The
// compute type is TADPOLE_TYPE.
#include "cuda/runtime.hpp"
#include "cuda/tad_threads.cuh"

namespace tadpole::cuda {
namespace {

using ops::reduce::Index;

/// One value for each of a thread's TADs.
template <class T>
using PerTad = Registers<T, 1>;

template <class T>
__device__ __forceinline__ PerTad<T> readPlane(const PlaneArguments& arguments, Role role, int plane,
                                               PackPlaces<1> first) {
  const CookedTile& cooked = arguments.cooked[role];
  const PackPlaces<1> place{{first.at[0] + (plane * cooked.along)}};
  const auto read = [&]<class Stored>(Stored /*type*/) {
    PerTad<T> values;
    loadAs<Stored>(cooked.tile, ~0, place, values, [](Stored value) { return convert<T>(value); });
    return values;
  };
  if constexpr (std::same_as<T, float>) {
    if (const DataType type = arguments.tileTypes[role]; type != DataType::FLOAT32)
      return type == DataType::HALF ? read(float16{}) : read(bfloat16{});
  }
  return read(T{});
}

/// Those of any op that computes in T, so that there is one store per type of result and not per op.
template <class T>
struct Results {
  PerTad<T> values;
  PerTad<Index<T>> wholes;
  bool areWhole;
};

template <class Op, class T>
__device__ __forceinline__ void reducePlanes(const PlaneArguments& arguments, PackPlaces<1> first,
                                             Results<T>& results) {
  using State = typename Op::template State<T>;
  State states[kPack<T>];
#pragma unroll
  for (State& state : states) state = State::start();
  [[maybe_unused]] Leader<Op, T> leaders[kPack<T>];
#pragma unroll 1
  for (int plane = 0; plane < arguments.length; ++plane) {
    const PerTad<T> x = readPlane<T>(arguments, Role::kX, plane, first);
    const PerTad<T> y = Op::kInputs == 2 ? readPlane<T>(arguments, Role::kY, plane, first) : x;
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) {
      if constexpr (ops::reduce::IsSelection<Op>) {
        leaders[i].take(arguments.constants, x.at[i], plane);
      } else {
        ops::reduce::step<Op>(arguments.constants, states[i], x.at[i], y.at[i]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < kPack<T>; ++i) {
    if constexpr (ops::reduce::IsSelection<Op>) Op::template offer<Index<T>>(states[i], leaders[i].key, leaders[i].at);
    const auto result = Op::template finish<T>(arguments.constants, states[i], arguments.length);
    results.areWhole = !std::same_as<decltype(result), const T>;
    if constexpr (std::same_as<decltype(result), const T>) results.values.at[i] = result;
    if constexpr (std::integral<decltype(result)>) results.wholes.at[i] = result;
  }
}

template <class Op, class T>
__device__ __forceinline__ void applyEpilogue(PerTad<T>& x, const PerTad<T>& pivots, const PerTad<T>& results) {
  if constexpr (requires { typename Op::Epilogue; }) {
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) x.at[i] = Op::Epilogue::op(x.at[i], pivots.at[i], results.at[i]);
  }
}

template <class T>
__device__ __forceinline__ PerTad<T> mapPlane(const PlaneArguments& arguments, int plane, PackPlaces<1> first,
                                              const Results<T>& results) {
  PerTad<T> z;
  if constexpr (std::floating_point<T>) {
    if (arguments.op.family == ops::Family::Softmax) {
      z = readPlane<T>(arguments, Role::kX, plane, first);
      const PerTad<T> pivots = readPlane<T>(arguments, Role::kY, 0, first);
      DISPATCH_BY_OPNUM(arguments.op.opNum, TADPOLE_SOFTMAX_OPS, applyEpilogue<Op>(z, pivots, results.values));
      return z;
    }
  }
#pragma unroll
  for (int i = 0; i < kPack<T>; ++i) z.at[i] = results.wholes.at[i] == plane ? 1 : 0;
  return z;
}

template <class T>
__global__ void __launch_bounds__(kThreads, 6) planeKernel(const __grid_constant__ PlaneArguments arguments) {
  const TilePlace place{arguments.grid, blockIdx.x, 0, arguments.grid.rank};
  const Edges edges = place.trim(arguments.grid.full);
  const TileOperand& z = arguments.operands[Role::kZ];
  const OutputTile output(z, place, edges);
  cookTiles<T>(arguments, place, {arguments.grid, 0, 0, 0}, edges);

  forEachPass<T, 1>(arguments.tads, [&](PackPlaces<1> first) {
    Results<T> results;
    if (std::floating_point<T> && arguments.op.family == ops::Family::Softmax && arguments.inputs == 1) {
      reducePlanes<ops::reduce::Max>(arguments, first, results);
      storeAs<T>(sharedTiles + arguments.cooked[Role::kY].tile, first, results.values);
    }
    TADPOLE_DISPATCH(
        arguments.op, TADPOLE_REDUCTION_CASES,
        if constexpr (Accepted::template kHas<T> && ops::kIsFirstRow<Op, Accepted, kFamily, kOpNum>) {
          reducePlanes<Op>(arguments, first, results);
        });
    if (results.areWhole && !arguments.mapsTads) return output.store(z.source.type, first, results.wholes);
#pragma unroll 1
    for (int plane = 0; plane < (arguments.mapsTads ? arguments.length : 1); ++plane) {
      output.store(z.source.type, PackPlaces<1>{{first.at[0] + (plane * arguments.cooked[Role::kX].along)}},
                   arguments.mapsTads ? mapPlane(arguments, plane, first, results) : results.values);
    }
  });
  OutputTile::flush(z, place, edges);
}

}  // namespace

template <class T>
void launchPlanes(const PlaneArguments& arguments, const Launch& launch) {
  launchKernel(planeKernel<T>, arguments, launch);
}

template void launchPlanes<TADPOLE_TYPE>(const PlaneArguments&, const Launch&);

}  // namespace tadpole::cuda
