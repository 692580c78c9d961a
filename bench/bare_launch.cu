// The launch of a kernel that does nothing, which is the least that a call on a GPU can cost.
#include <benchmark/benchmark.h>

namespace {

__global__ void doNothing() {}

void bareLaunch(benchmark::State& state) {
  if (cudaSetDevice(0) != cudaSuccess) return state.SkipWithError("there is no GPU");
  int queued = 0;
  for ([[maybe_unused]] auto _ : state) {
    doNothing<<<1, 128>>>();
    if (++queued % 256 != 0) continue;
    state.PauseTiming();
    cudaDeviceSynchronize();
    state.ResumeTiming();
  }
}

}  // namespace

BENCHMARK(bareLaunch)->Name("cuda/bare_launch");
