// Turns a batch of NHWC bytes into normalised NCHW floats, in one pass.
#include <tadpole/tadpole.hpp>

#include <iostream>

int main() {
  using namespace tadpole;
  ChainBuilder builder;
  const auto [pixels, mean, deviation, z] = builder.arrays<4>();
  z.assign(((pixels.astype(DataType::FLOAT32) / 255) - mean) / deviation);
  const Chain normalise = builder.build();

  const NDArray images = NDArray::of<std::uint8_t>({1, 1, 2, 3}, {255, 0, 255, 0, 255, 0});
  const NDArray means = NDArray::of<float>({3, 1, 1}, {0.5F, 0.25F, 0});
  const NDArray deviations = NDArray::of<float>({3, 1, 1}, {0.5F, 0.25F, 1});
  const NDArray planes(DataType::FLOAT32, {1, 3, 1, 2});
  normalise.run({images.permute({0, 3, 1, 2}), means, deviations, planes});
  for (const float value : planes.toVector<float>()) std::cout << value << ' ';  // 1 -1 -1 3 1 0
}
