#pragma once

#include "jni/support.hpp"

namespace tadpole::jni {

/// A copy of the calls that CallList.java has written. They point into it, and so do their constants.
class CallList {
 public:
  /// A run's arguments are `arrays` arrays, and then its numbers.
  CallList(JNIEnv* env, jlongArray words, jint length, jint arrays = 0);
  CallList(const CallList&) = delete;
  CallList& operator=(const CallList&) = delete;
  ~CallList() = default;

  [[nodiscard]] List<tadpole_call> calls() const { return {calls_.data(), calls_.size()}; }

 private:
  std::int64_t* take(std::int64_t count);
  std::int32_t readInt();
  tadpole_array readOperand();
  void readCall();

  boost::container::small_vector<std::int64_t, 512> words_;
  std::int64_t* next_;
  jint arrays_;
  boost::container::small_vector<tadpole_call, 16> calls_;
  boost::container::small_vector<tadpole_array, 48> operands_;
};

}  // namespace tadpole::jni
