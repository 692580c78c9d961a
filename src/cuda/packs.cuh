// Between tiles of raw bytes and registers of the compute type: the loads and stores that switch on the storage type.
#pragma once

#include "cuda/movers.cuh"
#include "helpers/dispatch.hpp"

namespace tadpole::cuda {

/// At most a vector, so that neighbouring threads touch neighbouring memory.
template <class T>
inline constexpr int kPack = sizeof(T) == 8 ? 2 : kMaxPack;

template <class T, int Count>
struct alignas(Count * sizeof(T) < kVectorBytes ? Count * sizeof(T) : kVectorBytes) Elements {
  T at[Count];
};

/// A thread's share of one pass over a tile: `Packs` packs, far enough apart that each is coalesced.
template <class T, int Packs>
struct Registers {
  static constexpr int kCount = Packs * kPack<T>;
  T at[kCount];
};

/// The first element of each pack.
template <int Packs>
struct PackPlaces {
  int at[Packs];
};

/// Calls visit(places) for this thread's share of a tile. At the end of the tile, a pack may come twice.
template <class T, int Packs, class Visit>
__device__ __forceinline__ void forEachPass(int elements, Visit visit) {
  constexpr int kStep = kThreads * kPack<T>;
#pragma unroll 1
  for (int first = threadIdx.x * kPack<T>; first < elements; first += Packs * kStep) {
    PackPlaces<Packs> places;
#pragma unroll
    for (int k = 0; k < Packs; ++k) places.at[k] = first + (k * kStep) < elements ? first + (k * kStep) : first;
    visit(places);
  }
}

template <class Stored, class T, int Packs, class Read>
__device__ __forceinline__ void loadAs(int start, int mask, PackPlaces<Packs> places, Registers<T, Packs>& values,
                                       Read read) {
  const auto* tile = reinterpret_cast<const Stored*>(sharedTiles + start);
#pragma unroll
  for (int k = 0; k < Packs; ++k) {
    const auto stored = *reinterpret_cast<const Elements<Stored, kPack<T>>*>(tile + (places.at[k] & mask));
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) values.at[(k * kPack<T>)+i] = read(stored.at[i]);
  }
}

__device__ __forceinline__ int indexIn(const View& view, int element) {
  const std::uint32_t run = view.run.divide(element);
  return (element * view.steps[0]) + (run * view.steps[1]) + (view.count.divide(run) * view.steps[2]);
}

/// Runs the statement with `Stored` naming the type: any type, or else one whose kernel type is T.
#define TADPOLE_BY_STORED_TYPE(AnyType, T, type, ...)                       \
  if constexpr (AnyType) {                                                  \
    BUILD_SINGLE_SELECTOR(type, Stored, TADPOLE_COMMON_TYPES, __VA_ARGS__); \
  } else if (std::same_as<T, float> && isHalf(type)) {                      \
    BUILD_SINGLE_SELECTOR(type, Stored, TADPOLE_HALF_TYPES, __VA_ARGS__);   \
  } else {                                                                  \
    using Stored = T;                                                       \
    __VA_ARGS__;                                                            \
  }

template <bool AnyType, class T, int Packs>
__device__ __forceinline__ void loadViewed(int start, DataType type, const View& given, PackPlaces<Packs> places,
                                           Registers<T, Packs>& values) {
  const View view = given;
  const std::byte* tile = sharedTiles + start;
  if (view.packs != View::kScattered) {
#pragma unroll
    for (int k = 0; k < Packs; ++k) places.at[k] = indexIn(view, places.at[k]);
  }
  if (view.packs == View::kAdjacent && type == kDataTypeOf<T>)
    return loadAs<T>(start, ~0, places, values, [](T value) { return value; });
  if (view.packs == View::kSame) {
    TADPOLE_BY_STORED_TYPE(
        AnyType, T, type, _Pragma("unroll") for (int k = 0; k < Packs; ++k) {
          const T value = convert<T>(reinterpret_cast<const Stored*>(tile)[places.at[k]]);
          _Pragma("unroll") for (int i = 0; i < kPack<T>; ++i) values.at[(k * kPack<T>)+i] = value;
        })
    return;
  }
  int indices[Packs * kPack<T>];
  if (view.packs == View::kScattered) {
#pragma unroll
    for (int i = 0; i < Packs * kPack<T>; ++i)
      indices[i] = indexIn(view, min(places.at[i / kPack<T>] + (i % kPack<T>), view.last));
  } else {
#pragma unroll
    for (int i = 0; i < Packs * kPack<T>; ++i) indices[i] = places.at[i / kPack<T>] + (i % kPack<T> * view.steps[0]);
  }
  TADPOLE_BY_STORED_TYPE(
      AnyType, T, type, _Pragma("unroll") for (int i = 0; i < Packs * kPack<T>; ++i) {
        values.at[i] = convert<T>(reinterpret_cast<const Stored*>(tile)[indices[i]]);
      })
}

/// Unless `AnyType`, an integer T is never loaded from a float.
template <bool AnyType, class T, int Packs>
__device__ __forceinline__ void loadDense(int start, DataType type, int mask, PackPlaces<Packs> places,
                                          Registers<T, Packs>& values) {
  const auto asValue = [](auto stored) { return convert<T>(stored); };
  if (type == kDataTypeOf<T>) return loadAs<T>(start, mask, places, values, asValue);
  if constexpr (AnyType || std::floating_point<T>) {
    BUILD_SINGLE_SELECTOR(type, Stored, TADPOLE_COMMON_TYPES,
                          return loadAs<Stored>(start, mask, places, values, asValue));
  } else {
    BUILD_SINGLE_SELECTOR(type, Stored, TADPOLE_BOOL_TYPES TADPOLE_INTEGER_TYPES,
                          return loadAs<Stored>(start, mask, places, values, asValue));
  }
  // A way out that left the values unset would keep their registers for the whole kernel.
  __builtin_unreachable();
}

template <class T, int Packs>
__device__ __forceinline__ Registers<T, Packs> loadPacks(const TileOperand& operand, PackPlaces<Packs> places) {
  Registers<T, Packs> values;
  loadDense<false>(operand.tile, operand.source.type, operand.mask, places, values);
  return values;
}

/// For an input that is a truth value or a shift count, as ops::Reading describes.
template <class T, int Packs>
__device__ __forceinline__ Registers<T, Packs> loadNarrowedPacks(const TileOperand& operand, PackPlaces<Packs> places) {
  Registers<T, Packs> values;
  const bool isCount = operand.source.reading == ops::Reading::ShiftCount;
  // A float is 0 when all bits but its sign are.
  const int ignoredBits = isFloat(operand.source.type) ? 1 : 0;
  const auto narrowed = [=](auto word) {
    return static_cast<T>(isCount ? ops::readShiftCount(word) : static_cast<decltype(word)>(word << ignoredBits) != 0);
  };
  TADPOLE_BY_SIZE(sizeOf(operand.source.type), loadAs<Word>(operand.tile, operand.mask, places, values, narrowed))
  return values;
}

template <class Stored, class T, int Packs>
__device__ __forceinline__ void storeAs(std::byte* tile, PackPlaces<Packs> places, const Registers<T, Packs>& values) {
#pragma unroll
  for (int k = 0; k < Packs; ++k) {
    Elements<Stored, kPack<T>> stored;
#pragma unroll
    for (int i = 0; i < kPack<T>; ++i) stored.at[i] = convert<Stored>(values.at[(k * kPack<T>)+i]);
    *reinterpret_cast<Elements<Stored, kPack<T>>*>(reinterpret_cast<Stored*>(tile) + places.at[k]) = stored;
  }
}

/// Where a kernel puts an output's tile: straight into memory if it can, or else into shared memory for flush().
class OutputTile {
 public:
  __device__ __forceinline__ OutputTile() {}
  __device__ __forceinline__ OutputTile(const TileOperand& operand, const TilePlace& place, Edges edges)
      : tile_(isDirect(operand, place, edges) ? operand.source.data + (place.offsetOf(operand) * operand.size)
                                              : sharedTiles + operand.tile) {}
  /// A tile that stays in shared memory.
  __device__ __forceinline__ explicit OutputTile(int start) : tile_(sharedTiles + start) {}

  template <class T, int Packs>
  __device__ __forceinline__ void store(DataType type, PackPlaces<Packs> places,
                                        const Registers<T, Packs>& values) const {
    if (type == kDataTypeOf<T>) return storeAs<T>(tile_, places, values);
    BUILD_SINGLE_SELECTOR(type, Stored, TADPOLE_COMMON_TYPES, storeAs<Stored>(tile_, places, values));
  }

  /// All threads must call it.
  __device__ __forceinline__ static void flush(const TileOperand& operand, const TilePlace& place, Edges edges) {
    if (isDirect(operand, place, edges)) return;
    __syncthreads();
    storeTile(operand, place.offsetOf(operand), edges);
  }

 private:
  __device__ __forceinline__ static bool isDirect(const TileOperand& operand, const TilePlace& place, Edges edges) {
    return operand.direct && edges.fields == place.grid.full.fields;
  }

  std::byte* tile_;
};

}  // namespace tadpole::cuda
