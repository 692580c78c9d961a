// libnd4j's shapeInfo: [rank, extents, strides, options, ews, order], in 64-bit words. docs/descriptors.md has details.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data_type.hpp"
#include "error.hpp"

/// The coordinates of the element with linear (c order) index `index`.
#define INDEX2COORDS(index, rank, extents, coords) tadpole::indexToCoords(index, rank, extents, coords)
/// The memory offset, in elements, of the element at `coords`.
#define COORDS2INDEX(rank, strides, coords, result) ((result) = tadpole::coordsToOffset(rank, strides, coords))

namespace tadpole {

inline constexpr int kMaxRank = 32;

enum class Order : std::uint8_t { C = 'c', F = 'f' };

TADPOLE_OP void indexToCoords(std::int64_t index, int rank, const std::int64_t* extents, std::int64_t* coords) {
  for (int axis = rank - 1; axis > 0; --axis) {
    coords[axis] = index % extents[axis];
    index /= extents[axis];
  }
  if (rank > 0) coords[0] = index;
}

TADPOLE_OP std::int64_t coordsToOffset(int rank, const std::int64_t* strides, const std::int64_t* coords) {
  std::int64_t offset = 0;
  for (int axis = 0; axis < rank; ++axis) offset += coords[axis] * strides[axis];
  return offset;
}

/// Reads a shapeInfo that someone else owns. It trusts the rank; tadpole_exec checks the words before it does.
class ShapeView {
 public:
  static constexpr std::int64_t kEmptyFlag = 8;

  explicit ShapeView(const std::int64_t* words) : words_(words) {}

  [[nodiscard]] int rank() const { return static_cast<int>(words_[0]); }
  [[nodiscard]] std::span<const std::int64_t> extents() const { return {words_ + 1, axisCount()}; }
  [[nodiscard]] std::span<const std::int64_t> strides() const { return {words_ + 1 + rank(), axisCount()}; }
  [[nodiscard]] std::int64_t options() const { return trailer()[0]; }
  [[nodiscard]] std::int64_t ews() const { return trailer()[1]; }
  [[nodiscard]] Order order() const { return trailer()[2] == 'f' ? Order::F : Order::C; }
  [[nodiscard]] std::span<const std::int64_t> words() const { return {words_, trailer() + 3}; }

  /// Nothing unless the options word describes a dense array of a common type.
  [[nodiscard]] std::optional<DataType> dataType() const {
    constexpr std::int64_t kIgnored = kEmptyFlag | (std::int64_t{1} << 21) | (std::int64_t{0x1fff} << 25);
    switch (options() & ~kIgnored) {
#define TADPOLE_ROW(r, _, row)      \
  case BOOST_PP_TUPLE_ELEM(3, row): \
    return TADPOLE_TYPE_ENUM(row);
      BOOST_PP_SEQ_FOR_EACH(TADPOLE_ROW, _, TADPOLE_COMMON_TYPES)
#undef TADPOLE_ROW
      default:
        return std::nullopt;
    }
  }

  [[nodiscard]] bool isEmpty() const {
    return (options() & kEmptyFlag) != 0 || std::ranges::find(extents(), 0) != extents().end();
  }

  [[nodiscard]] std::int64_t length() const {
    if (isEmpty()) return 0;
    std::int64_t product = 1;
    for (const std::int64_t extent : extents()) product *= extent;
    return product;
  }

 private:
  [[nodiscard]] std::size_t axisCount() const { return static_cast<std::size_t>(words_[0]); }

  /// Rank 0 has a four-word and a six-word form. An options word is never 0, which tells them apart.
  [[nodiscard]] const std::int64_t* trailer() const {
    return words_[0] == 0 && words_[1] == 0 ? words_ + 3 : words_ + 1 + (2 * words_[0]);
  }

  const std::int64_t* words_;
};

/// The strides, in elements, of an array without gaps.
inline std::vector<std::int64_t> denseStrides(std::span<const std::int64_t> extents, Order order = Order::C) {
  std::vector<std::int64_t> strides(extents.size());
  std::int64_t step = 1;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const std::size_t axis = order == Order::F ? k : extents.size() - 1 - k;
    if (extents[axis] < 0) throw Error("extent " + std::to_string(extents[axis]) + " is negative");
    strides[axis] = step;
    if (__builtin_mul_overflow(step, std::max<std::int64_t>(extents[axis], 1), &step)) {
      throw Error("the product of the extents overflows 64 bits");
    }
  }
  return strides;
}

namespace detail {

/// The constant step of a walk over the axes in `order`, or 0 if there is none.
inline std::int64_t constantStep(std::span<const std::int64_t> extents, std::span<const std::int64_t> strides,
                                 Order order) {
  std::optional<std::int64_t> step;
  std::int64_t expected = 0;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    const std::size_t axis = order == Order::F ? k : extents.size() - 1 - k;
    if (extents[axis] <= 1) continue;
    if (step && strides[axis] != expected) return 0;
    if (!step) step = strides[axis];
    if (__builtin_mul_overflow(strides[axis], extents[axis], &expected)) return 0;
  }
  return step.value_or(1);
}

}  // namespace detail

/// Writes a shapeInfo, with the ews and order that libnd4j would give it. `order` stands where the strides leave the
/// order open.
inline std::vector<std::int64_t> makeShapeInfo(DataType type, std::span<const std::int64_t> extents,
                                               std::span<const std::int64_t> strides, Order order = Order::C) {
  if (extents.size() > kMaxRank) throw Error("rank " + std::to_string(extents.size()) + " is above 32");
  if (extents.size() != strides.size()) throw Error("extents and strides differ in number");
  std::int64_t ews = detail::constantStep(extents, strides, order);
  if (const Order other = order == Order::C ? Order::F : Order::C; ews == 0) {
    ews = detail::constantStep(extents, strides, other);
    if (ews != 0) order = other;
  }
  const bool empty = std::ranges::find(extents, 0) != extents.end();
  std::vector<std::int64_t> words;
  words.reserve((2 * extents.size()) + 4);
  words.push_back(static_cast<std::int64_t>(extents.size()));
  for (const std::int64_t extent : extents) words.push_back(extent);
  for (const std::int64_t stride : strides) words.push_back(stride);
  words.push_back(optionsOf(type) | (empty ? ShapeView::kEmptyFlag : 0));
  words.push_back(ews);
  words.push_back(static_cast<std::int64_t>(order));
  return words;
}

/// The shapeInfo of an array without gaps.
inline std::vector<std::int64_t> makeShapeInfo(DataType type, std::span<const std::int64_t> extents,
                                               Order order = Order::C) {
  return makeShapeInfo(type, extents, denseStrides(extents, order), order);
}

/// Extents as in "[2,3]".
inline std::string formatExtents(std::span<const std::int64_t> extents) {
  std::string text = "[";
  for (const std::int64_t extent : extents) {
    if (text.size() > 1) text += ',';
    text += std::to_string(extent);
  }
  return text + "]";
}

}  // namespace tadpole
