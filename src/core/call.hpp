#pragma once

#include <initializer_list>
#include <span>

#include "core/array.hpp"
#include "core/device.hpp"
#include "core/registry.hpp"
#include "core/rehearsal.hpp"
#include "helpers/tad.hpp"

namespace tadpole::core {

/// Throws unless the counts and pointers of a call's lists are sound.
void checkLists(const tadpole_call& call);
/// How errors name an operand. The outputs' slots follow the inputs'.
const char* operandName(const tadpole_call& call, int slot);

/// A call whose op exists and whose operands have sound descriptors. The family's rule checks the rest.
class Call {
 public:
  /// With a rehearsal, the rule checks the call and notes its plan there, and touches no output.
  Call(const tadpole_call& given, const Entry& op, Rehearsal* rehearsal = nullptr);

  /// Gives it the scratch that its rehearsal has asked for.
  void reserve(std::byte* scratch) { reserved_ = scratch; }

  [[nodiscard]] Rehearsal* rehearsal() const { return rehearsal_; }
  [[nodiscard]] const Entry& op() const { return *op_; }
  [[nodiscard]] ops::Family family() const { return op_->id.family; }
  [[nodiscard]] std::span<const Array> inputs() const { return {arrays_, static_cast<std::size_t>(given_->numInputs)}; }
  [[nodiscard]] std::span<const Array> outputs() const {
    return {arrays_ + given_->numInputs, static_cast<std::size_t>(given_->numOutputs)};
  }
  [[nodiscard]] const Array& x() const { return arrays_[0]; }
  [[nodiscard]] const Array& y() const { return arrays_[1]; }
  [[nodiscard]] const Array& z() const { return arrays_[given_->numInputs]; }
  [[nodiscard]] std::span<const std::int64_t> dimensions() const {
    return {given_->dimensions, static_cast<std::size_t>(given_->numDimensions)};
  }
  [[nodiscard]] std::span<const double> params() const {
    return {given_->params, static_cast<std::size_t>(given_->numParams)};
  }

  void requireOperands(int inputs, int outputs) const;
  /// The device of all operands, but for `mayStayOnHost`.
  [[nodiscard]] Device device(const Array* mayStayOnHost = nullptr) const;
  /// Whether the dimensions are the last axes of x, in order.
  [[nodiscard]] bool namesLastAxes() const;
  /// False if the address ranges alone show that no output meets another operand.
  [[nodiscard]] bool mayOverlap() const;

  /// Checks that the op accepts `computeType`, and prepares its constants for a kernel of `kernelType`.
  void prepare(loops::Step& step, DataType computeType, DataType kernelType) const;
  void prepare(loops::Step& step, DataType computeType) const { prepare(step, computeType, kernelTypeOf(computeType)); }

 private:
  const tadpole_call* given_;
  const Entry* op_;
  Rehearsal* rehearsal_;
  std::byte* reserved_ = nullptr;
  Array arrays_[loops::kMaxOperands];
};

}  // namespace tadpole::core
