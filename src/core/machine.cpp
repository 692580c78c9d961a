// The entry points for threads, ISAs, devices and memory.
#include <cstring>

#include "core/status.hpp"
#include "loops/backends.hpp"

using namespace tadpole;
using core::fail;
using core::guarded;

namespace {

cuda::Queue queueOf(int32_t device, void* stream) {
  if (device < 0) fail("the device is ", device);
  return {device - 1, stream};
}

}  // namespace

int32_t tadpole_set_threads(int32_t count) {
  return guarded("tadpole_set_threads", [&] {
    if (count < 0) fail("the count is ", count);
    cpu::setThreads(count);
  });
}

int32_t tadpole_use_host_team(int32_t uses) {
  return guarded("tadpole_use_host_team", [&] {
    if (uses != 0 && uses != 1) fail("the argument must be 0 or 1, not ", uses);
    cpu::useHostTeam(uses == 1);
  });
}

int32_t tadpole_get_threads() {
  int32_t count = 1;
  guarded("tadpole_get_threads", [&] { count = cpu::threads(); });
  return count;
}

int32_t tadpole_set_isa(const char* name) {
  return guarded("tadpole_set_isa", [&] { cpu::setIsa(name); });
}

const char* tadpole_get_isa() {
  const char* name = nullptr;
  guarded("tadpole_get_isa", [&] { name = cpu::isa(); });
  return name;
}

int32_t tadpole_cuda_device_count() { return cuda::deviceCount(); }

int32_t tadpole_allocate(int64_t bytes, int32_t device, void* stream, void** data) {
  return guarded("tadpole_allocate", [&] {
    core::requirePointers(data);
    if (bytes < 0) fail("the size is ", bytes);
    if (bytes == 0) {
      *data = nullptr;
    } else {
      *data = device == 0 ? cpu::allocate(bytes) : cuda::allocate(bytes, queueOf(device, stream));
    }
  });
}

int32_t tadpole_free(void* data, int32_t device, void* stream) {
  return guarded("tadpole_free", [&] {
    if (data != nullptr) device == 0 ? cpu::release(data) : cuda::release(data, queueOf(device, stream));
  });
}

int64_t tadpole_host_bytes_in_use() { return cpu::bytesInUse(); }

int32_t tadpole_trim_memory() {
  return guarded("tadpole_trim_memory", [] {
    cpu::trim();
    cuda::trim();
  });
}

int32_t tadpole_copy(void* to, int32_t toDevice, const void* from, int32_t fromDevice, int64_t bytes, void* stream) {
  return guarded("tadpole_copy", [&] {
    if (bytes < 0) fail("the size is ", bytes);
    if (bytes == 0) return;
    core::requirePointers(to, from);
    if (toDevice == 0 && fromDevice == 0) {
      std::memmove(to, from, bytes);
      return;
    }
    const cuda::Queue queue = queueOf(toDevice != 0 ? toDevice : fromDevice, stream);
    if (toDevice != 0 && fromDevice != 0 && toDevice != fromDevice)
      return cuda::copyFromPeer(to, from, queueOf(fromDevice, nullptr).ordinal, bytes, queue);
    cuda::copy(to, from, bytes, queue);
    if (toDevice == 0 || fromDevice == 0) cuda::synchronize(queue);
  });
}

int32_t tadpole_shared_stream(int32_t device, int32_t index, void** stream) {
  return guarded("tadpole_shared_stream", [&] {
    constexpr int kStreams = 32;
    core::requirePointers(stream);
    if (device < 1) fail("device ", device, " is no GPU");
    if (index < 0 || index >= kStreams) fail("the index is ", index, ", not 0 to ", kStreams - 1);
    *stream = cuda::sharedStream(device - 1, index);
  });
}

int32_t tadpole_synchronize(int32_t device, void* stream) {
  return guarded("tadpole_synchronize", [&] {
    if (device != 0) cuda::synchronize(queueOf(device, stream));
  });
}
