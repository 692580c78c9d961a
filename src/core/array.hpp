#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <span>

#include "loops/axes.hpp"
#include "tadpole.h"

namespace tadpole::core {

/// From the address of a first byte to that after the last.
struct Range {
  std::uintptr_t low, high;

  [[nodiscard]] bool meets(Range other) const { return low < other.high && other.low < high; }
};

/// An operand whose descriptor has been checked: every offset in it fits 62 bits, as a count of bytes too.
struct Array {
  std::byte* data;
  const std::int64_t* extents;
  const std::int64_t* strides;
  std::int64_t length;
  /// The addresses of its first byte, and of the one after its last.
  std::uintptr_t low, high;
  const char* name;
  int rank;
  int device;
  DataType type;
  /// Its elements follow each other in c order.
  bool dense;

  [[nodiscard]] loops::Operand operand() const { return loops::Operand::memory(data, type); }
  /// Whether its extents are the last ones of another array.
  [[nodiscard]] bool trails(const Array& other) const {
    if (rank > other.rank) return false;
    for (int axis = 0; axis < rank; ++axis) {
      if (extents[axis] != other.extents[other.rank - rank + axis]) return false;
    }
    return true;
  }
  [[nodiscard]] Range range() const { return {low, high}; }
  [[nodiscard]] bool mayOverlap(const Array& other) const {
    return range().meets(other.range()) && device == other.device;
  }
};

/// An empty array without a zero extent becomes one of extents [0].
void checkArray(const tadpole_array& given, const char* name, Array& array);

/// Throws unless `code` is that of a common type.
DataType checkDataType(std::int32_t code);

/// As in "x [2,3]".
std::ostream& operator<<(std::ostream& out, const Array& array);

}  // namespace tadpole::core
