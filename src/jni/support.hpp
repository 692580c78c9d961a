// What the native methods of tadpole.Native share. A handle is the address of an NDArray, which the Java side keeps
// alive for the length of each call.
#pragma once

#include <jni.h>

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include "tadpole.hpp"

#define TADPOLE_NATIVE(Result, name, ...)                                                      \
  extern "C" JNIEXPORT Result JNICALL Java_tadpole_Native_##name([[maybe_unused]] JNIEnv* env, \
                                                                 jclass /*owner*/ __VA_OPT__(, ) __VA_ARGS__)

namespace tadpole::jni {

/// A Java exception is pending, and only the native frames are left to unwind.
struct JavaException {};

/// Leaves the C++ exception being handled as a pending Java one.
void throwInJava(JNIEnv* env) noexcept;

template <class Body>
auto guarded(JNIEnv* env, Body body) noexcept {
  try {
    return body();
  } catch (...) {
    throwInJava(env);
    return decltype(body())();
  }
}

template <class T = void>
T* pointerTo(jlong address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline const NDArray& arrayAt(jlong handle) { return *pointerTo<const NDArray>(handle); }

/// Arrays are freed in the order of their own stream, so work on another one could outlive them.
inline tadpole_array operandFor(const NDArray& z, jlong handle) {
  const NDArray& array = arrayAt(handle);
  if (array.place().device != 0 && array.place().stream != z.place().stream) {
    throw Error("the operands are on different streams; move one with to()");
  }
  return array;
}

/// A new handle to what `make` returns.
template <class Make>
jlong newHandle(JNIEnv* env, Make make) noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guarded() catches it
  return guarded(env, [&] { return reinterpret_cast<jlong>(new NDArray(make())); });
}

/// A copy of a long[] or a double[]. Null counts as empty.
template <class T>
class Copied {
 public:
  Copied(JNIEnv* env, std::conditional_t<std::is_same_v<T, double>, jdoubleArray, jlongArray> array) {
    if (array == nullptr) return;
    const jsize count = env->GetArrayLength(array);
    values_.resize(count);
    if constexpr (std::is_same_v<T, double>) {
      env->GetDoubleArrayRegion(array, 0, count, values_.data());
    } else {
      env->GetLongArrayRegion(array, 0, count, values_.data());
    }
  }

  [[nodiscard]] std::span<const T> list() const { return {values_.data(), values_.size()}; }

 private:
  boost::container::small_vector<T, 8> values_;
};
using Longs = Copied<std::int64_t>;
using Doubles = Copied<double>;

/// Text crosses as UTF-8 bytes, since JNI's own strings are in an encoding of their own.
std::string textOf(JNIEnv* env, jbyteArray bytes);
jbyteArray bytesOf(JNIEnv* env, const std::string& text);

/// A stream of -1 is the device's default one, and any other is a shared stream.
Place placeOf(jint device, jint stream);

}  // namespace tadpole::jni
