#include <tadpole/tadpole.hpp>

#include <iostream>

int main() {
  using namespace tadpole;
  const NDArray x = NDArray::of<float>({2, 3}, {1, 2, 8, 8, 0, 8});
  const NDArray marks(DataType::BOOL, x.extents());
  execScalar(TADPOLE_SCALAR_Multiply, x, Scalar(0.5), x);                 // in place
  execIsMax(TADPOLE_IS_MAX_IndexMax, x, marks, {.dimensions = {1}});      // each row's first maximum
  for (const int mark : marks.toVector<int>()) std::cout << mark << ' ';  // 0 0 1 1 0 0
}
