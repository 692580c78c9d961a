#include "cuda/runtime.hpp"
#include "cuda/stream_order.cuh"

namespace tadpole::cuda {
namespace {

struct Values {
  double* data;
  std::int64_t count;
};

/// One thread adds in order, so that the sums have the same bits as on the CPU.
__global__ void runningSumKernel(Values values) {
  awaitEarlierKernel();
  if (threadIdx.x == 0) ops::random::accumulateWeights(values.data, values.count);
}

}  // namespace

void accumulateInPlace(double* values, std::int64_t count, Queue queue) {
  const DeviceScope scope(queue.ordinal);
  launchKernel(runningSumKernel, Values{values, count}, {1, 0, queue});
}

}  // namespace tadpole::cuda
