#pragma once

#include <cstdint>
#include <variant>

#include "tadpole.hpp"

namespace tadpole::jni {

/// A Java long, float or double as an operand of rank 0, made from the two words that Numbers.java describes. The
/// operand points into this object.
class Number {
 public:
  Number(std::int64_t type, std::int64_t bits) : value_(Scalar(bits)) {
    if (type == static_cast<std::int64_t>(DataType::DOUBLE)) value_ = Scalar(bitCast<double>(bits));
    if (type == static_cast<std::int64_t>(DataType::FLOAT32))
      value_ = Scalar(static_cast<float>(bitCast<double>(bits)));
  }

  operator tadpole_array() const {
    return std::visit([](const auto& scalar) -> tadpole_array { return scalar; }, value_);
  }

 private:
  std::variant<Scalar<std::int64_t>, Scalar<float>, Scalar<double>> value_;
};

}  // namespace tadpole::jni
