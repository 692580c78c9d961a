// The calls into the CUDA runtime: devices, streams and launches.
#include "cuda/runtime.hpp"

#include <cuda.h>

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "tadpole.h"

namespace tadpole::cuda {
namespace {

/// The thread's current context, through the driver. Going back to a device with cudaSetDevice would create a context
/// on it, of several hundred MB, even if the program never uses that GPU.
class Contexts {
 public:
  static const Contexts& instance() {
    static const Contexts kInstance;
    return kInstance;
  }

  [[nodiscard]] CUcontext current() const {
    CUcontext context = nullptr;
    get_(&context);
    return context;
  }
  void makeCurrent(CUcontext context) const { set_(context); }

 private:
  /// Linking to the driver would keep the library from loading without one.
  template <class Function>
  static Function* driverFunction(const char* name) {
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault));
#else
    check(cudaGetDriverEntryPoint(name, &function, cudaEnableDefault));
#endif
    return reinterpret_cast<Function*>(function);
  }

  decltype(&cuCtxGetCurrent) get_ = driverFunction<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxSetCurrent) set_ = driverFunction<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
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
  previous_ = Contexts::instance().current();
  int current = 0;
  if (previous_ != nullptr) check(cudaGetDevice(&current));
  if (previous_ != nullptr && current == ordinal) return;
  check(cudaSetDevice(ordinal));
  // A thread without a context counts as being on device 0, so that device's context can stay.
  restores_ = current != ordinal;
}

DeviceScope::~DeviceScope() {
  if (restores_) Contexts::instance().makeCurrent(previous_);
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
