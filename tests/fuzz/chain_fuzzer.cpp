// Any chain is either refused with nothing written, or runs within its operands. One whose calls each work alone must
// run, and where the rules leave no freedom it must give the same bits as they do.
#include <algorithm>
#include <deque>
#include <map>

#include "calls.hpp"

namespace tadpole::fuzz {
namespace {

constexpr std::size_t kMostCalls = 40;

enum class Role : std::uint8_t { Given, Argument, Temporary, OpenTemporary };

/// Draws calls, and runs each alone as it goes. A temporary has memory for that, which the chain never sees.
class DrawnChain {
 public:
  explicit DrawnChain(Input& input) : input_(&input), extents_(drawExtents(input)) {
    while (!input.isSpent() && calls_.size() < kMostCalls) {
      if (auto call = drawCall(input, extents_, withMemory_)) add(std::move(*call));
    }
  }

  /// Puts back what the arrays held before any call.
  void rewind() const {
    for (const auto& [memory, bytes] : initial_) std::ranges::copy(bytes, memory->begin());
  }

  [[nodiscard]] std::vector<Bytes> contents() const { return contentsOf(withMemory_); }

  [[nodiscard]] std::vector<tadpole_call> calls() const {
    std::vector<tadpole_call> calls;
    calls.reserve(calls_.size());
    for (std::size_t k = 0; k < calls_.size(); ++k) calls.push_back(calls_[k].toC(arrays_[k]));
    return calls;
  }

  [[nodiscard]] std::int32_t run() const {
    const std::vector<tadpole_call> calls = this->calls();
    const auto count = static_cast<std::int32_t>(calls.size());
    if (arguments_.empty()) return tadpole_exec_chain(calls.data(), count);

    tadpole_chain* made = nullptr;
    if (const std::int32_t status = tadpole_chain_create(calls.data(), count, &made); status != TADPOLE_OK)
      return status;
    const std::unique_ptr<tadpole_chain, decltype(&tadpole_chain_free)> chain(made, tadpole_chain_free);
    const tadpole_bindings bindings{arguments_.data(), nullptr, static_cast<std::int32_t>(arguments_.size()), 0,
                                    nullptr};
    std::int32_t passes = 0;
    std::vector<std::int32_t> passOfCall(count);
    const std::int32_t described = tadpole_chain_passes(made, &bindings, &passes, passOfCall.data());
    require(tadpole_chain_run(made, &bindings) == described, "a run fails as its description does");
    return described;
  }

  bool mustRun = true;
  bool mustMatch = true;

 private:
  struct Known {
    Operand operand;
    Role role;
    std::intptr_t name;
  };

  void add(Call call) {
    std::vector<Known> operands;
    for (int slot = 0; slot < std::ssize(call.operands); ++slot) {
      operands.push_back(choose(call, slot));
      const Operand& operand = call.operands[slot] = operands.back().operand;
      if (operand.memory) initial_.try_emplace(operand.memory, *operand.memory);
    }
    const std::vector<tadpole_array> alone = call.arrays();
    const tadpole_call given = call.toC(alone);
    if (tadpole_exec(&given) != TADPOLE_OK) {
      if (!input_->rarely()) return;
      mustRun = mustMatch = false;
    } else if (awaitsItsType(call)) {
      mustRun = false;
    }
    const bool reduces =
        (call.family >= TADPOLE_REDUCE_FLOAT && call.family <= TADPOLE_SUMMARY_STATS) || call.family == TADPOLE_SOFTMAX;
    // A float reduction may take its elements in another order.
    if (reduces && std::ranges::any_of(call.operands, isFloat, &Operand::type)) mustMatch = false;
    // A map with an empty operand does nothing, which would leave a temporary unset.
    const auto isEmpty = [](const Known& known) { return !known.operand.memory; };
    const auto isFullTemporary = [&](const Known& known) { return known.role == Role::Temporary && !isEmpty(known); };
    if (std::ranges::any_of(operands, isEmpty) && std::ranges::any_of(operands, isFullTemporary))
      mustRun = mustMatch = false;
    calls_.push_back(std::move(call));
    arrays_.emplace_back();
    for (Known& operand : operands) arrays_.back().push_back(enter(std::move(operand)));
  }

  /// Whether the value of a y that the chain writes decides a scalar op's type. The chain must allow for any value.
  [[nodiscard]] bool awaitsItsType(const Call& call) const {
    if (call.family > TADPOLE_SCALAR_INT || isFloat(call.operands[0].type())) return false;
    return std::ranges::any_of(known_,
                               [&](const Known& known) { return known.operand.memory == call.operands[1].memory; });
  }

  /// An operand of an earlier call, or the drawn one in some role.
  Known choose(const Call& call, int slot) {
    const int choice = input_->below(8);
    const bool isGenerator = call.family == TADPOLE_RANDOM && slot == call.inputs - 1;
    const bool isOutput = slot >= call.inputs;
    if (!known_.empty() && !isGenerator && (isOutput ? choice == 7 : choice < 5)) {
      return known_[known_.size() - 1 - input_->below(known_.size())];
    }
    Known drawn{call.operands[slot], choice == 6 ? Role::Argument : Role::Given, std::ssize(known_) + slot};
    if (isOutput && choice < 5) {
      drawn.role = choice == 4 ? Role::OpenTemporary : Role::Temporary;
      if (drawn.operand.memory) drawn.operand.memory = std::make_shared<Bytes>(*drawn.operand.memory);
    }
    return drawn;
  }

  /// Gives what stands for the operand in the chain.
  tadpole_array enter(Known operand) {
    const Known& known = known_.emplace_back(std::move(operand));
    const DataType type = known.operand.type();
    if (known.role == Role::OpenTemporary) {
      mustRun = mustMatch = false;  // its extents and type may come out otherwise
      return tadpole_temporary(known.name, known.name % 2 == 0 ? 0 : static_cast<int>(type));
    }
    if (known.role == Role::Temporary) {
      if (isHalf(type)) mustMatch = false;  // it may stay in FLOAT32
      return {tadpole_temporary(known.name, 0).data, known.operand.shapeInfo.data(), TADPOLE_TEMPORARY};
    }
    withMemory_.push_back(known.operand);
    if (known.role == Role::Given) return known.operand.toC();
    arguments_.push_back(known.operand.toC());
    return tadpole_argument(static_cast<std::int32_t>(arguments_.size()) - 1);
  }

  Input* input_;
  Words extents_;
  std::vector<Call> calls_;
  std::vector<std::vector<tadpole_array>> arrays_;
  std::vector<tadpole_array> arguments_;
  std::deque<Known> known_;
  std::vector<Operand> withMemory_;
  std::map<std::shared_ptr<Bytes>, Bytes> initial_;
};

}  // namespace
}  // namespace tadpole::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tadpole::fuzz;
  Input input(data, size);
  const DrawnChain chain(input);
  const std::vector<Bytes> oneByOne = chain.contents();
  chain.rewind();
  const std::vector<Bytes> before = chain.contents();
  const std::int32_t status = chain.run();
  const std::vector<tadpole_call> calls = chain.calls();

  requireOf(calls, tadpole_host_bytes_in_use() == 0, "a chain frees its temporaries");
  if (status != TADPOLE_OK) {
    requireOf(calls, status == TADPOLE_INVALID_ARGUMENT, "a small chain fails only for its arguments");
    requireOf(calls, !chain.mustRun, "calls that work alone work in a chain");
    requireOf(calls, chain.contents() == before, "a refused chain writes nothing");
  } else if (chain.mustMatch) {
    requireOf(calls, chain.contents() == oneByOne, "a chain gives the result of its calls in order");
  }
  return 0;
}
