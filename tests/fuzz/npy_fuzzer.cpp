// Any file is either refused, or gives an array that lies within its memory and is no larger than the file.
#include <sys/mman.h>
#include <tadpole/tadpole.hpp>
#include <unistd.h>

#include <string>

#include "input.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tadpole;
  using fuzz::require;
  static const int kFile = memfd_create("fuzz.npy", 0);
  require(ftruncate(kFile, 0) == 0 && pwrite(kFile, data, size, 0) == static_cast<ssize_t>(size),
          "the file is written");
  try {
    const NDArray array = NDArray::load("/proc/self/fd/" + std::to_string(kFile));
    require(array.length() * sizeOf(array.type()) < static_cast<std::int64_t>(size), "the elements come from the file");
    const NDArray count(DataType::INT64, {});
    const tadpole_array operands[] = {array, count};
    require(tadpole_execReduceLong(TADPOLE_REDUCE_LONG_CountNonZero, operands, operands + 1, nullptr) == TADPOLE_OK,
            "calls accept what was loaded");
    require(count.at<std::int64_t>({}) <= array.length(), "it has no more elements than it says");
  } catch (const Error& error) {
    require(error.status() == TADPOLE_INVALID_ARGUMENT, "a small file fails only for its contents");
  }
  require(tadpole_host_bytes_in_use() == 0, "a load frees what it does not return");
  return 0;
}
