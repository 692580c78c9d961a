// The two 16-bit floats. They only store: arithmetic on them happens in float.
#pragma once

#include <cstdint>

#include "portability.hpp"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace tadpole {

/// IEEE 754 binary16.
struct float16 {
  std::uint16_t bits;

  /// Rounds to nearest, ties to even. Branch-free, so that loops over it vectorise.
  TADPOLE_OP static float16 from(float value) {
#ifdef __CUDA_ARCH__
    return {__half_as_ushort(__float2half_rn(value))};
#else
    const auto word = bitCast<std::int32_t>(value);
    const std::int32_t magnitude = word & 0x7fffffff;
    // Adding 0.5 leaves a subnormal result in the low bits of the sum, rounded by the hardware.
    const std::int32_t subnormal = bitCast<std::int32_t>(bitCast<float>(magnitude) + 0.5F) - 0x3f000000;
    const std::int32_t normal = (magnitude - 0x38000000 + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    std::int32_t result = magnitude < 0x38800000 ? subnormal : normal;
    result = magnitude >= 0x47800000 ? 0x7c00 : result;
    result = magnitude > 0x7f800000 ? 0x7e00 : result;
    return {static_cast<std::uint16_t>(result | ((word >> 16) & 0x8000))};
#endif
  }

  TADPOLE_OP explicit operator float() const {
#ifdef __CUDA_ARCH__
    return __half2float(__ushort_as_half(bits));
#else
    const std::int32_t shifted = (bits & 0x7fff) << 13;
    const auto subnormal = bitCast<std::int32_t>(bitCast<float>(shifted + 0x38800000) - 0x1p-14F);
    std::int32_t magnitude = shifted < 0x00800000 ? subnormal : shifted + 0x38000000;
    magnitude = shifted >= 0x0f800000 ? shifted + 0x70000000 : magnitude;
    return bitCast<float>(static_cast<std::uint32_t>(magnitude) | ((bits & 0x8000U) << 16));
#endif
  }
};

/// The upper half of a float.
struct bfloat16 {
  std::uint16_t bits;

  /// Rounds to nearest, ties to even.
  TADPOLE_OP static bfloat16 from(float value) {
#ifdef __CUDA_ARCH__
    return {__bfloat16_as_ushort(__float2bfloat16_rn(value))};
#else
    const auto word = bitCast<std::uint32_t>(value);
    const std::uint32_t rounded = word + 0x7fff + ((word >> 16) & 1);
    return {static_cast<std::uint16_t>((value != value ? word | 0x00400000 : rounded) >> 16)};
#endif
  }

  TADPOLE_OP explicit operator float() const { return bitCast<float>(static_cast<std::uint32_t>(bits) << 16); }
};

}  // namespace tadpole
