// ops::Params: how a call's params become an op's constants.
#include <cmath>

#include "core/status.hpp"
#include "core/types.hpp"
#include "helpers/dispatch.hpp"
#include "ops/op.hpp"

namespace tadpole::ops {

double Params::operator[](int index) const {
  if (index >= std::ssize(values_)) core::fail("it needs param p", index, ", but the call has ", values_.size());
  return kernelTypeOf(computeType_) == DataType::FLOAT32 ? static_cast<float>(values_[index]) : values_[index];
}

double Params::orDefault(int index, double fallback) const {
  return index < std::ssize(values_) ? (*this)[index] : fallback;
}

void Params::require(bool holds, int index, const char* expectation) const {
  if (!holds) core::fail("p", index, " is ", values_[index], ", but must be ", expectation);
}

void Params::store(int slot, double value) const {
  constants_->words[slot] = core::constantOf(value, kernelType_).origin;
}

void Params::copy(int slot, int index) const {
  const double value = (*this)[index];
  if (!isFloat(computeType_) && !core::Scalar(DataType::DOUBLE, &value).fits(computeType_)) {
    core::fail("p", index, " is ", value, ", which ", nameOf(computeType_), " cannot hold");
  }
  store(slot, value);
}

void Params::storeBounds(int lowIndex, int highIndex) const {
  const double low = (*this)[lowIndex];
  const double high = (*this)[highIndex];
  bool lowIsIdle = false;
  bool highIsIdle = false;
  BUILD_SINGLE_SELECTOR(computeType_, T, TADPOLE_INTEGER_TYPES, lowIsIdle = low <= static_cast<double>(kLowest<T>);
                        highIsIdle = high >= static_cast<double>(kHighest<T>));
  lowIsIdle ? store(0, low) : copy(0, lowIndex);
  highIsIdle ? store(1, high) : copy(1, highIndex);
}

namespace {

template <class T>
double largestBelow(double limit) {
  const T nearest = convert<T>(limit);
  const auto value = convert<double>(nearest);
  if (value < limit) return value;
  using Bits = math::Bits<T>;
  constexpr auto kSmallestNegative = static_cast<Bits>((kHighest<Bits> / 2) + 2);
  const auto bits = bitCast<Bits>(nearest);
  const auto lower = static_cast<Bits>(value > 0 ? bits - 1 : bits + 1);
  return convert<double>(bitCast<T>(value == 0 ? kSmallestNegative : lower));
}

}  // namespace

double Params::largestOutputBelow(double limit) const {
  BUILD_SINGLE_SELECTOR(outputType_, T, TADPOLE_HALF_TYPES TADPOLE_REAL_TYPES, return largestBelow<T>(limit));
  return limit;
}

}  // namespace tadpole::ops
