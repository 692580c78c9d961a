// The native methods for the op tables, threads, ISAs, devices and memory.
#include "jni/support.hpp"

using namespace tadpole;
using namespace tadpole::jni;

TADPOLE_NATIVE(jint, findOp, jbyteArray family, jbyteArray name) {
  return guarded(env, [&] { return findOp(textOf(env, family).c_str(), textOf(env, name).c_str()); });
}

TADPOLE_NATIVE(void, setThreads, jint count) {
  guarded(env, [&] { check(tadpole_set_threads(count)); });
}

TADPOLE_NATIVE(jint, threads) { return tadpole_get_threads(); }

TADPOLE_NATIVE(jbyteArray, isa) {
  return guarded(env, [&] {
    const char* name = tadpole_get_isa();
    if (name == nullptr) throw Error(tadpole_last_error());
    return bytesOf(env, name);
  });
}

TADPOLE_NATIVE(jint, cudaDeviceCount) { return tadpole_cuda_device_count(); }

TADPOLE_NATIVE(jlong, hostBytesInUse) { return tadpole_host_bytes_in_use(); }

TADPOLE_NATIVE(void, trimMemory) {
  guarded(env, [] { check(tadpole_trim_memory()); });
}
