#include "calls.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <random>

namespace tadpole::fuzz {
namespace {

constexpr std::int64_t kMostElements = 1 << 13;
constexpr std::int64_t kMostBytes = 1 << 17;

/// What a descriptor asks for, worked out in floating point so that nothing overflows.
struct Reach {
  long double elements = 1;
  long double bytesBelow = 0;
  long double bytesAbove = 0;
};

/// Nothing if the descriptor is bad.
std::optional<Reach> reachOf(const Words& shapeInfo) {
  if (shapeInfo[0] < 0 || shapeInfo[0] > kMaxRank) return {};
  const ShapeView shape(shapeInfo.data());
  const auto type = shape.dataType();
  if (!type) return {};
  Reach reach{.bytesAbove = static_cast<long double>(sizeOf(*type))};
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape.extents()[axis] < 0) return {};
    const auto extent = static_cast<long double>(std::max<std::int64_t>(shape.extents()[axis], 1));
    const long double bytes = (extent - 1) * shape.strides()[axis] * sizeOf(*type);
    reach.elements *= extent;
    (bytes < 0 ? reach.bytesBelow : reach.bytesAbove) += std::abs(bytes);
  }
  if (reach.elements > 0x1p57L) return {};
  if (shape.isEmpty()) return Reach{.elements = 0};
  if (reach.bytesBelow + reach.bytesAbove > 0x1p61L) return {};
  return reach;
}

Words drawShapeInfo(Input& input, DataType type, const Words& extents) {
  const int layout = input.below(8);
  const auto rank = std::ssize(extents);
  Words strides(rank);
  std::uint64_t step = layout == 2 ? 2 : layout == 3 ? -1 : 1;
  for (std::int64_t k = 0; k < rank; ++k) {
    const std::int64_t axis = layout == 1 ? k : rank - 1 - k;
    strides[axis] = layout == 4 ? input.integer() : static_cast<std::int64_t>(step);
    step *= extents[axis];
  }
  Words words{rank};
  words.insert(words.end(), extents.begin(), extents.end());
  words.insert(words.end(), strides.begin(), strides.end());
  words.insert(words.end(), {optionsOf(type), 1, 'c'});
  while (input.rarely()) {
    std::int64_t& word = words[input.below(words.size())];
    word ^= input.integer();
  }
  // A caller who names a rank supplies its words.
  const bool rankFits = words[0] >= 0 && words[0] <= kMaxRank;
  words.resize(!rankFits ? 1 : words[0] == 0 && words[1] == 0 ? 6 : (2 * words[0]) + 4);
  return {words.begin(), words.end()};
}

std::shared_ptr<Bytes> drawMemory(Input& input, std::int64_t bytes, DataType type) {
  auto memory = std::make_shared<Bytes>(bytes);
  const int seed = input.byte();
  // All bits, which gives NaNs and huge values; or the bits of small integers and of floats near 1.
  const unsigned mask = type == DataType::BOOL ? 1 : seed % 2 == 0 ? 0x3f : 0xff;
  std::minstd_rand rng(seed + 1);
  for (std::uint8_t& byte : *memory) byte = (rng() >> 8) & mask;
  return memory;
}

std::optional<Operand> drawOperand(Input& input, DataType type, const Words& extents,
                                   const std::vector<Operand>& earlier) {
  Operand operand;
  operand.shapeInfo = drawShapeInfo(input, type, extents);
  const auto reach = reachOf(operand.shapeInfo);
  operand.isBad = !reach;
  if (!reach || reach->elements == 0) return operand;
  if (reach->elements > kMostElements || reach->bytesBelow + reach->bytesAbove > kMostBytes) return {};

  const auto bytes = static_cast<std::int64_t>(reach->bytesBelow + reach->bytesAbove);
  const int size = sizeOf(operand.type());
  operand.byteOffset = static_cast<std::int64_t>(reach->bytesBelow);
  if (!earlier.empty() && input.below(4) == 3) {
    // Only the bytes 0 and 1 are BOOLs.
    const Operand other = input.oneOf(earlier);
    if (other.memory && std::ssize(*other.memory) >= bytes &&
        (other.type() == DataType::BOOL) == (operand.type() == DataType::BOOL)) {
      operand.memory = other.memory;
      operand.byteOffset += std::int64_t{input.below(((other.memory->size() - bytes) / size) + 1)} * size;
    }
  }
  if (!operand.memory) operand.memory = drawMemory(input, bytes, operand.type());
  return operand;
}

/// The extents that some family wants of some operand: those of x, of its TADs or of the rest, or others.
Words drawRelatedExtents(Input& input, const Words& extents, const Words& dimensions) {
  const int relation = input.below(8);
  if (relation == 7) return drawExtents(input);
  Words related;
  const auto rank = std::ssize(extents);
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const bool inTad = dimensions.empty() || std::ranges::count(dimensions, axis) > 0 ||
                       std::ranges::count(dimensions, axis - rank) > 0;
    if (relation < 2 || (relation == 2 && inTad) || (relation == 3 && !inTad)) related.push_back(extents[axis]);
    if (relation == 4) related.push_back(inTad ? 1 : extents[axis]);
    if (relation == 5 && !inTad) related.insert(related.end(), 2, extents[axis]);
  }
  return related;
}

double drawParam(Input& input) {
  const int kind = input.below(4);
  if (kind == 3) return std::bit_cast<double>(input.word());
  return static_cast<double>(input.integer()) / (kind == 2 ? 8 : 1);
}

int usualInputs(std::int32_t family) { return family <= TADPOLE_BROADCAST_INT || family == TADPOLE_REDUCE3 ? 2 : 1; }

}  // namespace

DataType Operand::type() const {
  return isBad ? DataType{} : ShapeView(shapeInfo.data()).dataType().value_or(DataType{});
}

tadpole_array Operand::toC() const {
  // A bad descriptor must be refused for itself, and not for a null pointer. Any access to this address faults.
  constexpr std::uintptr_t kUnmapped = 64;
  void* nowhere = isBad ? std::bit_cast<void*>(kUnmapped) : nullptr;
  return {memory ? memory->data() + byteOffset : nowhere, shapeInfo.data(), 0};
}

std::vector<tadpole_array> Call::arrays() const {
  std::vector<tadpole_array> result(operands.size());
  std::ranges::transform(operands, result.begin(), &Operand::toC);
  return result;
}

tadpole_call Call::toC(const std::vector<tadpole_array>& arrays) const {
  return {.family = family,
          .opNum = opNum,
          .numInputs = inputs,
          .numOutputs = static_cast<std::int32_t>(arrays.size()) - inputs,
          .numDimensions = static_cast<std::int32_t>(dimensions.size()),
          .numParams = static_cast<std::int32_t>(params.size()),
          .inputs = arrays.data(),
          .outputs = arrays.data() + inputs,
          .dimensions = dimensions.data(),
          .params = params.data(),
          .stream = nullptr};
}

Words drawExtents(Input& input) {
  Words extents(input.rarely() ? input.below(kMaxRank + 2) : input.below(5), 1);
  for (std::int64_t& extent : extents)
    extent = static_cast<std::int64_t>(1 + static_cast<std::uint64_t>(input.integer()));
  return extents;
}

std::optional<Call> drawCall(Input& input, const Words& extents, std::vector<Operand> earlier) {
  Call call;
  tadpole_op_info op{};
  const int high = input.byte();
  tadpole_describe_op(((high << 8) + input.byte()) % tadpole_op_count(), &op);
  call.family = input.rarely() ? static_cast<std::int32_t>(input.integer()) : op.family;
  call.opNum = input.rarely() ? static_cast<std::int32_t>(input.integer()) : op.opNum;
  call.dimensions.resize(input.below(4));
  for (std::int64_t& dimension : call.dimensions) dimension = input.integer();
  call.params.resize(input.below(5));
  for (double& param : call.params) param = drawParam(input);

  const bool countsVary = op.family == TADPOLE_FIELD || op.family == TADPOLE_RANDOM || input.rarely();
  call.inputs = countsVary ? (input.byte() + 1) % 9 : usualInputs(op.family);
  const int outputs = countsVary ? (input.byte() + 1) % 5 : 1;
  const auto drawType = [&] { return kCommonTypes[(input.byte() + 3) % std::size(kCommonTypes)]; };
  const DataType usual = drawType();
  for (int k = 0; k < call.inputs + outputs; ++k) {
    const bool isGenerator = op.family == TADPOLE_RANDOM && k == call.inputs - 1;
    const DataType type = isGenerator ? DataType::UINT64 : input.below(4) == 3 ? drawType() : usual;
    const Words own = isGenerator ? Words{2} : drawRelatedExtents(input, extents, call.dimensions);
    auto operand = drawOperand(input, type, own, earlier);
    if (!operand) return {};
    call.operands.push_back(*operand);
    earlier.push_back(*operand);
  }
  return call;
}

void requireOf(std::span<const tadpole_call> calls, bool holds, const char* promise) {
  if (holds) return;
  for (const tadpole_call& call : calls) {
    std::cerr << "family " << call.family << ", opNum " << call.opNum << ", dimensions "
              << formatExtents(std::span(call.dimensions, call.numDimensions)) << ", params";
    for (const double param : std::span(call.params, call.numParams)) std::cerr << ' ' << param;
    for (const tadpole_array& array : std::span(call.inputs, call.numInputs + call.numOutputs)) {
      std::cerr << (&array < call.outputs ? "\n  in  " : "\n  out ") << array.data << " on device " << array.device;
      if (array.shapeInfo != nullptr && array.shapeInfo[0] >= 0 && array.shapeInfo[0] <= kMaxRank)
        std::cerr << ' ' << formatExtents(ShapeView(array.shapeInfo).words());
    }
    std::cerr << '\n';
  }
  require(false, promise);
}

std::vector<Bytes> contentsOf(const std::vector<Operand>& operands) {
  std::vector<Bytes> contents;
  contents.reserve(operands.size());
  for (const Operand& operand : operands) contents.push_back(operand.memory ? *operand.memory : Bytes{});
  return contents;
}

}  // namespace tadpole::fuzz
