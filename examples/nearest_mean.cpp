// Classifies the handwritten digits by their nearest class mean. Run it from the project's root.
#include <tadpole/tadpole.hpp>

#include <iostream>

using namespace tadpole;

int main() try {
  constexpr std::int64_t kClasses = 10;
  const Place place{std::min(tadpole_cuda_device_count(), 1)};
  const NDArray digits = NDArray::load("data/digits.npy").to(place);
  const NDArray labels = NDArray::load("data/digit-labels.npy").to(place);
  const std::int64_t count = digits.extents()[0];
  const std::int64_t pixels = digits.extents()[1];

  // members[class][digit] is 1 where the digit has that label.
  const NDArray members(DataType::FLOAT32, {kClasses, count}, place);
  fillDimensionalIsMax(labels, members, {.dimensions = {0}});

  // A class's mean pixel is the dot of its members with that pixel's column, over the size of the class.
  const NDArray means(DataType::FLOAT32, {kClasses, pixels}, place);
  const NDArray sizes(DataType::FLOAT32, {kClasses}, place);
  execReduce3(TADPOLE_REDUCE3_Dot, members, digits.transpose(), means, {.dimensions = {1}});
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, members, sizes, {.dimensions = {1}});
  execBroadcast(TADPOLE_BROADCAST_Divide, means, sizes, means, {.dimensions = {0}});

  const NDArray distances(DataType::FLOAT32, {count, kClasses}, place);
  const NDArray guesses(DataType::INT64, {count}, place);
  const NDArray right(DataType::INT64, {}, place);
  execReduce3(TADPOLE_REDUCE3_EuclideanDistance, digits, means, distances, {.dimensions = {1}});
  execIndexReduce(TADPOLE_INDEX_REDUCE_IndexMin, distances, guesses, {.dimensions = {1}});
  execPairwiseTransformBool(TADPOLE_PAIRWISE_BOOL_EqualTo, guesses, labels, guesses);
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, guesses, right);
  std::cout << right.at<std::int64_t>({}) << " of " << count << " digits are nearest to the mean of their own class\n";
} catch (const Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
