#include "cuda/fused_commands.hpp"

#include <array>
#include <boost/container/small_vector.hpp>

#include "helpers/dispatch.hpp"

namespace tadpole::cuda {
namespace {

using loops::FusedPlan;
using loops::Instruction;
using loops::Value;

bool isWide(const Instruction& instruction) {
  return instruction.kind != Instruction::kReduction &&
         (instruction.inputs > 2 || instruction.step.cost == loops::kOutOfLineCost);
}

bool commutes(ops::OpId op) { return op == loops::kAdd || op == loops::kMultiply; }

bool hasConstants(const Instruction& instruction) {
  return std::ranges::any_of(instruction.step.constants.words, [](std::uint64_t word) { return word != 0; });
}

/// Whether a conversion gives the same by way of a third type.
bool canConvertThrough(DataType from, DataType through, DataType to) {
  if (kernelTypeOf(from) == through || to == through) return true;
  const bool holdsFrom = isFloat(through) ? sizeOf(from) < sizeOf(through) : promote(from, through) == through;
  return holdsFrom && (!isFloat(through) || isFloat(to) || to == DataType::BOOL);
}

bool fitsKernel(const FusedPlan& plan) {
  int commands = plan.outputs;
  int constants = 1;
  int wideCalls = 0;
  for (const Instruction& instruction : plan.instructions) {
    commands += isWide(instruction) ? instruction.inputs + (2 * instruction.outputs) : 2;
    constants += instruction.kind != Instruction::kReduction && hasConstants(instruction) ? 1 : 0;
    wideCalls += isWide(instruction) ? 1 : 0;
  }
  return commands <= FusedArguments::kMostCommands && constants <= FusedArguments::kMostConstants &&
         wideCalls <= FusedArguments::kMostWideCalls;
}

class Writer {
 public:
  Writer(const FusedPlan& plan, DataType type, const FusedTiles& tiles, SharedMemory& shared, FusedArguments& arguments)
      : plan_(&plan), type_(type), tiles_(&tiles), shared_(&shared), arguments_(&arguments) {
    arguments.stageCount = 0;
    arguments.tiled = 0;
    arguments.constants[0] = {};
    for (const Instruction& instruction : plan.instructions) {
      for (const int value : instruction.read()) readsLeft_[value] += isOnlyCounted(instruction, value) ? 0 : 1;
    }
    for (int index = 0; index < std::ssize(plan.values); ++index) {
      const Value& value = plan.values[index];
      if (value.origin != Value::kInput || readsLeft_[index] == 0) continue;
      const int tile = shared.take(tiles.sizes[value.operand], sizeOf(value.type));
      homes_[index] = {tile, value.type, value.perTad, tiles.viewed[value.operand] ? value.operand : -1};
      arguments.operands[value.operand].tile = tile;
      arguments.tiled |= 1U << value.operand;
    }
  }

  void write() {
    for (const Instruction& instruction : plan_->instructions) {
      if (instruction.kind == Instruction::kReduction) {
        addReduction(instruction);
        continue;
      }
      workOn(instruction.kind == Instruction::kMapPerTad);
      const Instruction* next = &instruction == &plan_->instructions.back() ? nullptr : &instruction + 1;
      isWide(instruction) ? addWide(instruction) : addNarrow(instruction, next);
    }
  }

 private:
  /// A tile that holds a value.
  struct Home {
    int tile = -1;
    DataType type = {};
    bool perTad = false;
    /// The input whose View it is read through, or -1.
    int view = -1;
  };

  /// An index op counts its positions as it goes.
  [[nodiscard]] bool isOnlyCounted(const Instruction& instruction, int index) const {
    const Value& value = plan_->values[index];
    return instruction.kind == Instruction::kReduction && value.origin == Value::kInput &&
           plan_->operands[value.operand].source == loops::Source::Position;
  }

  /// A thread touches the same elements of all tiles of one kind, so one can take another's place without a barrier.
  Home take(DataType type, bool perTad) {
    const auto spare = std::ranges::find_if(
        spare_, [&](const Home& home) { return home.perTad == perTad && sizeOf(home.type) == sizeOf(type); });
    if (spare == spare_.end())
      return {shared_->take((perTad ? tiles_->perTad : tiles_->perElement).elements, sizeOf(type)), type, perTad};
    const Home home{spare->tile, type, perTad};
    spare_.erase(spare);
    return home;
  }

  void release(const Home& home) {
    if (home.tile >= 0 && home.view < 0) spare_.push_back(home);
  }

  void finishReading(const Instruction& instruction) {
    for (const int value : instruction.read()) {
      if (!isOnlyCounted(instruction, value) && --readsLeft_[value] == 0) release(homes_[value]);
    }
    for (const Home& home : staged_) release(home);
    staged_.clear();
  }

  void addStage(FusedStage::Kind kind, int first) {
    arguments_->stages[arguments_->stageCount++] = {kind, first, first,
                                                    (perTad_ ? tiles_->perTad : tiles_->perElement).elements};
    inCommands_ = kind == FusedStage::kCommands;
    if (!inCommands_) held_ = -1;
  }

  void workOn(bool perTad) {
    if (perTad == perTad_) return;
    perTad_ = perTad;
    inCommands_ = false;
    held_ = -1;
  }

  Command& newCommand(int action) {
    if (!inCommands_) addStage(FusedStage::kCommands, commands_);
    ++arguments_->stages[arguments_->stageCount - 1].end;
    Command& command = arguments_->commands[commands_++] = {};
    command.action = action;
    command.xFrom = -1;
    return command;
  }

  /// Whether a tile can be loaded as it is.
  [[nodiscard]] bool isPlain(const Home& home) const {
    return home.tile >= 0 && home.type == type_ && home.view < 0 && home.perTad == perTad_;
  }

  Command& load(const Home& home, int action) {
    Command& command = newCommand(action);
    const bool spreads = home.perTad && !perTad_;
    const Command::Load fromTile = home.type == type_ ? Command::kLoadPlain : Command::kLoadConverted;
    command.load = spreads || home.view >= 0 ? Command::kLoadView : fromTile;
    command.view = spreads ? FusedArguments::kTadView : home.view;
    command.from = home.tile;
    command.loadType = home.type;
    return command;
  }

  Command& load(int value, int action) {
    if (value != held_ && plan_->values[value].origin != Value::kConstant) return load(homes_[value], action);
    Command& command = newCommand(action);
    command.load = value == held_ ? Command::kLoadX : Command::kLoadConstant;
    command.bits = plan_->values[value].bits;
    return command;
  }

  /// Stores x, in the stage's last command if that has room.
  void store(Command::Store store, int to, DataType type) {
    const bool hasRoom = inCommands_ && arguments_->commands[commands_ - 1].store == Command::kStoreNothing;
    Command& command = hasRoom ? arguments_->commands[commands_ - 1] : newCommand(Command::kNothing);
    command.store = store;
    command.to = to;
    command.storeType = type;
  }

  Home keep(DataType type) {
    const Home home = take(type, perTad_);
    store(type == type_ ? Command::kStorePlain : Command::kStoreConverted, home.tile, type);
    return home;
  }

  void storeOutputsOf(int value) {
    for (int k = plan_->inputs; k < plan_->operandCount(); ++k) {
      if (plan_->stored[k] != value) continue;
      arguments_->operands[k].tile = take(plan_->operands[k].type, perTad_).tile;
      arguments_->tiled |= 1U << k;
      store(Command::kStoreOutput, k, plan_->operands[k].type);
    }
  }

  int constantsOf(const Instruction& instruction) {
    if (!hasConstants(instruction)) return 0;
    arguments_->constants[constants_] = instruction.step.constants;
    return constants_++;
  }

  /// The input that goes into x.
  static int firstInputOf(const Instruction& instruction, int held) {
    return instruction.values[commutes(instruction.step.op) && instruction.values[1] == held ? 1 : 0];
  }

  void addNarrow(const Instruction& instruction, const Instruction* next) {
    const int first = firstInputOf(instruction, held_);
    const bool computes = instruction.step.op != loops::kIdentity;
    const int xFrom = computes && first != held_ && isPlain(homes_[first]) ? homes_[first].tile : -1;
    if (first != held_ && xFrom < 0) load(first, Command::kSetX);
    held_ = first;
    if (computes) {
      const int second = instruction.values[first == instruction.values[0] ? 1 : 0];
      const int action = codeOf(instruction.step.op);
      Command& command = instruction.inputs > 1 ? load(second, action) : newCommand(action);
      command.constants = constantsOf(instruction);
      command.xFrom = xFrom;
    }
    finishReading(instruction);

    const int value = instruction.written()[0];
    const DataType type = plan_->values[value].type;
    held_ = type == type_ ? value : -1;
    const bool passesOn = held_ >= 0 && next != nullptr && next->kind == instruction.kind && !isWide(*next) &&
                          firstInputOf(*next, held_) == held_;
    if (readsLeft_[value] > (passesOn ? std::ranges::count(next->read(), value) : 0)) homes_[value] = keep(type);
    storeOutputsOf(value);
  }

  /// A plain tile of the value.
  Home stage(int value) {
    if (isPlain(homes_[value])) return homes_[value];
    load(value, Command::kSetX);
    held_ = value;
    return staged_.emplace_back(keep(type_));
  }

  void addWide(const Instruction& instruction) {
    WideCall& call = arguments_->wideCalls[wideCalls_];
    call = {instruction.step.op, constantsOf(instruction), instruction.inputs, instruction.outputs, {}};
    for (int k = 0; k < call.inputs; ++k) call.tiles[k] = stage(instruction.values[k]).tile;
    // A thread reads all its inputs before it writes.
    finishReading(instruction);
    std::array<Home, loops::kMaxOutputs> results;
    for (int k = 0; k < call.outputs; ++k) call.tiles[call.inputs + k] = (results[k] = take(type_, perTad_)).tile;
    addStage(FusedStage::kWideCall, wideCalls_++);
    for (int k = 0; k < call.outputs; ++k) {
      const int value = instruction.written()[k];
      const DataType type = plan_->values[value].type;
      const bool stays = readsLeft_[value] > 0 && type == type_;
      if (!stays || plan_->outputOf(value) >= 0) load(results[k], Command::kSetX);
      if (!stays) release(results[k]);
      if (readsLeft_[value] > 0) homes_[value] = stays ? results[k] : keep(type);
      storeOutputsOf(value);
    }
  }

  void addReduction(const Instruction& instruction) {
    FusedReduction& reduction = arguments_->reductions[reductions_];
    reduction.op = instruction.step.op;
    reduction.constants = instruction.step.constants;
    reduction.positionStep = 1;
    reduction.positions = -1;
    for (int role = 0; role < instruction.inputs; ++role) {
      const int value = instruction.values[role];
      if (isOnlyCounted(instruction, value)) {
        reduction.positions = plan_->values[value].operand;
        continue;
      }
      const bool serves = homes_[value].perTad && homes_[value].type == type_;
      if (!serves) workOn(false);
      const Home home = serves ? homes_[value] : stage(value);
      reduction.cooked[role] = home.perTad ? tiles_->perTad : tiles_->perElement;
      reduction.cooked[role].tile = home.tile;
      reduction.cooked[1] = reduction.cooked[role];
    }
    addStage(FusedStage::kReduction, reductions_++);
    if (tiles_->holdsWholeTads) {
      placeResults(instruction.written()[0], reduction);
    } else {
      BUILD_SINGLE_SELECTOR(type_, T, TADPOLE_KERNEL_TYPES,
                            reduction.tile = shared_->take(kThreads, stateBytesOf<T>(reduction.op)));
    }
    finishReading(instruction);
  }

  /// The results' tile is also that of their outputs, which is flushed at the end.
  void placeResults(int value, FusedReduction& reduction) {
    const int output = plan_->outputOf(value);
    const DataType type = plan_->values[value].type;
    homes_[value] = take(type, true);
    reduction.tile = homes_[value].tile;
    reduction.resultType = type;
    if (output < 0) return;
    ++readsLeft_[value];
    for (int k = output; k < plan_->operandCount(); ++k) {
      if (plan_->stored[k] != value) continue;
      arguments_->operands[k].tile = reduction.tile;
      arguments_->operands[k].direct = false;
      arguments_->tiled |= 1U << k;
    }
  }

  const FusedPlan* plan_;
  DataType type_;
  const FusedTiles* tiles_;
  SharedMemory* shared_;
  FusedArguments* arguments_;
  std::array<Home, loops::kMaxValues> homes_;
  std::array<int, loops::kMaxValues> readsLeft_{};
  boost::container::small_vector<Home, 16> spare_, staged_;
  int commands_ = 0;
  int constants_ = 1;
  int wideCalls_ = 0;
  int reductions_ = 0;
  /// The value that x holds, or -1.
  int held_ = -1;
  bool inCommands_ = false;
  bool perTad_ = false;
};

}  // namespace

std::optional<DataType> computeTypeOf(const FusedPlan& plan) {
  const auto computes = [](const Instruction& instruction) { return instruction.step.op != loops::kIdentity; };
  const auto first = std::ranges::find_if(plan.instructions, computes);
  const DataType type = (first != plan.instructions.end() ? *first : plan.instructions.back()).step.type;
  const auto runsInType = [&](const Instruction& instruction) {
    if (computes(instruction)) return instruction.step.type == type;
    return canConvertThrough(plan.values[instruction.values[0]].type, type, plan.values[instruction.values[1]].type);
  };
  return std::ranges::all_of(plan.instructions, runsInType) && fitsKernel(plan) ? std::optional(type) : std::nullopt;
}

void writeCommands(const FusedPlan& plan, DataType computeType, const FusedTiles& tiles, SharedMemory& shared,
                   FusedArguments& arguments) {
  Writer(plan, computeType, tiles, shared, arguments).write();
}

}  // namespace tadpole::cuda
