// Loads an array, calls execScalar and execIsMax by op number on each device, and times both on a large array.
#include <tadpole/tadpole.hpp>

#include <chrono>
#include <cmath>
#include <iomanip>
#include <iostream>

namespace {

using namespace tadpole;

constexpr int kMultiply = 2;
constexpr int kDivide = 3;
constexpr int kIndexMax = 0;

void printStart(const char* title, const NDArray& array) {
  constexpr std::int64_t kShown = 12;
  std::cout << "  " << std::left << std::setw(44) << title;
  for (const double value : array.reshape({-1}).slice(0, 0, kShown).toVector<double>()) std::cout << ' ' << value;
  std::cout << (array.length() > kShown ? " ...\n" : "\n");
}

void showResults(const NDArray& input) {
  const Place place = input.place();
  const NDArray x = input.rank() == 0 ? input.reshape({1}) : input;
  const NDArray largest(DataType::DOUBLE, {}, place);
  execReduceFloat(TADPOLE_REDUCE_FLOAT_NormMax, x, largest);
  const auto found = largest.at<double>({});
  const double scale = std::isnormal(found) ? found : 1;

  const NDArray scaled(x.type() == DataType::DOUBLE ? DataType::DOUBLE : DataType::FLOAT32, x.extents(), place);
  const NDArray marks(DataType::BOOL, x.extents(), place);
  execScalar(kDivide, x, Scalar(scale), scaled);
  execIsMax(kIndexMax, x, marks, {.dimensions = {-1}});
  printStart("x", x);
  printStart("execScalar 3: x / its largest magnitude", scaled);
  printStart("execIsMax 0, along the last axis", marks);
  if (x.length() == 0) return;

  const NDArray perColumn(DataType::INT64, {x.extents().back()}, place);
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, marks.reshape({-1, perColumn.length()}), perColumn, {.dimensions = {0}});
  printStart("rows whose first maximum is in each column", perColumn);
}

void showBandwidth(Place place) {
  const std::int64_t rows = place.device == 0 ? 1 << 15 : 1 << 17;
  const NDArray x(DataType::FLOAT32, {rows, 1024}, place);
  const NDArray z(DataType::FLOAT32, x.extents(), place);
  Generator generator(1);
  execRandom(TADPOLE_RANDOM_UniformDistribution, generator, {}, x, {.params = {0, 1}});
  const auto report = [&](const char* name, const auto& call) {
    constexpr int kRepeats = 20;
    call();
    z.synchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int k = 0; k < kRepeats; ++k) call();
    z.synchronize();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    const double bytes = 2.0 * sizeof(float) * static_cast<double>(x.length()) * kRepeats;
    std::cout << "  " << name << " on FLOAT32 " << formatExtents(x.extents()) << ": "
              << std::lround(bytes / taken.count() / 1e9) << " GB/s\n";
  };
  report("execScalar", [&] { execScalar(kMultiply, x, Scalar(1.5F), z); });
  report("execIsMax ", [&] { execIsMax(kIndexMax, x, z, {.dimensions = {1}}); });
}

}  // namespace

int main(int argc, char** argv) try {
  const char* path = argc > 1 ? argv[1] : "data/digits.npy";
  const NDArray input = NDArray::load(path);
  const char* isa = tadpole_get_isa();
  if (isa == nullptr) throw Error(tadpole_last_error());
  std::cout << path << ": " << nameOf(input.type()) << ' ' << formatExtents(input.extents()) << '\n';
  for (int device = 0; device <= std::min(tadpole_cuda_device_count(), 1); ++device) {
    if (device == 0) {
      std::cout << "CPU, " << isa << ", " << tadpole_get_threads() << " thread(s)\n";
    } else {
      std::cout << "GPU 0\n";
    }
    showResults(input.to({device}));
    showBandwidth({device});
  }
} catch (const Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
