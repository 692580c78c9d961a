// Loads and saves NumPy's .npy files.
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

#include "core/array.hpp"
#include "core/npy_header.hpp"
#include "core/status.hpp"
#include "cpp/ndarray.hpp"
#include "loops/backends.hpp"

namespace tadpole::core {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

[[noreturn]] void failWithErrno() { throw std::system_error(errno, std::generic_category()); }

void toNative(const NpyHeader& header, std::span<char> bytes) {
  const int size = sizeOf(header.type);
  if (header.bigEndian) {
    for (auto element = bytes.begin(); element != bytes.end(); element += size) std::reverse(element, element + size);
  }
  if (header.type == DataType::BOOL) {
    for (char& byte : bytes) byte = byte != 0 ? 1 : 0;
  }
}

void load(const fs::path& path, void** data, std::int64_t* shapeInfo) {
  const auto fileBytes = static_cast<std::int64_t>(fs::file_size(path));
  std::ifstream in(path, std::ios::binary);
  if (!in) failWithErrno();
  const NpyHeader header = readNpyHeader(in);
  const auto words = makeShapeInfo(header.type, header.extents, header.order);
  const std::int64_t length = ShapeView(words.data()).length();
  const std::int64_t present = (fileBytes - in.tellg()) / sizeOf(header.type);
  if (present < length)
    fail("it is truncated: shape ", formatExtents(header.extents), " has ", length, " elements, but ", present,
         " follow");

  const std::int64_t bytes = length * sizeOf(header.type);
  std::unique_ptr<void, decltype(&cpu::release)> memory(bytes == 0 ? nullptr : cpu::allocate(bytes), cpu::release);
  auto* elements = static_cast<char*>(memory.get());
  if (!in.read(elements, bytes)) throw std::system_error(std::make_error_code(std::errc::io_error));
  // An empty array may still have extents that no call takes.
  Array checked{};
  checkArray({elements, words.data(), 0}, "its shape", checked);
  toNative(header, {elements, static_cast<std::size_t>(bytes)});
  std::ranges::copy(words, shapeInfo);
  *data = memory.release();
}

/// Writes beside the file and then renames, so that the file is always either the old one or the new one.
void replaceFile(const fs::path& given, const std::string& header, const void* elements, std::size_t bytes) {
  const fs::path path = fs::weakly_canonical(given);
  const fs::file_status old = fs::status(path);
  if (fs::exists(old) && !fs::is_regular_file(old)) throw Error("it is not a regular file", TADPOLE_IO_ERROR);
  const fs::path draft =
      path.parent_path() / (".tadpole-" + std::to_string(gettid()) + "-" +
                            std::to_string(std::chrono::system_clock::now().time_since_epoch().count()));
  const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(draft.c_str(), "wbxe"));
  if (!file) failWithErrno();
  try {
    if (fs::exists(old)) fs::permissions(draft, old.permissions());
    if (std::fwrite(header.data(), 1, header.size(), file.get()) != header.size() ||
        (bytes != 0 && std::fwrite(elements, 1, bytes, file.get()) != bytes) || std::fflush(file.get()) != 0 ||
        fsync(fileno(file.get())) != 0) {
      failWithErrno();
    }
    fs::rename(draft, path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

void save(const fs::path& path, const tadpole_array& given, void* stream) {
  Array array{};
  checkArray(given, "the array", array);
  const std::span extents(array.extents, array.rank);
  const std::string header = writeNpyHeader({array.type, {extents.begin(), extents.end()}});
  const auto bytes = static_cast<std::size_t>(array.length) * sizeOf(array.type);
  if (array.device == 0 && array.dense) return replaceFile(path, header, array.data, bytes);
  const NDArray dense(array.type, extents, {array.device, stream});
  dense.assign(given);
  replaceFile(path, header, (array.device == 0 ? dense : dense.to({})).data(), bytes);
}

}  // namespace
}  // namespace tadpole::core

using namespace tadpole::core;

int32_t tadpole_load_npy(const char* path, void** data, int64_t shapeInfo[TADPOLE_MAX_SHAPE_INFO]) {
  return guarded(path != nullptr ? path : "tadpole_load_npy", [&] {
    requirePointers(path, data, shapeInfo);
    load(path, data, shapeInfo);
  });
}

int32_t tadpole_save_npy(const char* path, const tadpole_array* array, void* stream) {
  return guarded(path != nullptr ? path : "tadpole_save_npy", [&] {
    requirePointers(path, array);
    save(path, *array, stream);
  });
}
