// Makes calls from a fuzzer's bytes: mostly ones that nearly fit, with any word of any descriptor open to damage.
#pragma once

#include <tadpole/helpers/shape_info.hpp>

#include <memory>
#include <optional>
#include <vector>

#include "input.hpp"

namespace tadpole::fuzz {

using Words = std::vector<std::int64_t>;
using Bytes = std::vector<std::uint8_t>;

/// An array whose descriptor and memory are exactly as long as it says, so that AddressSanitizer sees any step beyond.
struct Operand {
  Words shapeInfo;
  /// Null if the array is empty, or if no call may accept it.
  std::shared_ptr<Bytes> memory;
  std::int64_t byteOffset = 0;
  /// Its descriptor breaks a rule or a limit of docs/descriptors.md.
  bool isBad = false;

  /// 0 if the descriptor is bad.
  [[nodiscard]] DataType type() const;
  [[nodiscard]] tadpole_array toC() const;
};

struct Call {
  std::int32_t family = 0;
  std::int32_t opNum = 0;
  int inputs = 0;
  /// The inputs, then the outputs.
  std::vector<Operand> operands;
  Words dimensions;
  std::vector<double> params;

  [[nodiscard]] std::vector<tadpole_array> arrays() const;
  /// `arrays` stands for the operands.
  [[nodiscard]] tadpole_call toC(const std::vector<tadpole_array>& arrays) const;
};

Words drawExtents(Input& input);

/// Its operands take their shapes from `extents`. Some are views of the memory of others, or of `earlier` ones. Nothing
/// if a descriptor is good but too large to give memory to.
std::optional<Call> drawCall(Input& input, const Words& extents, std::vector<Operand> earlier = {});

/// Like require, and if it fails it prints the calls first.
void requireOf(std::span<const tadpole_call> calls, bool holds, const char* promise);

/// A copy of each operand's memory.
std::vector<Bytes> contentsOf(const std::vector<Operand>& operands);

}  // namespace tadpole::fuzz
