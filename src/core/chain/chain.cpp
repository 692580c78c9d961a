#include "core/chain/chain.hpp"

#include <array>
#include <boost/container/flat_map.hpp>
#include <functional>

#include "core/call.hpp"
#include "core/status.hpp"

namespace tadpole::core {
namespace {

/// By type code. Their addresses alone tell them from other descriptors, and their rank makes a single call refuse
/// them.
constexpr auto kOpenDescriptors = [] {
  std::array<std::int64_t, TADPOLE_BFLOAT16 + 1> ranks{};
  ranks.fill(-1);
  return ranks;
}();

bool isOpen(const std::int64_t* descriptor) {
  return std::greater_equal{}(descriptor, kOpenDescriptors.data()) &&
         std::less_equal{}(descriptor, &kOpenDescriptors.back());
}

/// The descriptor of a temporary as it is kept: dense, in c order. Only the extents and type of the given one count, so
/// that is checked as if broadcast from one element.
std::vector<std::int64_t> denseDescriptor(const std::int64_t* descriptor, const char* name) {
  std::array<std::int64_t, TADPOLE_MAX_SHAPE_INFO> words{};
  if (descriptor != nullptr) words[0] = descriptor[0];
  if (descriptor != nullptr && words[0] >= 0 && words[0] <= kMaxRank) {
    std::ranges::copy(ShapeView(descriptor).words(), words.begin());
    std::fill_n(words.begin() + 1 + words[0], words[0], 0);
  }
  Array checked;
  checkArray({standIn(0), descriptor != nullptr ? words.data() : nullptr, 0}, name, checked);
  return makeShapeInfo(checked.type, std::span(checked.extents, checked.rank));
}

}  // namespace

const std::int64_t* openDescriptor(std::int32_t dataType) {
  const auto hasCode = [dataType](DataType type) { return static_cast<int>(type) == dataType; };
  return dataType == 0 || std::ranges::any_of(kCommonTypes, hasCode) ? &kOpenDescriptors[dataType] : nullptr;
}

/// The temporary that each name stands for at present.
class Chain::Names : public boost::container::flat_map<const void*, int> {};

Chain::Chain(const tadpole_call* calls, std::int32_t count) {
  if (count < 0) fail("the number of calls is ", count);
  if (count > 0) requirePointers(calls);
  const std::size_t expected = std::min(count, 64);
  links_.reserve(expected);
  uses_.reserve(3 * expected);
  Names names;
  for (int index = 0; index < count; ++index) {
    const Entry* op = nullptr;
    forCall(index, op, [&] {
      op = &findOp(calls[index].family, calls[index].opNum);
      addLink(calls[index], *op, names);
    });
  }
}

void Chain::addLink(const tadpole_call& call, const Entry& op, Names& names) {
  checkLists(call);
  if (call.numOutputs == 0) fail("it has no output");
  links_.push_back({&op, call, uses_.size(), words_.size(), params_.size()});
  words_.insert(words_.end(), call.dimensions, call.dimensions + call.numDimensions);
  params_.insert(params_.end(), call.params, call.params + call.numParams);

  for (int k = 0; k < call.numInputs; ++k) {
    Use& use = uses_.emplace_back(useOf(call.inputs[k], operandName(call, k)));
    if (use.kind != Use::kTemporary) continue;
    const auto written = names.find(use.data);
    if (written == names.end()) fail(operandName(call, k), " is a temporary that no earlier call writes");
    use.index = written->second;
  }
  const int firstOwn = temporaries_;
  for (int k = 0; k < call.numOutputs; ++k) {
    const char* name = operandName(call, call.numInputs + k);
    Use& use = uses_.emplace_back(useOf(call.outputs[k], name));
    if (use.kind != Use::kTemporary) continue;
    const auto [entry, isNew] = names.try_emplace(use.data);
    if (!isNew && entry->second >= firstOwn) fail(name, " is the same temporary as another output");
    use.index = entry->second = temporaries_++;
  }
}

Chain::Use Chain::useOf(const tadpole_array& array, const char* name) {
  if (array.device == kArgumentDevice) {
    const auto index = reinterpret_cast<std::intptr_t>(array.data);
    if (index < 0 || index >= INT32_MAX) fail(name, " is argument ", index);
    arguments_ = std::max(arguments_, static_cast<int>(index) + 1);
    return {.kind = Use::kArgument, .index = static_cast<int>(index)};
  }
  const bool temporary = array.device == TADPOLE_TEMPORARY;
  Use use{.kind = temporary ? Use::kTemporary : Use::kGiven, .data = array.data, .device = array.device};
  if (temporary && isOpen(array.shapeInfo)) {
    use.dataType = static_cast<std::int32_t>(array.shapeInfo - kOpenDescriptors.data());
    return use;
  }
  use.descriptor = static_cast<int>(words_.size());
  if (temporary) {
    std::ranges::copy(denseDescriptor(array.shapeInfo, name), std::back_inserter(words_));
  } else {
    Array checked;
    checkArray(array, name, checked);
    const auto words = ShapeView(array.shapeInfo).words();
    words_.insert(words_.end(), words.begin(), words.end());
  }
  return use;
}

}  // namespace tadpole::core
