// How the threads of a block share the TADs of a tile: a thread, part of a warp or several warps for each.
#pragma once

#include "cuda/launch.hpp"
#include "cuda/packs.cuh"
#include "ops/rows.hpp"

namespace tadpole::cuda {

using Role = loops::ReducePlan::Role;

/// Loads the inputs' tiles, and converts them to T.
template <class T, class Arguments>
__device__ __forceinline__ void cookTiles(const Arguments& arguments, const TilePlace& tads, const TilePlace& part,
                                          Edges edges) {
  bool converts = false;
#pragma unroll 1
  for (int role = 0; role < arguments.inputs; ++role) {
    const TileOperand& input = arguments.operands[role];
    startLoad(input, tads.offsetOf(input) + part.offsetOf(input), edges, arguments.grid.full);
    converts |= input.tile != arguments.cooked[role].tile;
  }
  awaitTiles();
  if (!converts) return;
#pragma unroll 1
  for (int role = 0; role < arguments.inputs; ++role) {
    const TileOperand& input = arguments.operands[role];
    if (input.tile == arguments.cooked[role].tile) continue;
    forEachPass<T, 2>(arguments.cooked[role].elements, [&](PackPlaces<2> places) {
      storeAs<T>(sharedTiles + arguments.cooked[role].tile, places, loadPacks<T>(input, places));
    });
  }
  __syncthreads();
}

/// Merges the states of each run of `lanes` neighbours in a warp. All of them get the result.
template <class State>
__device__ __forceinline__ void mergeLanes(State& state, int lanes) {
#pragma unroll 1
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    State other;
#pragma unroll
    for (int k = 0; k < State::kSlots; ++k) other.slots[k] = __shfl_xor_sync(~0U, state.slots[k], distance);
    state.merge(other);
  }
}

/// The result of any op that computes in T, so that there is one store per type of result and not per op.
template <class T>
class Result {
 public:
  template <class Given>
  __device__ __forceinline__ void set(Given result) {
    isWhole_ = !std::same_as<Given, T>;
    if constexpr (std::same_as<Given, T>) {
      value_ = result;
    } else {
      whole_ = result;
    }
  }

  __device__ __forceinline__ void store(std::byte* data, DataType type, std::int64_t index) const {
    isWhole_ ? storeAs(data, type, index, whole_) : storeAs(data, type, index, value_);
  }

  /// As that of one of a tile's TADs.
  __device__ __forceinline__ void store(const TileOperand& z, std::int64_t corner, Edges edges, int tad) const {
    store(z.source.data, z.source.type,
          corner + (z.walk.rank == 1 ? tad * z.walk.axes[0].stride : Walker(z.walk, edges).find(tad).offset));
  }

 private:
  template <class Given>
  __device__ __forceinline__ static void storeAs(std::byte* data, DataType type, std::int64_t index, Given result) {
    if (type == kDataTypeOf<Given>) {
      reinterpret_cast<Given*>(data)[index] = result;
      return;
    }
    BUILD_SINGLE_SELECTOR(type, Stored, TADPOLE_COMMON_TYPES,
                          reinterpret_cast<Stored*>(data)[index] = convert<Stored>(result));
  }

  T value_{};
  ops::reduce::Index<T> whole_{};
  bool isWhole_ = false;
};

/// One thread's part in a pass over some of a tile's TADs.
class TadThread {
 public:
  __device__ __forceinline__ explicit TadThread(const TadGeometry& geometry) : geometry_(geometry) {
    const int group = threadIdx.x >> (31 - __clz(geometry.lanes));
    team_ = geometry.tadsPerPass.divide(group);
    seat_ = group - (team_ * geometry.tadsPerPass.value);
    rank_ = (team_ * geometry.lanes) + (threadIdx.x & (geometry.lanes - 1));
  }

  /// Calls visit() for each pass. All threads make all passes, some of them without a TAD.
  template <class Visit>
  __device__ __forceinline__ void forEachPass(Edges edges, Visit visit) {
    const int tads = geometry_.outer.in(edges)*geometry_.inner.size;
#pragma unroll 1
    for (int first = 0; first < tads; first += geometry_.tadsPerPass.value) {
      tad_ = first + seat_;
      outer_ = geometry_.innerCount.divide(tad_);
      inner_ = tad_ - (outer_ * geometry_.inner.size);
      active_ = tad_ < tads && inner_ < geometry_.inner.in(edges) && team_ < geometry_.teams;
      visit();
    }
  }

  [[nodiscard]] __device__ __forceinline__ int tad() const { return tad_; }
  [[nodiscard]] __device__ __forceinline__ int firstElement() const { return rank_; }
  [[nodiscard]] __device__ __forceinline__ bool hasElements(Edges edges) const {
    return active_ && rank_ < geometry_.along.in(edges);
  }
  /// True for one thread of each TAD.
  [[nodiscard]] __device__ __forceinline__ bool leads() const { return active_ && rank_ == 0; }

  /// This thread's first element of a tile.
  template <class T>
  [[nodiscard]] __device__ __forceinline__ T* firstIn(const CookedTile& cooked) const {
    return reinterpret_cast<T*>(sharedTiles + cooked.tile) + (outer_ * cooked.outer) + (rank_ * cooked.along) +
           (inner_ * cooked.inner);
  }

  /// Calls visit(r, x, y) for this thread's elements, r rising. x is a reference into the tile. Each `Run` of them is
  /// first offered to takeRun(forRun), which may call forRun(visit) and gives true if it has dealt with them.
  template <class T, int Run = 8, class Visit, class TakeRun = std::nullptr_t>
  __device__ __forceinline__ void forEachElement(const TileReduction& reduction, Edges edges, Visit visit,
                                                 TakeRun takeRun = {}) const {
    const int threads = geometry_.lanes * geometry_.teams;
    const int end = active_ ? geometry_.along.in(edges) : 0;
    T* x = firstIn<T>(reduction.cooked[Role::kX]);
    const T* y = firstIn<T>(reduction.cooked[Role::kY]);
    const int xStep = threads * reduction.cooked[Role::kX].along;
    const int yStep = threads * reduction.cooked[Role::kY].along;
    int r = rank_;
    const auto forRun = [&](auto each) {
#pragma unroll
      for (int k = 0; k < Run; ++k) each(r + (k * threads), x[k * xStep], y[k * yStep]);
    };
#pragma unroll 1
    for (; r + ((Run - 1) * threads) < end; r += Run * threads, x += Run * xStep, y += Run * yStep) {
      if constexpr (std::same_as<TakeRun, std::nullptr_t>) {
        forRun(visit);
      } else if (!takeRun(forRun)) {
        break;
      }
    }
#pragma unroll 1
    for (; r < end; r += threads, x += xStep, y += yStep) visit(r, *x, *y);
  }

  /// Where this thread's block leaves the TAD's state, among those of all splits.
  [[nodiscard]] __device__ __forceinline__ std::int64_t partialIndex(std::uint32_t tile, std::uint32_t split) const {
    return (((std::int64_t{tile} * geometry_.tadsPerPass.value) + tad_) * geometry_.splits) + split;
  }

  /// Merges the states of a TAD's threads. All of them get the result, and all threads must call it.
  template <class State>
  __device__ __forceinline__ void mergeAll(State& state) const {
    mergeLanes(state, geometry_.lanes);
    if (geometry_.teams == 1) return;
    auto* states = reinterpret_cast<State*>(sharedTiles + geometry_.exchange) + (seat_ * geometry_.teams);
    __syncthreads();
    if (team_ < geometry_.teams && (rank_ & (geometry_.lanes - 1)) == 0) states[team_] = state;
    __syncthreads();
    state = states[0];
#pragma unroll 1
    for (int team = 1; team < geometry_.teams; ++team) state.merge(states[team]);
  }

 private:
  const TadGeometry& geometry_;
  int team_, seat_, rank_;
  int tad_, outer_, inner_;
  bool active_;
};

/// An index op's choice among elements that come in rising order, where only the keys need comparing.
template <class Op, class T>
struct Leader {
  int at = 0;
  ops::reduce::Index<T> key = kLowest<ops::reduce::Index<T>>;

  __device__ __forceinline__ void take(const ops::Constants& constants, T x, int where) {
    const ops::reduce::Index<T> given = Op::key(constants, x);
    if (Op::kPrefersLast ? given >= key : given > key) at = where;
    key = math::max(key, given);
  }
};

/// Takes a thread's elements of a tile into its state. `origin` is the position of the tile's first, for an index op.
template <class Op, class T, class Stored = T, class State>
__device__ __forceinline__ void accumulate(const TileReduction& arguments, const TadThread& thread, Edges edges,
                                           std::int64_t origin, State& state) {
  if constexpr (ops::reduce::IsSelection<Op>) {
    Leader<Op, T> leader{thread.firstElement()};
    thread.forEachElement<Stored>(arguments, edges, [&](int r, const Stored& x, const Stored& /*y*/) {
      leader.take(arguments.constants, convert<T>(x), r);
    });
    if (thread.hasElements(edges))
      Op::offer(state, leader.key, static_cast<typename State::Slot>(origin + (leader.at * arguments.positionStep)));
  } else if constexpr (Op::kPivot != ops::reduce::Pivot::None) {
    const T pivot = thread.hasElements(edges) ? convert<T>(*thread.firstIn<Stored>(arguments.cooked[Role::kY])) : T{};
    thread.forEachElement<Stored>(arguments, edges, [&](int /*r*/, const Stored& x, const Stored& /*y*/) {
      Op::step(arguments.constants, state, convert<T>(x), pivot);
    });
  } else {
    const auto stepInto = [&](auto& into) {
      return [&](int /*r*/, const Stored& x, const Stored& y) {
        ops::reduce::step<Op>(arguments.constants, into, convert<T>(x), convert<T>(y));
      };
    };
    if constexpr (ops::reduce::TakesShortSums<Op, T>) {
      // A FLOAT32 sum of eight terms keeps within half of its bound.
      thread.forEachElement<Stored, sizeof(T) == 4 ? 8 : 16>(arguments, edges, stepInto(state), [&](auto forRun) {
        auto sums = State::Short::start();
        forRun(stepInto(sums));
        if (ops::reduce::isInDoubt<Op>(sums)) return false;
        state.absorb(sums);
        return true;
      });
    } else {
      thread.forEachElement<Stored>(arguments, edges, stepInto(state));
    }
  }
}

template <class Op, class T, class State>
__device__ __forceinline__ void accumulateAsStored(const ReduceArguments& arguments, const TadThread& thread,
                                                   Edges edges, std::int64_t origin, State& state) {
  if constexpr (std::same_as<T, float>) {
    if (arguments.tileType == DataType::HALF)
      return accumulate<Op, T, float16>(arguments, thread, edges, origin, state);
    if (arguments.tileType == DataType::BFLOAT16)
      return accumulate<Op, T, bfloat16>(arguments, thread, edges, origin, state);
  } else if constexpr (std::same_as<T, std::int32_t>) {
    if (arguments.tileType == DataType::UINT8)
      return accumulate<Op, T, std::uint8_t>(arguments, thread, edges, origin, state);
  }
  accumulate<Op, T>(arguments, thread, edges, origin, state);
}

/// Ops with the same state share a kernel, and switch on the op once per pass.
template <class Op, class Accepted, class T, class State>
constexpr bool carries() {
  if constexpr (Accepted::template kHas<T>) {
    return std::same_as<typename Op::template State<T>, State>;
  } else {
    return false;
  }
}
template <class Op, class Accepted, class T, class State>
inline constexpr bool kCarries = carries<Op, Accepted, T, State>();

/// Runs the statement with `Op` naming the op, if it is one of those that carry `State` for `T`.
#define TADPOLE_FOR_CARRIER(op, ...)                                                                       \
  TADPOLE_DISPATCH(                                                                                        \
      op, TADPOLE_REDUCTION_CASES,                                                                         \
      if constexpr (kCarries<Op, Accepted, T, State> && ops::kIsFirstRow<Op, Accepted, kFamily, kOpNum>) { \
        __VA_ARGS__;                                                                                       \
      })

}  // namespace tadpole::cuda
