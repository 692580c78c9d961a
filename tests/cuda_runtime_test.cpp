// Machines that no test has: two GPUs, the second without memory pools. This program is linked with the library's
// calls into the CUDA runtime, and with a model of that runtime in place of the real one.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "cpp/ndarray.hpp"

namespace {

struct Model {
  /// The thread's current context is that of this device, or none for -1.
  int current = -1;
  std::set<int> contexts;
  std::vector<std::string> calls;

  cudaError_t note(const std::string& call) {
    calls.push_back(call + " on " + std::to_string(current));
    return cudaSuccess;
  }
};
Model model;
std::array<char, 2> contextNames;

CUresult getContext(CUcontext* context) {
  *context = model.current < 0 ? nullptr : reinterpret_cast<CUcontext>(&contextNames.at(model.current));
  return CUDA_SUCCESS;
}

CUresult setContext(CUcontext context) {
  model.current = context == nullptr ? -1 : static_cast<int>(reinterpret_cast<char*>(context) - contextNames.data());
  return CUDA_SUCCESS;
}

cudaError_t findInDriver(const char* name, void** function) {
  *function = std::strcmp(name, "cuCtxGetCurrent") == 0 ? reinterpret_cast<void*>(getContext)
                                                        : reinterpret_cast<void*>(setContext);
  return cudaSuccess;
}

template <class T>
cudaError_t give(T* result, T value) {
  *result = value;
  return cudaSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDeviceCount(int* count) { return give(count, 2); }
cudaError_t cudaGetDevice(int* device) { return give(device, std::max(model.current, 0)); }
/// Since CUDA 12 it also creates the device's context.
cudaError_t cudaSetDevice(int device) {
  model.contexts.insert(model.current = device);
  return cudaSuccess;
}
#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned, unsigned long long,
                                             cudaDriverEntryPointQueryResult*) {
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long,
                                    cudaDriverEntryPointQueryResult*) {
#endif
  return findInDriver(name, function);
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int device) { return give(value, device == 0 ? 1 : 0); }
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return properties->location.id == 0 ? give(pool, reinterpret_cast<cudaMemPool_t>(&model)) : cudaErrorNotSupported;
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMallocFromPoolAsync(void** data, size_t, cudaMemPool_t, cudaStream_t) {
  return give<void*>(data, &model);
}
cudaError_t cudaMalloc(void** data, size_t) { return give<void*>(data, &model); }
cudaError_t cudaFreeAsync(void*, cudaStream_t) {
  return model.current == 0 ? model.note("free in order") : cudaErrorNotSupported;
}
cudaError_t cudaFree(void*) { return model.note("free"); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return model.note("wait"); }
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t) { return model.note("copy"); }
cudaError_t cudaMemcpyPeerAsync(void*, int to, const void*, int from, size_t, cudaStream_t) {
  return model.note("copy from " + std::to_string(from) + " to " + std::to_string(to));
}
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "not supported"; }
// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name)

/// No test here runs an op.
int32_t tadpole_exec(const tadpole_call* /*call*/) { return TADPOLE_INTERNAL_ERROR; }

namespace tadpole {
namespace {

using testing::ElementsAre;

class ModelledGpus : public testing::Test {
  void SetUp() override { model = {}; }
};

TEST_F(ModelledGpus, WorkOnTheSecondMakesNoContextOnTheFirst) {
  check(tadpole_synchronize(2, nullptr));
  EXPECT_THAT(model.contexts, ElementsAre(1));
  EXPECT_EQ(model.current, -1);
  cudaSetDevice(0);
  check(tadpole_synchronize(2, nullptr));
  EXPECT_EQ(model.current, 0);
  EXPECT_THAT(model.calls, ElementsAre("wait on 1", "wait on 1"));
}

TEST_F(ModelledGpus, OneWithoutPoolsAllocatesAndWaitsBeforeItFrees) {
  EXPECT_NE(NDArray(DataType::FLOAT32, {4}, {2}).data(), nullptr);
  EXPECT_THAT(model.calls, ElementsAre("wait on 1", "free on 1"));
}

TEST_F(ModelledGpus, ACopyBetweenDefaultStreamsEndsBeforeItsSourceIsFreed) {
  const NDArray copy = NDArray(DataType::FLOAT32, {4}, {1}).to({2});
  EXPECT_THAT(model.calls, ElementsAre("wait on 0", "copy from 0 to 1 on 1", "wait on 1", "free in order on 0"));
}

}  // namespace
}  // namespace tadpole
