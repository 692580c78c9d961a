// Uniform and normal draws from Philox4x32-10. A draw depends on the seed, the position and an index alone.
#pragma once

#include <Random123/philox.h>

#include <cstdint>

#include "../math.hpp"
#include "operands.hpp"

namespace tadpole::ops::random {

/// The draws of one Philox block: four floats or two doubles.
template <std::floating_point T>
struct Draws {
  static constexpr int kCount = 16 / sizeof(T);
  T values[kCount];
};

/// The counter is (position + index, lane), and the key is the seed. Lane 0 serves u(i) and g(i).
TADPOLE_OP philox4x32_ctr_t philoxBlock(Generator generator, std::uint64_t index, std::uint32_t lane) {
  const std::uint64_t count = generator.position + index;
  const philox4x32_ctr_t counter{{static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(count >> 32), lane, 0}};
  const philox4x32_key_t key{
      {static_cast<std::uint32_t>(generator.seed), static_cast<std::uint32_t>(generator.seed >> 32)}};
  return philox4x32_R(10, counter, key);
}

/// The top 24 bits of a word, in [0, 1). Conversions go through int32, which every SIMD unit has.
TADPOLE_OP float toUnit(std::uint32_t word) {
  return static_cast<float>(static_cast<std::int32_t>(word >> 8)) * 0x1p-24F;
}

/// The top 27 and 26 bits of two words, in [0, 1).
TADPOLE_OP double toUnit(std::uint32_t high, std::uint32_t low) {
#ifdef __CUDA_ARCH__
  // The same bits from one conversion, which is the slow step there.
  return static_cast<double>((std::uint64_t{high >> 5} << 26) | (low >> 6)) * 0x1p-53;
#else
  return (static_cast<std::int32_t>(high >> 5) * 0x1p-27) + (static_cast<std::int32_t>(low >> 6) * 0x1p-53);
#endif
}

template <std::floating_point T>
TADPOLE_OP Draws<T> uniformDraws(const philox4x32_ctr_t& block) {
  if constexpr (math::kIsFloat32<T>) {
    return {{toUnit(block.v[0]), toUnit(block.v[1]), toUnit(block.v[2]), toUnit(block.v[3])}};
  } else {
    return {{toUnit(block.v[0], block.v[1]), toUnit(block.v[2], block.v[3])}};
  }
}

/// The Box-Muller transform of a `tail` in (0, 1] and a `turn` in [0, 1).
template <std::floating_point T>
TADPOLE_OP void toNormalPair(T tail, T turn, T& first, T& second) {
  const T radius = math::normalRadius(tail);
  const math::SinCos<T> angle = math::sinCosOfSmall(static_cast<T>(2 * math::kPi) * (turn - T{0.5}));
  first = radius * angle.cos;
  second = radius * angle.sin;
}

template <std::floating_point T>
TADPOLE_OP Draws<T> normalDraws(const philox4x32_ctr_t& block) {
  Draws<T> draws;
  if constexpr (math::kIsFloat32<T>) {
    // 31 bits in the radius reach 6.6 deviations.
    const auto tailOf = [](std::uint32_t word) {
      return (static_cast<float>(static_cast<std::int32_t>(word >> 1)) + 0.5F) * 0x1p-31F;
    };
    toNormalPair(tailOf(block.v[0]), toUnit(block.v[1]), draws.values[0], draws.values[1]);
    toNormalPair(tailOf(block.v[2]), toUnit(block.v[3]), draws.values[2], draws.values[3]);
  } else {
    const Draws<double> uniform = uniformDraws<double>(block);
    toNormalPair(1 - uniform.values[0], uniform.values[1], draws.values[0], draws.values[1]);
  }
  return draws;
}

/// As many further draws as one element needs, from lanes 1 and up of its own counter.
class Stream {
 public:
  TADPOLE_OP Stream(Generator generator, std::uint64_t index) : generator_(generator), index_(index) {}

  TADPOLE_OP double uniform() {
    hasSpare_ = !hasSpare_;
    if (!hasSpare_) return spare_;
    const Draws<double> draws = uniformDraws<double>(philoxBlock(generator_, index_, ++lane_));
    spare_ = draws.values[1];
    return draws.values[0];
  }
  TADPOLE_OP double normal() { return normalDraws<double>(philoxBlock(generator_, index_, ++lane_)).values[0]; }

 private:
  Generator generator_;
  std::uint64_t index_;
  std::uint32_t lane_ = 0;
  bool hasSpare_ = false;
  double spare_ = 0;
};

}  // namespace tadpole::ops::random
