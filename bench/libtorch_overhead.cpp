// The calls of overhead.cpp, in libtorch.
#include <ATen/ATen.h>
#include <benchmark/benchmark.h>
#include <c10/core/InferenceMode.h>

namespace {

template <class Call>
void add(const char* name, Call call) {
  benchmark::RegisterBenchmark(name, [=](benchmark::State& state) mutable {
    for ([[maybe_unused]] auto _ : state) call();
  });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const c10::InferenceMode noAutograd;
  const at::Tensor x = at::full({4, 8}, 0.5F);
  const at::Tensor y = at::full({}, 1.5F);
  const at::Tensor row = x[0].clone();
  at::Tensor z = x.clone();
  at::Tensor perRow = at::zeros({4});
  at::Tensor indices = at::zeros({4}, at::kLong);
  add("libtorch/add_out_scalar", [&] { at::add_out(z, x, y); });
  add("libtorch/add_out_pair", [&] { at::add_out(z, x, x); });
  add("libtorch/add_out_row", [&] { at::add_out(z, x, row); });
  add("libtorch/exp_out", [&] { at::exp_out(z, x); });
  add("libtorch/sum_out_rows", [&] { at::sum_out(perRow, x, {1}); });
  add("libtorch/argmax_out_rows", [&] { at::argmax_out(indices, x, 1); });
  benchmark::RunSpecifiedBenchmarks();
}
