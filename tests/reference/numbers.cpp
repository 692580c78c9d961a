#include "reference/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace tadpole::test {
namespace {

struct Format {
  int fractionBits;
  int bias;
};

Format formatOf(DataType type) {
  if (type == DataType::HALF) return {10, 15};
  if (type == DataType::BFLOAT16) return {7, 127};
  return type == DataType::FLOAT32 ? Format{23, 127} : Format{52, 1023};
}

int bitsOf(DataType type) { return type == DataType::BOOL ? 1 : 8 * sizeOf(type); }

int exponentOf(Format format, Real value) {
  return std::max(value == 0 ? -format.bias : std::ilogb(value), 1 - format.bias);
}

}  // namespace

Real lowestOf(DataType type) {
  if (isFloat(type)) return -highestOf(type);
  return isSignedInteger(type) ? -std::ldexp(1.0L, bitsOf(type) - 1) : 0;
}

Real highestOf(DataType type) {
  if (!isFloat(type)) return std::ldexp(1.0L, bitsOf(type) - (isSignedInteger(type) ? 1 : 0)) - 1;
  const Format format = formatOf(type);
  return std::ldexp(2 - std::ldexp(1.0L, -format.fractionBits), format.bias);
}

Real ulpOf(DataType type, Real value) {
  const Format format = formatOf(type);
  return std::isfinite(value) ? std::ldexp(1.0L, exponentOf(format, value) - format.fractionBits) : kInf;
}

Real wrapTo(DataType type, Whole value) {
  if (type == DataType::BOOL) return value != 0 ? 1 : 0;
  const Whole modulus = Whole{1} << bitsOf(type);
  const Whole low = value & (modulus - 1);
  return static_cast<Real>(isSignedInteger(type) && low >= modulus / 2 ? low - modulus : low);
}

Real assignTo(DataType to, Real value, DataType from) {
  if (to == DataType::BOOL) return value != 0 ? 1 : 0;
  if (isFloat(to)) {
    if (!std::isfinite(value)) return value;
    const Real ulp = ulpOf(to, value);
    const Real rounded = std::rint(value / ulp) * ulp;
    return std::abs(rounded) > highestOf(to) ? std::copysign(kInf, value) : rounded;
  }
  if (!isFloat(from)) return wrapTo(to, static_cast<Whole>(value));
  return std::isnan(value) ? 0 : std::clamp(std::trunc(value), lowestOf(to), highestOf(to)) + 0;
}

void encode(DataType type, Real value, std::byte* to) {
  std::uint64_t bits = 0;
  if (isFloat(type)) {
    const Format format = formatOf(type);
    const std::uint64_t infinity = ((2 * static_cast<std::uint64_t>(format.bias)) + 1) << format.fractionBits;
    if (std::isfinite(value)) {
      const auto field = static_cast<std::uint64_t>(exponentOf(format, value) + format.bias - 1);
      bits = (field << format.fractionBits) + static_cast<std::uint64_t>(std::abs(value) / ulpOf(type, value));
    } else {
      bits = infinity | (std::isnan(value) ? std::uint64_t{1} << (format.fractionBits - 1) : 0);
    }
    if (std::signbit(value)) bits |= std::uint64_t{1} << (bitsOf(type) - 1);
  } else {
    bits = static_cast<std::uint64_t>(static_cast<Whole>(value));
  }
  std::memcpy(to, &bits, sizeOf(type));
}

Real decode(DataType type, const std::byte* from) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, from, sizeOf(type));
  if (!isFloat(type)) return type == DataType::BOOL ? static_cast<Real>(bits) : wrapTo(type, bits);
  const Format format = formatOf(type);
  const std::uint64_t one = std::uint64_t{1} << format.fractionBits;
  const auto field = static_cast<int>(bits >> format.fractionBits) & ((2 * format.bias) + 1);
  const std::uint64_t fraction = bits & (one - 1);
  Real magnitude = fraction == 0 ? kInf : kNan;
  if (field <= 2 * format.bias) {
    magnitude = std::ldexp(static_cast<Real>(fraction + (field == 0 ? 0 : one)),
                           std::max(field, 1) - format.bias - format.fractionBits);
  }
  return (bits >> (bitsOf(type) - 1)) != 0 ? -magnitude : magnitude;
}

DataType promoted(const std::vector<DataType>& types) {
  if (std::ranges::any_of(types, isFloat))
    return std::ranges::count(types, DataType::DOUBLE) > 0 ? DataType::DOUBLE : DataType::FLOAT32;
  // The narrowest type that holds them all.
  using enum DataType;
  for (const DataType candidate : {BOOL, UINT8, INT8, UINT16, INT16, UINT32, INT32, UINT64, INT64}) {
    const auto holds = [candidate](DataType type) {
      return lowestOf(type) >= lowestOf(candidate) && highestOf(type) <= highestOf(candidate);
    };
    if (std::ranges::all_of(types, holds)) return candidate;
  }
  return DOUBLE;
}

}  // namespace tadpole::test
