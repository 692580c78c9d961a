#include "core/array.hpp"

#include <ostream>

#include "core/status.hpp"

namespace tadpole::core {
namespace {

/// Leaves room to add two arrays' offsets, and to step once past the end of an axis.
constexpr std::int64_t kMostBytes = std::int64_t{1} << 60;
constexpr std::int64_t kZero = 0;

void countElements(Array& array) {
  std::int64_t product = 1;
  bool empty = false;
  bool dense = true;
  for (int axis = array.rank - 1; axis >= 0; --axis) {
    const std::int64_t extent = array.extents[axis];
    if (extent <= 1) [[unlikely]] {
      if (extent < 0) fail("extent ", axis, " of ", array.name, " is ", extent);
      empty |= extent == 0;
      continue;
    }
    dense &= array.strides[axis] == product;
    if (__builtin_mul_overflow(product, extent, &product) || product > kMostBytes / 8)
      fail(array, " has more than 2^57 elements");
  }
  array.length = empty ? 0 : product;
  array.dense = dense;
}

void findBounds(Array& array) {
  const std::int64_t size = sizeOf(array.type);
  std::int64_t below = 0;
  std::int64_t above = array.dense ? size * array.length : size;
  for (int axis = 0; !array.dense && axis < array.rank; ++axis) {
    std::int64_t reach = 0;
    const bool overflows = __builtin_mul_overflow((array.extents[axis] - 1) * size, array.strides[axis], &reach);
    if (overflows || reach > kMostBytes - above || reach < below - kMostBytes) {
      fail("stride ", axis, " of ", array.name, " is ", array.strides[axis], ", which reaches beyond any memory");
    }
    (reach < 0 ? below : above) += std::abs(reach);
  }
  const auto address = reinterpret_cast<std::uintptr_t>(array.data);
  if (address == 0) fail(array, " has a null data pointer");
  if ((address & (size - 1)) != 0)
    fail("the address of ", array.name, " is not a multiple of its element size, ", size);
  array.low = address - below;
  array.high = address + above;
  if (array.high < array.low) fail("the strides of ", array.name, " reach beyond any memory");
}

}  // namespace

void checkArray(const tadpole_array& given, const char* name, Array& array) {
  if (given.shapeInfo == nullptr) fail(name, " has a null shapeInfo");
  if (given.shapeInfo[0] < 0 || given.shapeInfo[0] > kMaxRank) {
    fail("the rank of ", name, " is ", given.shapeInfo[0], ", not 0 to ", kMaxRank);
  }
  const ShapeView shape(given.shapeInfo);
  const auto type = shape.dataType();
  if (!type) fail("the options word of ", name, " is ", shape.options(), ", not a dense array of a common type");
  if (given.device < 0) fail("the device of ", name, " is ", given.device);

  array.data = static_cast<std::byte*>(given.data);
  array.extents = shape.extents().data();
  array.strides = shape.strides().data();
  array.name = name;
  array.rank = shape.rank();
  array.device = given.device;
  array.type = *type;
  countElements(array);
  if (array.length != 0 && (shape.options() & ShapeView::kEmptyFlag) != 0) {
    array.rank = 1;
    array.extents = array.strides = &kZero;
    array.length = 0;
  }
  if (array.length == 0) {
    array.low = array.high = 0;
    return;
  }
  findBounds(array);
}

DataType checkDataType(std::int32_t code) {
  const auto* found = std::ranges::find(kCommonTypes, code, [](DataType type) { return static_cast<int>(type); });
  if (found == std::end(kCommonTypes)) fail("data type ", code, " is none of the common types");
  return *found;
}

std::ostream& operator<<(std::ostream& out, const Array& array) {
  return out << array.name << ' ' << formatExtents({array.extents, static_cast<std::size_t>(array.rank)});
}

}  // namespace tadpole::core

int32_t tadpole_make_shape_info(int32_t dataType, int32_t rank, const int64_t* extents, const int64_t* strides,
                                int64_t* shapeInfo) {
  using namespace tadpole;
  return core::guarded("tadpole_make_shape_info", [&] {
    core::requirePointers(shapeInfo);
    if (rank < 0 || rank > kMaxRank) core::fail("the rank is ", rank, ", not 0 to ", kMaxRank);
    if (rank > 0) core::requirePointers(extents);
    const std::span<const int64_t> axes(extents, rank);
    const std::vector<int64_t> dense = denseStrides(axes);
    std::ranges::copy(makeShapeInfo(core::checkDataType(dataType), axes,
                                    std::span(strides != nullptr ? strides : dense.data(), rank)),
                      shapeInfo);
  });
}
