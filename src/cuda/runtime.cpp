// The calls into the CUDA runtime: devices, memory and launches.
#include "cuda/runtime.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tadpole.h"

namespace tadpole::cuda {
namespace {

/// What a pool keeps for reuse when its stream is synchronised.
constexpr std::uint64_t kKeptBytes = std::uint64_t{2} << 30;

cudaStream_t streamOf(Queue queue) { return static_cast<cudaStream_t>(queue.stream); }

/// One pool per device. The default pool belongs to the host program, and gives everything back at each wait.
class Pools {
 public:
  static Pools& instance() {
    static auto* const kInstance = new Pools;  // never destroyed: a host may free arrays while the process exits
    return *kInstance;
  }

  cudaMemPool_t of(int ordinal) {
    const std::lock_guard lock(mutex_);
    if (std::ssize(pools_) <= ordinal) pools_.resize(ordinal + 1);
    if (pools_[ordinal] == nullptr) pools_[ordinal] = create(ordinal);
    return pools_[ordinal];
  }

  void trim() {
    const std::lock_guard lock(mutex_);
    for (cudaMemPool_t pool : pools_) {
      if (pool != nullptr) check(cudaMemPoolTrimTo(pool, 0));
    }
  }

 private:
  static cudaMemPool_t create(int ordinal) {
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
  std::vector<cudaMemPool_t> pools_;
};

void requireDevice(int ordinal) {
  if (ordinal < deviceCount()) return;
  int count = 0;
  check(cudaGetDeviceCount(&count));
  throw Error(
      "there is no device " + std::to_string(ordinal + 1) + ": this machine has " + std::to_string(count) + " GPU(s)",
      TADPOLE_DEVICE_ERROR);
}

/// Whether the code that a device runs, of which `kernel` is a sample, has awaitEarlierKernel() in it.
bool kernelsAwaitEachOther(const void* kernel, int ordinal) {
  constexpr int kFirstVersion = 90;
  static auto* const kVersions = new std::atomic<int>[deviceCount()]();  // never destroyed, as the pools
  if (kVersions[ordinal] == 0) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel));
    kVersions[ordinal] = attributes.ptxVersion;
  }
  return kVersions[ordinal] >= kFirstVersion;
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw Error(std::string("CUDA: ") + cudaGetErrorString(status),
              status == cudaErrorMemoryAllocation ? TADPOLE_OUT_OF_MEMORY : TADPOLE_DEVICE_ERROR);
}

int deviceCount() {
  static const int kCount = [] {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
  }();
  return kCount;
}

DeviceScope::DeviceScope(int ordinal) {
  requireDevice(ordinal);
  int current = 0;
  check(cudaGetDevice(&current));
  if (current == ordinal) return;
  check(cudaSetDevice(ordinal));
  previous_ = current;
}

DeviceScope::~DeviceScope() {
  if (previous_ >= 0) cudaSetDevice(previous_);
}

Gpu describeGpu(int ordinal) {
  Gpu gpu{};
  check(cudaDeviceGetAttribute(&gpu.multiprocessors, cudaDevAttrMultiProcessorCount, ordinal));
  return gpu;
}

bool canReach(const void* address, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address));
  if (attributes.type == cudaMemoryTypeDevice) return attributes.device == queue.ordinal;
  if (attributes.type != cudaMemoryTypeUnregistered) return true;
  // Memory that a graph will allocate has an address, but no attributes yet.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(streamOf(queue), &capture) == cudaSuccess && capture != cudaStreamCaptureStatusNone;
}

void* allocate(std::int64_t bytes, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  void* data = nullptr;
  check(cudaMallocFromPoolAsync(&data, bytes, Pools::instance().of(queue.ordinal), streamOf(queue)));
  return data;
}

void release(void* data, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  check(cudaFreeAsync(data, streamOf(queue)));
}

void trim() { Pools::instance().trim(); }

void copy(void* to, const void* from, std::int64_t bytes, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streamOf(queue)));
}

void* sharedStream(int ordinal, int index) {
  static std::mutex mutex;
  static auto* const kStreams = new std::map<std::pair<int, int>, cudaStream_t>;  // never destroyed, as the pools
  const DeviceScope scope(ordinal);
  const std::lock_guard lock(mutex);
  cudaStream_t& stream = (*kStreams)[{ordinal, index}];
  if (stream == nullptr) check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

void synchronize(Queue queue) {
  const DeviceScope scope(queue.ordinal);
  check(cudaStreamSynchronize(streamOf(queue)));
}

void launchKernel(const void* kernel, const void* arguments, const Launch& launch) {
  constexpr int kWithoutAsking = 48 << 10;
  constexpr int kOnEveryGpu = 64 << 10;
  if (launch.sharedBytes > kWithoutAsking)
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kOnEveryGpu));
  void* list = const_cast<void*>(arguments);
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{static_cast<unsigned>(launch.blocks),
                                  kThreads,
                                  static_cast<std::size_t>(launch.sharedBytes),
                                  streamOf(launch.queue),
                                  &early,
                                  kernelsAwaitEachOther(kernel, launch.queue.ordinal) ? 1U : 0U};
  check(cudaLaunchKernelExC(&config, kernel, &list));
}

int splitsFor(const void* kernel, int parts, const Launch& launch) {
  if (parts <= kFewParts) return 1;
  int perMultiprocessor = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perMultiprocessor, kernel, kThreads, launch.sharedBytes));
  const int resident = std::max(perMultiprocessor, 1) * describeGpu(launch.queue.ordinal).multiprocessors;
  // One wave of blocks if it can be nearly full, and otherwise so many that the last hardly matters.
  constexpr int kWaves = 8;
  const bool oneWave = launch.blocks <= resident / kWaves;
  // With enough blocks to keep the memory busy, a split must have several parts to pay for merging its states.
  constexpr int kPartsPerMerge = 8;
  const int most = launch.blocks >= resident / 2 ? std::max(parts / kPartsPerMerge, 1) : parts;
  return std::min(most, oneWave ? resident / launch.blocks : 1 + (((kWaves * resident) - 1) / launch.blocks));
}

}  // namespace tadpole::cuda
