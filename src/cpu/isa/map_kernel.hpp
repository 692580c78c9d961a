#pragma once

#include <utility>

#include "cpu/isa/isa.hpp"
#include "helpers/dispatch.hpp"

namespace tadpole::cpu::TADPOLE_ISA {

/// One y for all elements, read like an array.
template <class T>
struct Uniform {
  T value;
  TADPOLE_OP T operator[](std::int64_t /*index*/) const { return value; }
};

/// Kept out of the loop's own body, where OpenMP would turn every struct into an array of structs.
template <class Op, class T, class... Inputs>
TADPOLE_OP void mapElement(const ops::Constants& constants, const MapTile& tile, std::int64_t i, Inputs... inputs) {
  const auto result = ops::apply<Op>(constants, static_cast<T>(inputs[i])...);
  if constexpr (requires { result.components; }) {
    static_cast<T*>(tile.outputs[0])[i] = result.components[0];
    static_cast<T*>(tile.outputs[1])[i] = result.components[1];
    static_cast<T*>(tile.outputs[2])[i] = result.components[2];
  } else if constexpr (std::same_as<decltype(result), const bool>) {
    static_cast<std::uint8_t*>(tile.outputs[0])[i] = result ? 1 : 0;
  } else {
    static_cast<T*>(tile.outputs[0])[i] = result;
  }
}

/// Long chains of dependent arithmetic fill the processor's window before its units, unless several take turns.
#ifdef __AVX512F__
inline constexpr int kChains = 2;
#else
inline constexpr int kChains = 4;
#endif

template <class Op, class T, class... Inputs>
TADPOLE_OP void mapChains(const ops::Constants& constants, T* z, std::int64_t i, std::int64_t apart, Inputs... inputs) {
  T results[kChains];
#pragma GCC unroll 4
  for (int k = 0; k < kChains; ++k) results[k] = ops::apply<Op>(constants, static_cast<T>(inputs[i + (k * apart)])...);
#pragma GCC unroll 4
  for (int k = 0; k < kChains; ++k) z[i + (k * apart)] = results[k];
}

template <class Op, class T, class... Inputs>
TADPOLE_OP void mapInChains(const ops::Constants& constants, const MapTile& tile, Inputs... inputs) {
  const std::int64_t share = tile.blocks * (kBlock / kChains);
#pragma omp simd
  for (std::int64_t i = 0; i < share; ++i)
    mapChains<Op>(constants, static_cast<T*>(tile.outputs[0]), i, share, inputs...);
}

template <class Shortcut, class T, class... Inputs>
TADPOLE_OP bool servesAll(std::int64_t count, Inputs... inputs) {
  math::SignedBits<T> all = -1;
#pragma omp simd reduction(& : all)
  for (std::int64_t i = 0; i < count; ++i) all &= Shortcut::serves(static_cast<T>(inputs[i])...) ? -1 : 0;
  return all != 0;
}

/// The arguments are copies, so that no store can seem to change them.
template <class Op, class T, class... Inputs>
TADPOLE_OP void mapElements(const ops::Constants constants, const MapTile tile, Inputs... inputs) {
  const std::int64_t count = tile.blocks * kBlock;
  if constexpr (requires { Op::Shortcut::serves(static_cast<T>(inputs[0])...); }) {
    if (servesAll<typename Op::Shortcut, T>(count, inputs...))
      return mapInChains<typename Op::Shortcut, T>(constants, tile, inputs...);
  }
  if constexpr (std::floating_point<T> && Op::kSpec.longChain) {
    mapInChains<Op, T>(constants, tile, inputs...);
  } else {
#pragma omp simd
    for (std::int64_t i = 0; i < count; ++i) mapElement<Op, T>(constants, tile, i, inputs...);
  }
}

template <class Op, class T, std::size_t... Input>
void mapBlocks(const MapTile& tile, const ops::Constants& constants) {
  if constexpr (Op::kSpec.hoistsY) {
    if (tile.uniformY) {
      const Uniform<T> y{*static_cast<const T*>(tile.inputs[1])};
      const auto* x = static_cast<const T*>(tile.inputs[0]);
      if constexpr (requires { Op::kCheapY; }) {
        if (y.value == Op::kCheapY) return mapElements<Op, T>(constants, tile, x, Uniform<T>{Op::kCheapY});
      }
      return mapElements<Op, T>(constants, tile, x, y);
    }
  }
  mapElements<Op, T>(constants, tile, static_cast<const T*>(tile.inputs[Input])...);
}

template <class Op, class Accepted, class T, std::size_t... Input>
constexpr MapKernel kernelFor(std::index_sequence<Input...> /*inputs*/) {
  if constexpr (Accepted::template kHas<T>) {
    using Result = decltype(ops::apply<Op>(ops::Constants{}, static_cast<T>(Input)...));
    return {mapBlocks<Op, T, Input...>, std::same_as<Result, bool> ? DataType::BOOL : kDataTypeOf<T>};
  } else {
    return {};
  }
}

template <class Op, class Accepted>
MapKernel kernelFor(DataType type) {
  BUILD_SINGLE_SELECTOR(type, T, TADPOLE_KERNEL_TYPES,
                        return kernelFor<Op, Accepted, T>(std::make_index_sequence<Op::kInputs>{}));
  return {};
}

}  // namespace tadpole::cpu::TADPOLE_ISA
