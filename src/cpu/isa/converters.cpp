#include "cpu/isa/halves.hpp"
#include "cpu/isa/isa.hpp"
#include "helpers/convert.hpp"
#include "helpers/dispatch.hpp"

namespace tadpole::cpu::TADPOLE_ISA {
namespace {

/// What stands for a type in memory. Loops over bool or over a struct do not vectorise.
template <class T>
using Stored = std::conditional_t<HalfFloat<T> || std::same_as<T, bool>, math::Bits<T>, T>;

template <class From, class To>
TADPOLE_OP Stored<To> convertStored(Stored<From> value) {
  if constexpr (HalfFloat<From>) {
    return convertStored<float, To>(static_cast<float>(From{value}));
  } else if constexpr (HalfFloat<To>) {
    return convert<To>(value).bits;
  } else {
    return convert<To>(value);
  }
}

template <class From, class To>
void convertBlocks(const void* from, void* to, std::int64_t blocks) {
  const auto* in = static_cast<const Stored<From>*>(from);
  auto* out = static_cast<Stored<To>*>(to);
  if constexpr (HalfFloat<From> && std::same_as<To, float>) {
    for (std::int64_t i = 0; i < blocks * kBlock; i += kBlock) widenBlock<From>(in + i, out + i);
  } else if constexpr (std::same_as<From, float> && HalfFloat<To>) {
    for (std::int64_t i = 0; i < blocks * kBlock; i += kBlock) narrowBlock<To>(in + i, out + i);
  } else {
#pragma omp simd
    for (std::int64_t i = 0; i < blocks * kBlock; ++i) out[i] = convertStored<From, To>(in[i]);
  }
}

/// For a 16-bit float and a type whose values survive the way through float.
template <class From, class To>
void convertThroughFloat(const void* from, void* to, std::int64_t blocks) {
  constexpr std::int64_t kBatch = 8;
  float values[kBatch * kBlock];
  for (std::int64_t done = 0; done < blocks; done += kBatch) {
    const std::int64_t count = std::min(kBatch, blocks - done);
    convertBlocks<From, float>(static_cast<const From*>(from) + (done * kBlock), values, count);
    convertBlocks<float, To>(values, static_cast<To*>(to) + (done * kBlock), count);
  }
}

template <class From, class To>
constexpr Converter converterOf() {
  constexpr bool kIntegers = std::integral<From> && std::integral<To> && !std::same_as<To, bool>;
  constexpr bool kHasFloat = std::same_as<From, float> || std::same_as<To, float>;
  if constexpr (std::same_as<From, To> || (kIntegers && sizeof(From) == sizeof(To))) {
    return nullptr;
  } else if constexpr (std::same_as<From, bool>) {
    return converterOf<std::uint8_t, To>();
  } else if constexpr (!kHasFloat && (HalfFloat<From> || (HalfFloat<To> && sizeof(From) <= 2))) {
    return convertThroughFloat<From, To>;
  } else {
    return convertBlocks<From, To>;
  }
}

template <class From>
void readShiftCounts(const void* from, void* to, std::int64_t blocks) {
#pragma omp simd
  for (std::int64_t i = 0; i < blocks * kBlock; ++i) {
    static_cast<std::uint8_t*>(to)[i] = ops::readShiftCount(static_cast<const From*>(from)[i]);
  }
}

template <class From>
constexpr void listConvertersFrom(Converters& table) {
  constexpr int kFrom = static_cast<int>(kDataTypeOf<From>);
  for (const DataType to : kCommonTypes) {
    BUILD_SINGLE_SELECTOR(to, To, TADPOLE_COMMON_TYPES,
                          table.value[kFrom][static_cast<int>(to)] = converterOf<From, To>());
  }
  if constexpr (std::integral<From>) table.shiftCount[kFrom] = readShiftCounts<math::Bits<From>>;
}

constexpr Converters listConverters() {
  Converters table{};
  BUILD_SINGLE_TEMPLATE(listConvertersFrom, (table), TADPOLE_COMMON_TYPES)
  return table;
}

}  // namespace

constinit const Converters kConverters = listConverters();

}  // namespace tadpole::cpu::TADPOLE_ISA
