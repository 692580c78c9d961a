#include "core/chain/run.hpp"

#include <cstring>
#include <stdexcept>
#include <unordered_map>

#include "core/chain/fusion.hpp"
#include "core/chain/pairing.hpp"
#include "core/families.hpp"
#include "core/layout.hpp"
#include "core/status.hpp"
#include "cpp/results.hpp"

namespace tadpole::core {
namespace {

using Use = Chain::Use;

/// Throws unless two descriptors of a temporary have the same extents, with unit axes left aside.
void requireSameExtents(const tadpole_array& read, const tadpole_array& written, const char* name) {
  Array asRead;
  Array asWritten;
  checkArray(read, name, asRead);
  checkArray(written, name, asWritten);
  loops::Axes axes;
  spanArray(axes, asWritten);
  if (!tryLay(axes, 0, asRead))
    fail(asRead, " is a temporary that was written as ", formatExtents(ShapeView(written.shapeInfo).extents()));
}

/// The loops for a single reduction know more layouts than those for fused passes.
loops::ReducePlan asReduction(const loops::FusedPlan& fused) {
  const loops::Instruction& instruction = fused.instructions[0];
  const int x = fused.values[instruction.read().front()].operand;
  const int y = fused.values[instruction.read().back()].operand;
  const bool hasY = instruction.inputs == 2;
  loops::ReducePlan plan;
  plan.step = instruction.step;
  plan.operands[loops::ReducePlan::kX] = fused.operands[x];
  plan.operands[loops::ReducePlan::kY] =
      hasY ? fused.operands[y] : loops::Operand::generated(loops::Source::Constant, plan.step.type);
  plan.operands[loops::ReducePlan::kZ] = fused.operands[fused.inputs];
  for (int k = 0; k < fused.axes.rank(); ++k) {
    const auto& [extent, strides] = fused.axes[k];
    (fused.isTadAxis(k) ? plan.tad : plan.kept)
        .push({extent, {strides[x], hasY ? strides[y] : 0, strides[fused.inputs]}});
  }
  arrange(plan);
  return plan;
}

/// Whether an input is one number on the host, which no earlier call of the chain writes.
bool isKnownNumber(const Call& call, const Array& input) {
  return input.length == 1 && input.device == 0 && !call.rehearsal()->awaits(input);
}

bool takesConstantY(const Call& call) {
  return call.family() <= ops::Family::ScalarInt && isKnownNumber(call, call.y());
}

/// Whether a call makes a temporary from numbers that are known by now.
bool makesNumber(const Call& call) {
  const auto isKnown = [&](const Array& input) { return isKnownNumber(call, input); };
  return call.outputs().size() == 1 && call.z().length == 1 && isStandIn(call.z().data) &&
         call.family() != ops::Family::Random && std::ranges::all_of(call.inputs(), isKnown);
}

}  // namespace

ChainRun::ChainRun(const Chain& chain, const tadpole_bindings* bindings)
    : chain_(&chain), temporaries_(chain.temporaries()) {
  bind(bindings);
  rehearse();
  dropUnread(nodes_, temporaries_);
  pairReductions(nodes_, temporaries_);
  passes_ = schedule(nodes_, temporaries_);
}

void ChainRun::bind(const tadpole_bindings* bindings) {
  const tadpole_bindings given = bindings != nullptr ? *bindings : tadpole_bindings{};
  if (given.numArguments < chain_->arguments())
    fail("the chain takes ", chain_->arguments(), " argument(s), not ", given.numArguments);
  if (given.numParams != 0 && given.numParams != std::ssize(chain_->params()))
    fail("the chain's calls have ", chain_->params().size(), " param(s), not ", given.numParams);
  requirePointers(given.numArguments == 0 || given.arguments != nullptr,
                  given.numParams == 0 || given.params != nullptr);
  arguments_ = {given.arguments, static_cast<std::size_t>(given.numArguments)};

  arrays_.resize(chain_->uses().size());
  calls_.reserve(chain_->links().size());
  written_.reserve(chain_->temporaries());
  descriptors_.reserve(chain_->temporaries());
  for (const Chain::Link& link : chain_->links()) {
    tadpole_call& call = calls_.emplace_back(link.call);
    call.inputs = arrays_.data() + link.firstUse;
    call.outputs = call.inputs + call.numInputs;
    call.dimensions = chain_->words() + link.firstDimension;
    call.params = (given.numParams != 0 ? given.params : chain_->params().data()) + link.firstParam;
    if (bindings != nullptr) call.stream = given.stream;
  }
}

void ChainRun::resolve(std::size_t index) {
  const tadpole_call& call = calls_[index];
  const Chain::Link& link = chain_->links()[index];
  const std::size_t first = link.firstUse;
  const auto uses = chain_->uses().subspan(first, call.numInputs + call.numOutputs);
  // A temporary's extents and device follow from the other operands, so those come first.
  for (int slot = 0; slot < std::ssize(uses); ++slot) {
    const Use& use = uses[slot];
    tadpole_array& array = arrays_[first + slot];
    if (use.kind == Use::kGiven) array = {use.data, chain_->words() + use.descriptor, use.device};
    if (use.kind == Use::kTemporary && slot < call.numInputs) array = readTemporary(use, call, slot);
    if (use.kind != Use::kArgument) continue;
    Array checked;
    checkArray(array = arguments_[use.index], operandName(call, slot), checked);
  }
  const Use& z = uses.back();
  if (call.family == TADPOLE_REDUCE3 && call.numInputs == 2 && z.kind == Use::kTemporary &&
      z.descriptor == Use::kNoDescriptor)
    broadcastPair(std::span(arrays_).subspan(first, 2));
  for (int slot = call.numInputs; slot < std::ssize(uses); ++slot) {
    if (uses[slot].kind == Use::kTemporary) arrays_[first + slot] = writeTemporary(uses[slot], call, *link.op);
  }
}

/// Gives x and y the extents that they broadcast to, NumPy style, so that a dot is the sum of their product.
void ChainRun::broadcastPair(std::span<tadpole_array> pair) {
  std::array<Array, 2> inputs{};
  checkArray(pair[0], "x", inputs[0]);
  checkArray(pair[1], "y", inputs[1]);
  loops::Axes axes;
  layBroadcast(axes, inputs);
  for (int slot = 0; slot < 2; ++slot) {
    std::array<std::int64_t, kMaxRank> extents{};
    std::array<std::int64_t, kMaxRank> strides{};
    std::ranges::transform(axes, extents.begin(), &loops::Axis::extent);
    std::ranges::transform(axes, strides.begin(), [slot](const loops::Axis& axis) { return axis.strides[slot]; });
    const auto rank = static_cast<std::size_t>(axes.rank());
    pair[slot].shapeInfo =
        descriptors_.emplace_back(makeShapeInfo(inputs[slot].type, {extents.data(), rank}, {strides.data(), rank}))
            .data();
  }
}

tadpole_array ChainRun::readTemporary(const Use& use, const tadpole_call& call, int slot) {
  const char* name = operandName(call, slot);
  auto [array, stream] = written_[use.index];
  if (array.device != 0 && stream != call.stream) fail(name, " is a temporary of another stream");
  if (call.family == TADPOLE_RANDOM && slot == call.numInputs - 1) fail("the generator is a temporary");
  const DataType type = tadpole::detail::dataTypeOf(array);
  DataType wanted = use.dataType != 0 ? static_cast<DataType>(use.dataType) : type;
  if (use.descriptor != Use::kNoDescriptor) {
    array.shapeInfo = chain_->words() + use.descriptor;
    wanted = tadpole::detail::dataTypeOf(array);
    requireSameExtents(array, written_[use.index].array, name);
  }
  if (wanted != type) fail(name, " is a temporary that was written as ", nameOf(type), ", not ", nameOf(wanted));
  return array;
}

tadpole_array ChainRun::writeTemporary(const Use& use, const tadpole_call& call, const Entry& op) {
  const int generators = call.family == TADPOLE_RANDOM && call.numInputs > 0 ? 1 : 0;
  const List<tadpole_array> inputs(call.inputs, call.numInputs - generators);
  tadpole_array array{};
  if (use.descriptor != Use::kNoDescriptor) {
    array.shapeInfo = chain_->words() + use.descriptor;
  } else {
    if (inputs.empty() || (generators == 0 && std::ssize(inputs) < (op.inputs > 2 ? 2 : 1)))
      fail("the extents of a temporary do not follow from ", inputs.size(), " input(s)");
    const auto type = use.dataType != 0
                          ? static_cast<DataType>(use.dataType)
                          : tadpole::detail::resultType(call.family, call.opNum, inputs,
                                                        {call.params, static_cast<std::size_t>(call.numParams)});
    const std::span dimensions(call.dimensions, call.numDimensions);
    const auto extents = tadpole::detail::resultExtents(call.family, call.opNum, inputs, dimensions, true);
    array.shapeInfo = descriptors_.emplace_back(makeShapeInfo(type, extents)).data();
  }
  for (const tadpole_array& input : inputs) array.device = std::max(array.device, input.device);
  if (inputs.empty()) {
    for (const Use& other : chain_->uses()) array.device = std::max(array.device, other.device);
    for (const tadpole_array& argument : arguments_.first(chain_->arguments()))
      array.device = std::max(array.device, argument.device);
  }
  array.data = temporaries_.add(ShapeView(array.shapeInfo).length(), tadpole::detail::dataTypeOf(array));
  written_.push_back({array, call.stream});
  return array;
}

/// Arithmetic on numbers is done at once, so that later calls can take the result as a constant.
void ChainRun::computeNumber(std::size_t index) {
  const Chain::Link& link = chain_->links()[index];
  arrays_[link.firstUse + link.call.numInputs].data = written_.back().array.data = &numbers_.emplace_front();
  execFamily(Call(calls_[index], *link.op));
}

/// A constant y is no operand of the call's node, so nothing orders the node before later calls that write y. If the
/// call then runs by itself, it reads this copy.
void ChainRun::keepY(std::size_t index, const Array& y) {
  std::uint64_t& copy = numbers_.emplace_front();
  std::memcpy(&copy, y.data, sizeOf(y.type));
  arrays_[chain_->links()[index].firstUse + 1].data = &copy;
}

void ChainRun::rehearse() {
  std::vector<Range> written;
  nodes_.reserve(std::min<std::size_t>(calls_.size() + 4, 64));
  for (std::size_t index = 0; index < calls_.size(); ++index) {
    const Entry* op = chain_->links()[index].op;
    forCall(index, op, [&] {
      resolve(index);
      Rehearsal rehearsal;
      rehearsal.written = written;
      const Call call(calls_[index], *op, &rehearsal);
      if (makesNumber(call)) return computeNumber(index);
      execFamily(call);
      if (takesConstantY(call)) keepY(index, call.y());
      if (rehearsal.scratchBytes > 0) scratchOfCall_[index] = temporaries_.add(rehearsal.scratchBytes, DataType::UINT8);
      addNodes(call, static_cast<int>(index), calls_[index].stream, temporaries_, nodes_);
      const auto noteWritten = [&](const Array& array) {
        const auto covers = [&](Range range) { return range.low <= array.low && array.high <= range.high; };
        if (!isStandIn(array.data) && std::ranges::none_of(written, covers)) written.push_back(array.range());
      };
      std::ranges::for_each(call.outputs(), noteWritten);
      if (call.family() == ops::Family::Random) noteWritten(call.inputs().back());
    });
  }
}

bool ChainRun::isWholeCall(const Pass& pass) const {
  const Node& first = *pass.nodes.front();
  const auto all = std::ranges::equal_range(nodes_, first.call, {}, &Node::call);
  const bool isWhole = all.size() == pass.nodes.size() && first.absorbedCall < 0 &&
                       std::ranges::all_of(pass.nodes, [&](const Node* node) { return node->call == first.call; });
  if (!isWhole && !pass.plan) throw std::logic_error("part of a call makes no pass");
  return isWhole;
}

std::vector<Temporary*> ChainRun::temporariesOf(const Pass& pass) {
  std::vector<Temporary*> found;
  const auto add = [&](const void* data) {
    Temporary* temporary = temporaries_.at(data);
    if (temporary != nullptr && std::ranges::count(found, temporary) == 0) found.push_back(temporary);
  };
  if (isWholeCall(pass)) {
    const tadpole_call& call = calls_[pass.nodes.front()->call];
    for (const tadpole_array& array : std::span(call.inputs, call.numInputs + call.numOutputs)) add(array.data);
    if (const auto scratch = scratchOfCall_.find(pass.nodes.front()->call); scratch != scratchOfCall_.end())
      add(scratch->second);
  } else {
    for (const loops::Operand& operand : pass.plan->allOperands()) add(operand.data);
  }
  return found;
}

/// All memory is taken before the first pass, so that a lack of it leaves nothing written. A temporary takes over the
/// memory of one that is no longer needed.
void ChainRun::allocateTemporaries(std::deque<Device>& owners) {
  struct Block {
    std::byte* memory;
    std::int64_t bytes;
    const Node* writer;
    std::size_t lastPass;
  };
  std::vector<std::vector<Temporary*>> needed;
  std::unordered_map<const Temporary*, std::size_t> lastPass;
  for (const Pass& pass : passes_) {
    for (const Temporary* temporary : needed.emplace_back(temporariesOf(pass))) lastPass[temporary] = needed.size() - 1;
  }
  std::vector<Block> blocks;
  for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
    const Node* writer = passes_[pass].nodes.front();
    for (Temporary* temporary : needed[pass]) {
      if (temporary->memory != nullptr || temporary->bytes == 0) continue;
      auto block = std::ranges::find_if(blocks, [&](const Block& other) {
        return other.lastPass < pass && other.bytes >= temporary->bytes && other.writer->device == writer->device &&
               other.writer->stream == writer->stream;
      });
      if (block == blocks.end()) {
        Device& owner = owners.emplace_back(writer->device, writer->stream);
        block =
            blocks.insert(block, {owner.scratch(temporary->bytes, DataType::UINT8).data, temporary->bytes, writer, 0});
      }
      block->lastPass = lastPass[temporary];
      temporary->memory = block->memory;
    }
  }
}

void ChainRun::runCall(int index) {
  const Chain::Link& link = chain_->links()[index];
  for (tadpole_array& array : std::span(&arrays_[link.firstUse], link.call.numInputs + link.call.numOutputs)) {
    array.data = temporaries_.resolve(static_cast<std::byte*>(array.data));
  }
  forCall(index, link.op, [&] {
    Call call(calls_[index], *link.op);
    if (scratchOfCall_.contains(index)) call.reserve(temporaries_.resolve(scratchOfCall_[index]));
    execFamily(call);
  });
}

void ChainRun::runPlan(Pass& pass) {
  loops::FusedPlan& plan = *pass.plan;
  for (loops::Operand& operand : plan.allOperands()) operand.data = temporaries_.resolve(operand.data);
  const Device device(pass.nodes.front()->device, pass.nodes.front()->stream);
  const bool isOneReduction = plan.instructions.size() == 1 && plan.reduces() && !plan.needsWholeTads;
  isOneReduction ? device.run(asReduction(plan)) : device.run(plan);
}

void ChainRun::run() {
  // No temporary outlives the only pass.
  if (passes_.size() == 1 && !isWholeCall(passes_[0])) return runPlan(passes_[0]);
  std::deque<Device> owners;
  allocateTemporaries(owners);
  for (Pass& pass : passes_) isWholeCall(pass) ? runCall(pass.nodes.front()->call) : runPlan(pass);
}

int ChainRun::describe(std::int32_t* passOfCall) {
  if (passOfCall != nullptr) std::fill_n(passOfCall, calls_.size(), -1);
  int count = 0;
  for (std::size_t index = 0; index < passes_.size(); ++index) {
    const Group& pass = passes_[index].nodes;
    // Like the merging of long TADs' parts, maps of their results only finish the pass that has read them.
    const auto finishes = [&](const Node* reduction) {
      return std::ranges::all_of(pass, [&](const Node* node) { return mapsResultsOf(*node, *reduction); }) &&
             std::ranges::any_of(pass, [&](const Node* node) { return node->conflictsWith(*reduction); });
    };
    if (index == 0 || std::ranges::none_of(passes_[index - 1].nodes, finishes)) ++count;
    for (const Node* node : pass) {
      for (const int call : {node->call, node->absorbedCall}) {
        if (passOfCall != nullptr && call >= 0) passOfCall[call] = count - 1;
      }
    }
  }
  return count;
}

}  // namespace tadpole::core
