#pragma once

#include <cuda_runtime_api.h>

#include "cuda/launch.hpp"
#include "cuda/tiling.hpp"
#include "tadpole.h"

struct CUctx_st;

namespace tadpole::cuda {

/// Throws unless the status is success.
void check(cudaError_t status);

inline cudaStream_t streamOf(Queue queue) { return static_cast<cudaStream_t>(queue.stream); }

/// Makes a device current while it lives.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  /// The context to go back to, which may be none.
  CUctx_st* previous_ = nullptr;
  bool restores_ = false;
};

Gpu describeGpu(int ordinal);

/// Device memory that is released in stream order.
class Scratch {
 public:
  Scratch(std::int64_t bytes, Queue queue) : data_(bytes > 0 ? allocate(bytes, queue) : nullptr), queue_(queue) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    // A failure here can only be an earlier one of the stream, which the caller meets at its next CUDA call.
    if (data_ != nullptr) tadpole_free(data_, queue_.ordinal + 1, queue_.stream);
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
