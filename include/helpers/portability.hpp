// What lets one definition serve the host and the device.
#pragma once

/// Host, device and always inlined, so that no copy of the function is shared between ISA builds.
#ifdef __CUDACC__
#define TADPOLE_OP __host__ __device__ __forceinline__
#else
#define TADPOLE_OP inline __attribute__((always_inline))
#endif

/// Host and device, and too long to inline. Each file has its own copy, so none is shared between ISA builds either.
#ifdef __CUDACC__
#define TADPOLE_CALLED [[maybe_unused]] static __host__ __device__ __noinline__
#else
#define TADPOLE_CALLED [[maybe_unused]] static __attribute__((noinline))
#endif

namespace tadpole {

/// std::bit_cast, which device code cannot call.
template <class To, class From>
TADPOLE_OP To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
#ifdef __CUDACC__
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
#else
  return __builtin_bit_cast(To, from);
#endif
}

template <class T>
TADPOLE_OP constexpr T ceilDiv(T count, T step) {
  return (count + step - 1) / step;
}

template <class T>
TADPOLE_OP constexpr T roundUp(T count, T step) {
  return ceilDiv(count, step) * step;
}

}  // namespace tadpole
