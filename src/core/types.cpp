#include "core/types.hpp"

#include <cmath>
#include <cstring>

#include "core/status.hpp"
#include "helpers/convert.hpp"
#include "helpers/dispatch.hpp"

namespace tadpole::core {
namespace {

__extension__ using Wide = __int128;

template <class T>
T read(const void* data) {
  T value;
  std::memcpy(&value, data, sizeof(T));
  return value;
}

template <class From>
bool fitsIn(From value, DataType type) {
  Wide whole = 0;
  if constexpr (std::integral<From>) {
    whole = value;  // NOLINT(bugprone-signed-char-misuse): INT8 is a number.
  } else {
    const auto real = convert<double>(value);
    if (!(std::abs(real) <= 0x1p64) || std::trunc(real) != real) return false;
    whole = static_cast<Wide>(real);
  }
  BUILD_SINGLE_SELECTOR(type, T, TADPOLE_INTEGER_TYPES, return whole >= kLowest<T> && whole <= kHighest<T>);
  return whole == 0 || whole == 1;
}

template <class From>
std::int64_t bitsIn(From value, DataType kernelType) {
  BUILD_SINGLE_SELECTOR(kernelType, T, TADPOLE_KERNEL_TYPES,
                        return static_cast<std::int64_t>(bitCast<math::Bits<T>>(convert<T>(value))));
  return 0;
}

template <class From>
double roundTo(From value, DataType type) {
  BUILD_SINGLE_SELECTOR(type, T, TADPOLE_HALF_TYPES TADPOLE_REAL_TYPES, return convert<double>(convert<T>(value)));
  return convert<double>(value);
}

}  // namespace

bool Scalar::fits(DataType type) const {
  BUILD_SINGLE_SELECTOR(type_, From, TADPOLE_COMMON_TYPES, return fitsIn(read<From>(data_), type));
  return false;
}

loops::Operand Scalar::asConstant(DataType kernelType) const {
  std::int64_t bits = 0;
  BUILD_SINGLE_SELECTOR(type_, From, TADPOLE_COMMON_TYPES, bits = bitsIn(read<From>(data_), kernelType));
  return loops::Operand::generated(loops::Source::Constant, kernelType, bits);
}

double Scalar::roundedTo(DataType type) const {
  BUILD_SINGLE_SELECTOR(type_, From, TADPOLE_COMMON_TYPES, return roundTo(read<From>(data_), type));
  return 0;
}

void requireFloat(const Array& z) {
  if (!isFloat(z.type)) fail(z.name, " must have a float type, not ", nameOf(z.type));
}

}  // namespace tadpole::core
