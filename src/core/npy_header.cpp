#include "core/npy_header.hpp"

#include <array>
#include <charconv>
#include <string_view>
#include <utility>

#include "core/status.hpp"

namespace tadpole::core {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
/// Rank 32 needs under a thousand bytes.
constexpr std::uint32_t kLongestHeader = 1 << 16;

/// NumPy's kind and size, as in "f4". BFLOAT16 has none.
std::string codeOf(DataType type) {
  if (type == DataType::BFLOAT16) return "";
  const char integerKind = isSignedInteger(type) ? 'i' : 'u';
  const char numberKind = isFloat(type) ? 'f' : integerKind;
  return (type == DataType::BOOL ? 'b' : numberKind) + std::to_string(sizeOf(type));
}

/// The other names by which NumPy knows a type on 64-bit Linux, each between spaces.
std::string_view aliasesOf(DataType type) {
  using enum DataType;
  constexpr std::pair<DataType, std::string_view> kAliases[] = {{BOOL, " ? bool bool_ "},
                                                                {INT8, " b int8 byte "},
                                                                {UINT8, " B uint8 ubyte "},
                                                                {INT16, " h int16 short "},
                                                                {UINT16, " H uint16 ushort "},
                                                                {INT32, " i int32 intc "},
                                                                {UINT32, " I uint32 uintc "},
                                                                {INT64, " l q n p int64 int int_ intp long longlong "},
                                                                {UINT64, " L Q N P uint64 uint uintp ulong ulonglong "},
                                                                {HALF, " e float16 half "},
                                                                {FLOAT32, " f float32 single "},
                                                                {DOUBLE, " d float64 float double "}};
  const auto* found = std::ranges::find(kAliases, type, [](const auto& row) { return row.first; });
  return found != std::end(kAliases) ? found->second : "";
}

bool names(std::string_view code, DataType type) {
  if (code.empty() || code.find(' ') != std::string_view::npos) return false;
  return code == codeOf(type) || aliasesOf(type).find(" " + std::string(code) + " ") != std::string_view::npos;
}

class DictReader {
 public:
  explicit DictReader(std::string_view text) : rest_(text) {}

  NpyHeader read() {
    NpyHeader header{};
    int seen = 0;
    expect("{");
    readItems("}", [&] {
      const std::string_view key = readString();
      expect(":");
      if (key == "descr") {
        readType(header);
        seen |= 1;
      } else if (key == "fortran_order") {
        header.order = accept("True") ? Order::F : (expect("False"), Order::C);
        seen |= 2;
      } else if (key == "shape") {
        header.extents = readExtents();
        seen |= 4;
      } else {
        fail("the header has the unknown key '", key.substr(0, 40), "'");
      }
    });
    if (seen != 7) fail("the header lacks one of 'descr', 'fortran_order' and 'shape'");
    return header;
  }

 private:
  void skipSpace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool accept(std::string_view token) {
    skipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) fail("the header is malformed: '", token, "' is missing");
  }

  template <class ReadItem>
  void readItems(std::string_view closer, ReadItem readItem) {
    while (!accept(closer)) {
      readItem();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string_view readString() {
    accept("u");  // Python 2's Unicode strings
    const std::string_view quote = accept("\"") ? "\"" : (expect("'"), "'");
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect(quote);
    return text;
  }

  void readType(NpyHeader& header) {
    if (accept("[")) fail("it holds a structured array, which has none of the common types");
    const std::string_view descr = readString();
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* type = std::ranges::find_if(kCommonTypes, [code](DataType each) { return names(code, each); });
    if (type == std::end(kCommonTypes)) fail("its dtype '", descr.substr(0, 40), "' is none of the common types");
    header.type = *type;
    header.bigEndian = descr.starts_with('>');
  }

  std::vector<std::int64_t> readExtents() {
    std::vector<std::int64_t> extents;
    expect("(");
    readItems(")", [&] {
      std::int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc{} || extent < 0) fail("the shape holds something that is no extent");
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2's long integers
      extents.push_back(extent);
    });
    return extents;
  }

  std::string_view rest_;
};

std::string readBytes(std::istream& in, std::size_t count) {
  std::string bytes(count, '\0');
  if (!in.read(bytes.data(), static_cast<std::streamsize>(count))) fail("it is truncated inside its header");
  return bytes;
}

}  // namespace

NpyHeader readNpyHeader(std::istream& in) {
  std::string magic(kMagic.size(), '\0');
  in.read(magic.data(), std::ssize(magic));
  if (magic.starts_with("PK")) fail("it is a zip archive such as .npz; unzip it to get its .npy files");
  if (magic != kMagic) fail("it is no .npy file: it does not start with NumPy's magic string");
  const int version = static_cast<unsigned char>(readBytes(in, 2)[0]);
  if (version < 1 || version > 3) fail("its format version is ", version, ", not 1 to 3");
  std::uint32_t length = 0;
  const std::string lengthBytes = readBytes(in, version == 1 ? 2 : 4);
  for (auto byte = lengthBytes.rbegin(); byte != lengthBytes.rend(); ++byte)
    length = (length << 8) | static_cast<unsigned char>(*byte);
  if (length > kLongestHeader) fail("its header claims ", length, " bytes, above the limit of ", kLongestHeader);
  return DictReader(readBytes(in, length)).read();
}

std::string writeNpyHeader(const NpyHeader& header) {
  const std::string code = codeOf(header.type);
  if (code.empty()) fail("NumPy has no ", nameOf(header.type), "; convert the array to FLOAT32 first");
  std::string shape;
  for (const std::int64_t extent : header.extents) shape += (shape.empty() ? "" : ", ") + std::to_string(extent);
  if (header.extents.size() == 1) shape += ',';
  std::string dict = std::string("{'descr': '") + (sizeOf(header.type) == 1 ? '|' : '<') + code +
                     "', 'fortran_order': " + (header.order == Order::F ? "True" : "False") + ", 'shape': (" + shape +
                     "), }";
  constexpr std::size_t kPrefix = kMagic.size() + 4;
  dict.resize(roundUp<std::size_t>(kPrefix + dict.size() + 1, 64) - kPrefix, ' ');
  dict.back() = '\n';
  const std::array<char, 4> versionAndLength{1, 0, static_cast<char>(dict.size() & 0xff),
                                             static_cast<char>(dict.size() >> 8)};
  return std::string(kMagic).append(versionAndLength.begin(), versionAndLength.end()) + dict;
}

}  // namespace tadpole::core
