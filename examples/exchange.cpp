#include <tadpole/tadpole.hpp>

#include <iostream>

namespace {

// Takes a tensor from another library, and gives it one back.
DLManagedTensorVersioned* rowSums(DLManagedTensorVersioned* tensor) {
  const tadpole::NDArray x = tadpole::fromDLPack(tensor, nullptr, TADPOLE_READ_ONLY);
  const tadpole::NDArray sums(x.type(), x.extents().first(1), x.place());
  tadpole::execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, sums, {.dimensions = {1}});
  return tadpole::toDLPack(sums);
}

}  // namespace

int main() {
  using namespace tadpole;
  const NDArray x = NDArray::of<float>({2, 3}, {1, 2, 8, 8, 0, 8});
  for (const float sum : fromDLPack(rowSums(toDLPack(x))).toVector<float>()) std::cout << sum << ' ';  // 11 16
}
