#include "cpu/stages.hpp"

#include <array>

namespace tadpole::cpu {
namespace {

using loops::FusedPlan;
using loops::Instruction;
using loops::Value;
using Port = TileProgram::Port;
using Register = TileProgram::Register;
using StageOf = std::array<int, loops::kMaxValues>;

Port scratchPort(const FusedPlan& plan, int value, Register tile, DataType tileType) {
  const Value& kept = plan.values[value];
  return {tile, tileType, static_cast<std::uint8_t>(value), kept.type, static_cast<std::int8_t>(Scratch::slotOf(kept))};
}

/// Builds the program of one stage of maps.
class Compiler {
 public:
  Compiler(const FusedPlan& plan, const Isa& isa, TileProgram& program)
      : plan_(&plan), isa_(&isa), program_(&program) {}

  void add(const Instruction& instruction) {
    const MapKernel kernel = isa_->findMapKernel(instruction.step.op, instruction.step.type);
    if (kernel.run == nullptr) {
      const int value = instruction.values[1];
      const DataType type = plan_->values[value].type;
      const Register tile = registerOf(instruction.values[0], type);
      held_.push_back({value, type, tile});
      return;
    }
    // An op on vectors has three results, also in 2 dimensions.
    const auto outputs = static_cast<std::uint8_t>(instruction.outputs == 2 ? 3 : instruction.outputs);
    TileProgram::Step step{kernel.run, &instruction.step.constants, nullptr, 0, instruction.inputs, outputs, {}};
    for (int k = 0; k < step.inputs; ++k) step.registers[k] = registerOf(instruction.values[k], instruction.step.type);
    for (int k = 0; k < outputs; ++k) step.registers[step.inputs + k] = newRegister(kernel.resultType);
    program_->steps.push_back(step);
    for (int k = instruction.inputs; k < instruction.inputs + instruction.outputs; ++k) {
      const DataType type = plan_->values[instruction.values[k]].type;
      const Register tile = converted(step.registers[k], kernel.resultType, type);
      held_.push_back({instruction.values[k], type, tile});
    }
  }

  void store(int operand) {
    const int value = plan_->stored[operand];
    const DataType type = plan_->values[value].type;
    program_->writes.push_back({detached(registerOf(value, type), type), type, static_cast<std::uint8_t>(operand)});
  }

  void keep(int value) {
    const DataType type = plan_->values[value].type;
    program_->writes.push_back(scratchPort(*plan_, value, detached(registerOf(value, type), type), type));
  }

  /// Gives each result a place: its output's own memory where that is safe, or else a buffer that is free by then.
  void placeResults() {
    const auto& steps = program_->steps;
    const int end = static_cast<int>(steps.size());
    boost::container::small_vector<int, 64> lastUse(program_->registers, -1);
    for (int index = 0; index < end; ++index) {
      for (int k = 0; k < steps[index].inputs; ++k) lastUse[steps[index].registers[k]] = index;
    }
    for (const Port& port : program_->writes) lastUse[port.tile] = end;

    boost::container::small_vector<int, 16> busyUntil;
    for (int index = 0; index < end; ++index) {
      for (const Register tile : std::span(steps[index].registers + steps[index].inputs, steps[index].outputs)) {
        const auto port = std::ranges::find(program_->writes, tile, &Port::tile);
        const auto isStillRead = [&](const Port& read) { return updates(*port, read) && lastUse[read.tile] > index; };
        if (port != program_->writes.end() && std::ranges::none_of(program_->reads, isStillRead)) {
          port->direct = true;
          continue;
        }
        auto buffer = std::ranges::find_if(busyUntil, [index](int last) { return last < index; });
        if (buffer == busyUntil.end()) buffer = busyUntil.insert(buffer, 0);
        *buffer = std::max(lastUse[tile], index);
        program_->buffered.push_back({tile, static_cast<int>(buffer - busyUntil.begin())});
      }
    }
    program_->buffers = static_cast<int>(busyUntil.size());
  }

 private:
  /// A value as a type.
  struct Held {
    int value;
    DataType type;
    Register tile;
  };

  Register newRegister(DataType type) {
    program_->widest = std::max(program_->widest, sizeOf(type));
    return static_cast<Register>(program_->registers++);
  }

  Register addUnaryStep(Register from, Converter converter, DataType type) {
    const Register to = newRegister(type);
    program_->steps.push_back({nullptr, nullptr, converter, static_cast<std::uint8_t>(sizeOf(type)), 1, 1, {from, to}});
    return to;
  }

  Register converted(Register tile, DataType from, DataType to) {
    const Converter converter = isa_->converter(from, to);
    return converter == nullptr ? tile : addUnaryStep(tile, converter, to);
  }

  [[nodiscard]] bool updates(const Port& write, const Port& read) const {
    return write.scratchSlot < 0 && read.scratchSlot < 0 &&
           plan_->operands[write.index].data == plan_->operands[read.index].data;
  }

  /// A reader's register may be an input's own memory, which another output could overwrite first.
  Register detached(Register tile, DataType type) {
    const auto read = std::ranges::find(program_->reads, tile, &Port::tile);
    if (read == program_->reads.end() || read->scratchSlot >= 0) return tile;
    const auto isSame = [&](const loops::Operand& output) { return output.data == plan_->operands[read->index].data; };
    const bool updated = std::ranges::any_of(std::span(plan_->operands + plan_->inputs, plan_->outputs), isSame);
    return updated ? addUnaryStep(tile, nullptr, type) : tile;
  }

  Register registerOf(int index, DataType type) {
    const Value& value = plan_->values[index];
    const auto find = [&](DataType wanted) {
      return std::ranges::find_if(held_, [&](const Held& held) { return held.value == index && held.type == wanted; });
    };
    if (const auto held = find(type); held != held_.end()) return held->tile;
    const auto own = find(value.type);
    const Register tile = own != held_.end() ? converted(own->tile, value.type, type) : newRegister(type);
    if (own == held_.end() && value.origin == Value::kConstant) {
      program_->constants.push_back({tile, loops::Operand::generated(loops::Source::Constant, type, value.bits)});
    } else if (own == held_.end()) {
      program_->reads.push_back(value.origin == Value::kInput ? Port{tile, type, value.operand}
                                                              : scratchPort(*plan_, index, tile, type));
    }
    held_.push_back({index, type, tile});
    return tile;
  }

  const FusedPlan* plan_;
  const Isa* isa_;
  TileProgram* program_;
  boost::container::small_vector<Held, 32> held_;
};

/// Cuts the instructions into stages, and adds two at the end for the outputs that must wait.
std::vector<Stage> cutIntoStages(const FusedPlan& plan) {
  std::vector<Stage> stages;
  stages.reserve(plan.reduces() ? 8 : 1);
  const std::span all(plan.instructions.data(), plan.instructions.size());
  for (auto first = all.begin(), last = first; first != all.end(); first = last) {
    last = std::find_if(first + 1, all.end(), [&](const Instruction& next) {
      return next.kind != first->kind || next.round != first->round || next.kind == Instruction::kReduction;
    });
    stages.push_back({first->kind, {first, last}, {}});
  }
  if (!plan.reduces()) return stages;
  stages.push_back({Instruction::kMap, {}, {}});
  stages.push_back({Instruction::kMapPerTad, {}, {}});
  return stages;
}

/// An output is written where its value is made, unless a later stage still reads what it replaces.
int stageOfOutput(const FusedPlan& plan, int output, const std::vector<Stage>& stages, const StageOf& made,
                  const StageOf& lastRead) {
  const int value = plan.stored[output];
  bool waits = stages[made[value]].kind == Instruction::kReduction;
  for (int k = 0; k < std::ssize(plan.values); ++k) {
    const Value& input = plan.values[k];
    waits |= input.origin == Value::kInput && plan.operands[input.operand].data == plan.operands[output].data &&
             lastRead[k] > made[value];
  }
  return waits ? static_cast<int>(stages.size()) - (plan.values[value].perTad ? 1 : 2) : made[value];
}

}  // namespace

Stages::Stages(const FusedPlan& plan, const Isa& isa, bool finishesTads) : list(cutIntoStages(plan)) {
  StageOf made{};
  StageOf lastRead{};
  for (int index = 0; index < std::ssize(list); ++index) {
    for (const Instruction& instruction : list[index].instructions) {
      for (const int value : instruction.read()) lastRead[value] = index;
      for (const int value : instruction.written()) made[value] = index;
    }
  }
  std::array<int, loops::kMaxOperands> stageOf{};
  for (int k = plan.inputs; k < plan.operandCount(); ++k) {
    const int value = plan.stored[k];
    stageOf[k] = finishesTads || !plan.values[value].perTad ? stageOfOutput(plan, k, list, made, lastRead) : -1;
    lastRead[value] = std::max(lastRead[value], stageOf[k]);
  }

  for (int index = 0; index < std::ssize(list); ++index) {
    Stage& stage = list[index];
    if (stage.kind == Instruction::kReduction) {
      inScratch[stage.instructions[0].written()[0]] = finishesTads;
      continue;
    }
    Compiler compiler(plan, isa, stage.program);
    for (const Instruction& instruction : stage.instructions) compiler.add(instruction);
    for (int k = plan.inputs; k < plan.operandCount(); ++k) {
      if (stageOf[k] == index) compiler.store(k);
    }
    for (const Instruction& instruction : stage.instructions) {
      for (const int value : instruction.written()) {
        inScratch[value] = lastRead[value] > index;
        if (inScratch[value]) compiler.keep(value);
      }
    }
    compiler.placeResults();
  }
  std::erase_if(
      list, [](const Stage& stage) { return stage.kind != Instruction::kReduction && stage.program.writes.empty(); });
}

}  // namespace tadpole::cpu
