#include "jni/call_list.hpp"

#include <bit>
#include <utility>

namespace tadpole::jni {
namespace {

/// As in Operand.java.
enum Kind : std::uint8_t { kArray, kNumber, kLong, kFloat, kDouble, kMemory, kTemporary };

}  // namespace

CallList::CallList(JNIEnv* env, jlongArray words, jint length, jint arrays)
    : words_(length, boost::container::default_init), next_(words_.data()), arrays_(arrays) {
  env->GetLongArrayRegion(words, 0, length, words_.data());
  while (next_ != words_.data() + length) readCall();
  // Only now have the operands stopped moving.
  const tadpole_array* operand = operands_.data();
  for (tadpole_call& call : calls_) {
    call.inputs = operand;
    call.outputs = call.inputs + call.numInputs;
    operand = call.outputs + call.numOutputs;
  }
}

std::int64_t* CallList::take(std::int64_t count) { return std::exchange(next_, next_ + count); }

std::int32_t CallList::readInt() { return static_cast<std::int32_t>(*take(1)); }

tadpole_array CallList::readOperand() {
  const std::int32_t kind = readInt();
  std::int64_t* value = take(1);
  switch (kind) {
    case kArray:
      return tadpole_argument(static_cast<std::int32_t>(*value));
    case kNumber:
      return tadpole_argument(arrays_ + static_cast<std::int32_t>(*value));
    case kLong:
      return {value, Scalar<std::int64_t>::kShapeInfo.data(), 0};
    case kFloat:
      // The float's bits are the low half of the word, which comes first in memory.
      static_assert(std::endian::native == std::endian::little);
      return {value, Scalar<float>::kShapeInfo.data(), 0};
    case kDouble:
      return {value, Scalar<double>::kShapeInfo.data(), 0};
    case kMemory:
      return {pointerTo(*value), take((2 * *next_) + 4), 0};
    default:
      return tadpole_temporary(*value, kind - kTemporary);
  }
}

void CallList::readCall() {
  tadpole_call& call = calls_.emplace_back();
  call.family = readInt();
  call.opNum = readInt();
  call.numInputs = readInt();
  call.numOutputs = readInt();
  call.numDimensions = readInt();
  call.numParams = readInt();
  for (int k = 0; k < call.numInputs + call.numOutputs; ++k) operands_.push_back(readOperand());
  call.dimensions = take(call.numDimensions);
  call.params = reinterpret_cast<const double*>(take(call.numParams));
}

}  // namespace tadpole::jni
