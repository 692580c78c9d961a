// What a call costs on 32 elements, through the C and the C++ interface.
#include <benchmark/benchmark.h>
#include <tadpole/tadpole.hpp>

#include <array>
#include <functional>
#include <iostream>
#include <string>

namespace {

using namespace tadpole;

/// On a GPU this times the launches alone, with a wait often enough that the queue never fills.
void add(const std::string& name, Place place, const std::function<void()>& call) {
  benchmark::RegisterBenchmark(((place.device == 0 ? "cpu/" : "cuda/") + name).c_str(), [=](benchmark::State& state) {
    int queued = 0;
    for ([[maybe_unused]] auto _ : state) {
      call();
      if (place.device == 0 || ++queued % 256 != 0) continue;
      state.PauseTiming();
      check(tadpole_synchronize(place.device, nullptr));
      state.ResumeTiming();
    }
  });
}

void addAll(Place place) {
  const NDArray x = NDArray::full(DataType::FLOAT32, {4, 8}, 0.5F, place);
  const NDArray z = x.copy();
  const NDArray row = x.select(0, 0).copy();
  const NDArray perRow = x.select(1, 0).copy();
  const NDArray indices = perRow.astype(DataType::INT64);
  const NDArray flags = x.astype(DataType::BOOL);
  const NDArray halves = x.astype(DataType::HALF);
  const NDArray total = NDArray::zeros(DataType::FLOAT32, {}, place);
  const Scalar y(1.5F);
  add("execScalar_from_c", place, [=] {
    const std::array<tadpole_array, 3> arrays{x, y, z};
    tadpole_execScalar(TADPOLE_SCALAR_Add, arrays.data(), &arrays[1], &arrays[2], nullptr);
  });
  add("execScalar", place, [=] { execScalar(TADPOLE_SCALAR_Add, x, y, z); });
  add("execScalarBool", place, [=] { execScalarBool(TADPOLE_SCALAR_BOOL_GreaterThan, x, y, flags); });
  add("execPairwiseTransform", place, [=] { execPairwiseTransform(TADPOLE_PAIRWISE_Add, x, x, z); });
  add("execBroadcast", place, [=] { execBroadcast(TADPOLE_BROADCAST_Add, x, row, z, {.dimensions = {1}}); });
  add("execTransformStrict", place, [=] { execTransformStrict(TADPOLE_TRANSFORM_STRICT_Exp, x, z); });
  add("execTransformAny", place, [=] { execTransformAny(TADPOLE_TRANSFORM_ANY_Assign, x, halves); });
  add("execReduceSame_all", place, [=] { execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, total); });
  add("execReduceSame_rows", place, [=] { execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, perRow, {.dimensions = {1}}); });
  add("execIndexReduce_rows", place,
      [=] { execIndexReduce(TADPOLE_INDEX_REDUCE_IndexMax, x, indices, {.dimensions = {1}}); });
  add("execReduce3", place, [=] { execReduce3(TADPOLE_REDUCE3_Dot, x, x, total); });
  ChainBuilder builder;
  const auto [input, output] = builder.arrays<2>();
  output.assign(((input * 1.5) + input).exp());
  add("chain_of_three", place, [=, chain = builder.build()] { chain.run({x, z}); });
  add("execIsMax_rows", place, [=] { execIsMax(TADPOLE_IS_MAX_IndexMax, x, z, {.dimensions = {1}}); });
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  for (int device = 0; device <= std::min(tadpole_cuda_device_count(), 1); ++device) addAll({device});
  benchmark::RunSpecifiedBenchmarks();
} catch (const Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
