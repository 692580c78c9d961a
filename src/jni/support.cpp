#include "jni/support.hpp"

#include <new>

namespace tadpole::jni {
namespace {

jbyteArray newBytes(JNIEnv* env, std::string_view text) {
  const auto size = static_cast<jsize>(text.size());
  jbyteArray bytes = env->NewByteArray(size);
  if (bytes != nullptr) env->SetByteArrayRegion(bytes, 0, size, reinterpret_cast<const jbyte*>(text.data()));
  return bytes;
}

/// Where a step fails, the JVM has left an exception of its own.
void raise(JNIEnv* env, jint status, const char* message) {
  jclass type = env->FindClass("tadpole/TadpoleException");
  jmethodID constructor = type != nullptr ? env->GetMethodID(type, "<init>", "(I[B)V") : nullptr;
  jbyteArray bytes = constructor != nullptr ? newBytes(env, message) : nullptr;
  jobject exception = bytes != nullptr ? env->NewObject(type, constructor, status, bytes) : nullptr;
  if (exception != nullptr) env->Throw(static_cast<jthrowable>(exception));
}

}  // namespace

void throwInJava(JNIEnv* env) noexcept {
  try {
    throw;
  } catch (const JavaException&) {
    return;
  } catch (const Error& error) {
    raise(env, error.status(), error.what());
  } catch (const std::bad_alloc&) {
    raise(env, TADPOLE_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    raise(env, TADPOLE_INTERNAL_ERROR, error.what());
  }
}

std::string textOf(JNIEnv* env, jbyteArray bytes) {
  std::string text(env->GetArrayLength(bytes), '\0');
  env->GetByteArrayRegion(bytes, 0, static_cast<jsize>(text.size()), reinterpret_cast<jbyte*>(text.data()));
  return text;
}

jbyteArray bytesOf(JNIEnv* env, const std::string& text) { return newBytes(env, text); }

Place placeOf(jint device, jint stream) {
  Place place{device};
  if (stream >= 0) check(tadpole_shared_stream(device, stream, &place.stream));
  return place;
}

}  // namespace tadpole::jni
