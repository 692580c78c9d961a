// Loads and saves NumPy's .npy files.
#include <array>
#include <bit>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

#include "core/array.hpp"
#include "core/npy_header.hpp"
#include "core/output_file.hpp"
#include "core/status.hpp"
#include "cpp/ndarray.hpp"
#include "loops/backends.hpp"

namespace tadpole::core {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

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
  std::ifstream in;
  in.rdbuf()->pubsetbuf(nullptr, 0);  // so that what follows the array in a pipe stays there
  in.open(path, std::ios::binary);
  if (!in) throw std::system_error(errno, std::generic_category());
  if (fs::is_directory(path)) throw std::system_error(std::make_error_code(std::errc::is_a_directory));
  const NpyHeader header = readNpyHeader(in);
  const auto words = makeShapeInfo(header.type, header.extents, header.order);
  const std::int64_t length = ShapeView(words.data()).length();
  const auto requireAllIn = [&](std::int64_t followingBytes) {
    if (const std::int64_t present = followingBytes / sizeOf(header.type); present < length)
      fail("it is truncated: shape ", formatExtents(header.extents), " has ", length, " elements, but ", present,
           " follow");
  };
  if (fs::is_regular_file(path)) requireAllIn(static_cast<std::int64_t>(fs::file_size(path)) - in.tellg());

  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(length, sizeOf(header.type), &bytes))
    fail("shape ", formatExtents(header.extents), " is too large");
  std::unique_ptr<void, decltype(&cpu::release)> memory(bytes == 0 ? nullptr : cpu::allocate(bytes), cpu::release);
  auto* elements = static_cast<char*>(memory.get());
  if (in.read(elements, bytes).bad()) throw std::system_error(std::make_error_code(std::errc::io_error));
  requireAllIn(in.gcount());
  // An empty array may still have extents that no call takes.
  Array checked{};
  checkArray({elements, words.data(), 0}, "its shape", checked);
  toNative(header, {elements, static_cast<std::size_t>(bytes)});
  std::ranges::copy(words, shapeInfo);
  *data = memory.release();
}

void save(const fs::path& path, const tadpole_array& given, void* stream) {
  Array array{};
  checkArray(given, "the array", array);
  const std::span extents(array.extents, array.rank);
  const std::string header = writeNpyHeader({array.type, {extents.begin(), extents.end()}});
  const auto bytes = static_cast<std::size_t>(array.length) * sizeOf(array.type);
  const auto write = [&](const void* elements) {
    writeFile(path, std::array<std::string_view, 2>{header, {static_cast<const char*>(elements), bytes}});
  };
  if (array.device == 0 && array.dense) return write(array.data);
  const NDArray dense(array.type, extents, {array.device, stream});
  dense.assign(given);
  write((array.device == 0 ? dense : dense.to({})).data());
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
