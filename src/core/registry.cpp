#include "core/registry.hpp"

#include <array>
#include <string_view>

#include "core/status.hpp"
#include "loops/plan.hpp"
#include "ops/rows.hpp"

namespace tadpole::core {
namespace {

using ops::Accuracy;
using ops::Family;

#define TADPOLE_NAME(r, _, family) BOOST_PP_TUPLE_ELEM(1, family),
constexpr std::array kFamilyNames{BOOST_PP_SEQ_FOR_EACH(TADPOLE_NAME, _, TADPOLE_FAMILIES)};
#undef TADPOLE_NAME

static_assert(static_cast<int>(Family::Softmax) == TADPOLE_SOFTMAX && ops::kPublicFamilies == TADPOLE_SOFTMAX + 1);
static_assert(ops::firstRowOf<ops::binary::Add, ops::NumericTypes>() == loops::kAdd);
static_assert(ops::firstRowOf<ops::binary::Multiply, ops::AllTypes>() == loops::kMultiply);
static_assert(ops::firstRowOf<ops::unary::Reciprocal, ops::FloatTypes>() == loops::kReciprocal);
static_assert(ops::firstRowOf<ops::reduce::Sum, ops::NumericTypes>() == loops::kSum);
static_assert(ops::firstRowOf<ops::reduce::SoftMax, ops::FloatTypes>() == loops::kSoftMax);
static_assert(ops::firstRowOf<ops::reduce::SoftMax::Term, ops::FloatTypes>() == loops::kSoftMaxTerm);
static_assert(ops::firstRowOf<ops::unary::Identity, ops::AllTypes>() == loops::kIdentity);
static_assert(ops::firstRowOf<ops::binary::EqualTo, ops::AllTypes>() == loops::kEqualTo);
static_assert(ops::firstRowOf<ops::reduce::Mean, ops::FloatTypes>() == loops::kMean);
static_assert(ops::firstRowOf<ops::reduce::AMax, ops::FloatTypes>() == loops::kAbsoluteMax);
static_assert(ops::firstRowOf<ops::reduce::AMin, ops::NumericTypes>() == loops::kAbsoluteMin);
static_assert(ops::firstRowOf<ops::reduce::Max, ops::AllTypes>() == loops::kMax);

constexpr int costOf(const ops::Spec& spec) {
  if (spec.outOfLine) return loops::kOutOfLineCost;
  return spec.accuracy == Accuracy::Elementary || spec.accuracy == Accuracy::Sampled ||
                 spec.accuracy == Accuracy::Compound
             ? 3
             : 1;
}

constexpr std::size_t kPublicRows =
    std::ranges::count_if(ops::kRows, [](const ops::Row& row) { return row.id.family != Family::Epilogue; });

constexpr auto kEntries = [] {
  std::array<Entry, kPublicRows> entries{};
  for (std::size_t index = 0; index < kPublicRows; ++index) {
    const ops::Row& row = ops::kRows[index];
    entries[index] = {row, ops::firstRowWith(row.identity, row.types), costOf(*row.spec)};
  }
  return entries;
}();

constexpr int kOpNumLimit = 64;

/// One more than the row of each family and opNum, or 0.
constexpr auto kRowNumbers = [] {
  std::array<std::array<std::uint16_t, kOpNumLimit>, ops::kPublicFamilies> numbers{};
  for (std::size_t index = 0; index < kPublicRows; ++index) {
    const ops::OpId id = kEntries[index].id;
    numbers.at(static_cast<int>(id.family)).at(id.opNum) = static_cast<std::uint16_t>(index + 1);
  }
  return numbers;
}();

const Entry* entryOf(std::int32_t family, std::int32_t opNum) {
  if (family < 0 || family >= ops::kPublicFamilies || opNum < 0 || opNum >= kOpNumLimit) return nullptr;
  const int number = kRowNumbers[family][opNum];
  return number == 0 ? nullptr : &kEntries[number - 1];
}

const char* describe(Accuracy accuracy) {
  constexpr std::array kNames{"exact", "correctly rounded", "4 ULP", "compound", "summed", "multiplied", "sampled"};
  return kNames.at(static_cast<int>(accuracy));
}

}  // namespace

const Entry& findOp(std::int32_t family, std::int32_t opNum) {
  if (family < 0 || family >= ops::kPublicFamilies) fail("there is no family ", family);
  const Entry* entry = entryOf(family, opNum);
  if (entry == nullptr) fail("family ", kFamilyNames[family], " has no opNum ", opNum);
  return *entry;
}

const char* familyName(Family family) { return kFamilyNames[static_cast<int>(family)]; }

const char* nameOf(ops::TypeSet types) {
  constexpr std::array kNames{"all", "numeric", "float", "int"};
  return kNames.at(static_cast<int>(types));
}

}  // namespace tadpole::core

using namespace tadpole::core;

int32_t tadpole_find_op(const char* family, const char* name, int32_t* familyNum, int32_t* opNum) {
  return guarded("tadpole_find_op", [&] {
    requirePointers(family, name, familyNum, opNum);
    for (const Entry& entry : kEntries) {
      if (std::string_view(entry.name) != name || std::string_view(familyName(entry.id.family)) != family) continue;
      *familyNum = static_cast<int32_t>(entry.id.family);
      *opNum = entry.id.opNum;
      return;
    }
    fail("there is no op '", name, "' in family '", family, "'");
  });
}

int32_t tadpole_op_accepts(int32_t family, int32_t opNum, int32_t dataType) {
  const Entry* entry = entryOf(family, opNum);
  const auto isAccepted = [&](tadpole::DataType type) {
    return static_cast<int32_t>(type) == dataType && tadpole::ops::accepts(entry->types, type);
  };
  return entry != nullptr && std::ranges::any_of(tadpole::kCommonTypes, isAccepted) ? 1 : 0;
}

int32_t tadpole_op_count() { return kPublicRows; }

int32_t tadpole_describe_op(int32_t row, tadpole_op_info* info) {
  return guarded("tadpole_describe_op", [&] {
    requirePointers(info);
    if (row < 0 || row >= tadpole_op_count()) fail("there is no row ", row);
    const Entry& entry = kEntries[row];
    *info = {.family = static_cast<int32_t>(entry.id.family),
             .opNum = entry.id.opNum,
             .familyName = familyName(entry.id.family),
             .name = entry.name,
             .types = nameOf(entry.types),
             .formula = entry.spec->formula,
             .params = entry.spec->params,
             .accuracy = describe(entry.spec->accuracy)};
  });
}
