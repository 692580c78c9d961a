// Device memory, and copies to, from and between devices.
#include <mutex>
#include <optional>
#include <vector>

#include "cuda/runtime.hpp"

namespace tadpole::cuda {
namespace {

/// What a pool keeps for reuse when its stream is synchronised.
constexpr std::uint64_t kKeptBytes = std::uint64_t{2} << 30;

/// One pool per device. The default pool belongs to the host program, and gives everything back at each wait.
class Pools {
 public:
  static Pools& instance() {
    static auto* const kInstance = new Pools;  // never destroyed: a host may free arrays while the process exits
    return *kInstance;
  }

  /// Null for a device that has no pools, such as many virtual GPUs.
  cudaMemPool_t of(int ordinal) {
    const std::lock_guard lock(mutex_);
    if (std::ssize(pools_) <= ordinal) pools_.resize(ordinal + 1);
    std::optional<cudaMemPool_t>& pool = pools_[ordinal];
    if (!pool) pool = create(ordinal);
    return *pool;
  }

  void trim() {
    const std::lock_guard lock(mutex_);
    for (const std::optional<cudaMemPool_t>& pool : pools_) {
      if (pool && *pool != nullptr) check(cudaMemPoolTrimTo(*pool, 0));
    }
  }

 private:
  static cudaMemPool_t create(int ordinal) {
    int supported = 0;
    check(cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, ordinal));
    if (supported == 0) return nullptr;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, ordinal};
    // The first call may come while a graph is being captured, which by default forbids these two.
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    check(cudaThreadExchangeStreamCaptureMode(&mode));
    cudaMemPool_t pool = nullptr;
    std::uint64_t kept = kKeptBytes;
    cudaError_t status = cudaMemPoolCreate(&pool, &properties);
    if (status == cudaSuccess) status = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept);
    check(cudaThreadExchangeStreamCaptureMode(&mode));
    check(status);
    return pool;
  }

  std::mutex mutex_;
  std::vector<std::optional<cudaMemPool_t>> pools_;
};

}  // namespace

void* allocate(std::int64_t bytes, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  cudaMemPool_t pool = Pools::instance().of(queue.ordinal);
  void* data = nullptr;
  check(pool != nullptr ? cudaMallocFromPoolAsync(&data, bytes, pool, streamOf(queue)) : cudaMalloc(&data, bytes));
  return data;
}

void release(void* data, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  if (Pools::instance().of(queue.ordinal) != nullptr) return check(cudaFreeAsync(data, streamOf(queue)));
  check(cudaStreamSynchronize(streamOf(queue)));
  check(cudaFree(data));
}

void trim() { Pools::instance().trim(); }

void copy(void* to, const void* from, std::int64_t bytes, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streamOf(queue)));
}

void copyFromPeer(void* to, const void* from, int fromOrdinal, std::int64_t bytes, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  check(cudaMemcpyPeerAsync(to, queue.ordinal, from, fromOrdinal, bytes, streamOf(queue)));
}

}  // namespace tadpole::cuda
