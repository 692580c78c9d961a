#pragma once

#include <cuda_runtime_api.h>

#include "cuda/launch.hpp"
#include "cuda/tiling.hpp"

namespace tadpole::cuda {

/// Throws unless the status is success.
void check(cudaError_t status);

/// Makes a device current while it lives.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  /// The device to go back to, or -1.
  int previous_ = -1;
};

Gpu describeGpu(int ordinal);

/// Device memory that is released in stream order.
class Scratch {
 public:
  Scratch(std::int64_t bytes, Queue queue) : data_(bytes > 0 ? allocate(bytes, queue) : nullptr), queue_(queue) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (data_ != nullptr) cudaFreeAsync(data_, static_cast<cudaStream_t>(queue_.stream));
  }

  [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }

 private:
  void* data_;
  Queue queue_;
};

/// The kernel must call awaitEarlierKernel().
void launchKernel(const void* kernel, const void* arguments, const Launch& launch);

template <class Arguments>
void launchKernel(void (*kernel)(Arguments), const Arguments& arguments, const Launch& launch) {
  launchKernel(reinterpret_cast<const void*>(kernel), &arguments, launch);
}

/// One block goes through this many parts of its TADs in the time that it takes to launch a merge.
inline constexpr int kFewParts = 3;

/// How many blocks share each tile of TADs, so that all multiprocessors are busy to the end.
int splitsFor(const void* kernel, int parts, const Launch& launch);

}  // namespace tadpole::cuda
