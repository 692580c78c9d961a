// Answers DescriptorsTest, a line at a time. "dense TYPE ORDER EXTENT..." gives a shapeInfo, and
// "tads SHAPE_INFO... DIMENSION..." the TADs' shapeInfo and offsets.
#include <iostream>
#include <iterator>
#include <sstream>

#include "helpers/tad.hpp"

int main() {
  using namespace tadpole;
  const std::ostream_iterator<std::int64_t> out(std::cout, " ");
  for (std::string line; std::getline(std::cin, line); std::cout << '\n') {
    std::istringstream in(line);
    std::string request;
    in >> request;
    const std::vector<std::int64_t> numbers(std::istream_iterator<std::int64_t>(in), {});
    const std::span words(numbers);
    if (request == "dense") {
      std::ranges::copy(makeShapeInfo(static_cast<DataType>(words[0]), words.subspan(2), static_cast<Order>(words[1])),
                        out);
    } else {
      const ShapeView array(words.data());
      const TadPack pack = makeTadPack(array, words.subspan(array.words().size()));
      std::ranges::copy(pack.shapeInfo, out);
      std::ranges::copy(pack.offsets, out);
    }
  }
}
