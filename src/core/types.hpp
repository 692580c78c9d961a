// Rule 2 of docs/calls.md: the type that an op computes in.
#pragma once

#include <cstdint>

#include "core/array.hpp"
#include "helpers/data_type.hpp"

namespace tadpole::core {

/// The type that several operands promote to, whatever their order.
class Promotion {
 public:
  void add(DataType type) {
    DataType& soFar = isFloat(type) ? floats_ : integers_;
    soFar = promote(soFar, type);
  }
  [[nodiscard]] DataType type() const { return floats_ != DataType::BOOL ? floats_ : integers_; }

 private:
  // Kept apart, since UINT64 with INT64 gives a DOUBLE that must not outrank a FLOAT32 among the operands.
  DataType integers_ = DataType::BOOL;
  DataType floats_ = DataType::BOOL;
};

/// One value of any common type, in host memory.
class Scalar {
 public:
  Scalar(DataType type, const void* data) : type_(type), data_(data) {}

  /// Whether an integer type or BOOL holds the value exactly.
  [[nodiscard]] bool fits(DataType type) const;
  /// The value as an operand that is the same everywhere, converted as Assign does to a kernel type.
  [[nodiscard]] loops::Operand asConstant(DataType kernelType) const;
  /// The value, rounded to `type` if that is a float type.
  [[nodiscard]] double roundedTo(DataType type) const;

 private:
  DataType type_;
  const void* data_;
};

inline loops::Operand constantOf(double value, DataType kernelType) {
  return Scalar(DataType::DOUBLE, &value).asConstant(kernelType);
}

void requireFloat(const Array& z);

}  // namespace tadpole::core
