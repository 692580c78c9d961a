#ifdef __AVX2__
#include <immintrin.h>
#endif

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
#pragma omp simd
  for (std::int64_t i = 0; i < blocks * kBlock; ++i) out[i] = convertStored<From, To>(in[i]);
}

#ifdef __AVX2__
template <>
void convertBlocks<float16, float>(const void* from, void* to, std::int64_t blocks) {
#pragma GCC unroll 4
  for (std::int64_t i = 0; i < blocks * kBlock / 8; ++i) {
    const __m256 values = _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i*>(from) + i));
    _mm256_storeu_ps(static_cast<float*>(to) + (8 * i), values);
  }
}

template <>
void convertBlocks<float, float16>(const void* from, void* to, std::int64_t blocks) {
#pragma GCC unroll 4
  for (std::int64_t i = 0; i < blocks * kBlock / 8; ++i) {
    const __m256 values = _mm256_loadu_ps(static_cast<const float*>(from) + (8 * i));
    _mm_storeu_si128(static_cast<__m128i*>(to) + i, _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
  }
}

// The compiler's own code for these two takes twice the shuffles.
template <>
void convertBlocks<bfloat16, float>(const void* from, void* to, std::int64_t blocks) {
  for (std::int64_t i = 0; i < blocks * kBlock / 8; ++i) {
    const __m256i wide = _mm256_cvtepu16_epi32(_mm_loadu_si128(static_cast<const __m128i*>(from) + i));
    _mm256_storeu_si256(static_cast<__m256i*>(to) + i, _mm256_slli_epi32(wide, 16));
  }
}

template <>
void convertBlocks<float, bfloat16>(const void* from, void* to, std::int64_t blocks) {
  using Words [[gnu::vector_size(32)]] = std::uint32_t;
  const auto rounded = [from](std::int64_t i) {
    const __m256 values = _mm256_loadu_ps(static_cast<const float*>(from) + (8 * i));
    const auto words = bitCast<Words>(values);
    const auto isNan = bitCast<Words>(_mm256_cmp_ps(values, values, _CMP_UNORD_Q));
    return bitCast<__m256i>(((words + 0x7fff + ((words >> 16) & 1)) | isNan) >> 16);
  };
  for (std::int64_t i = 0; i < blocks * kBlock / 16; ++i) {
    const __m256i packed = _mm256_packus_epi32(rounded(2 * i), rounded((2 * i) + 1));
    _mm256_storeu_si256(static_cast<__m256i*>(to) + i, _mm256_permute4x64_epi64(packed, 0xd8));
  }
}
#endif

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
