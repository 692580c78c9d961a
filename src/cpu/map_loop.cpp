#include "cpu/map_loop.hpp"

#include <cstring>
#include <optional>

#include "cpu/threads.hpp"

namespace tadpole::cpu {
namespace {

using loops::Axes;
using loops::IndexSpace;
using loops::Operand;
using Port = TileProgram::Port;

/// A tile of the widest operand, when the data is in the cache and only the loop's overhead counts.
constexpr std::int64_t kCachedTileBytes = 4096;
/// The tiles that the steps of a program pass to each other stay in the L1 cache.
constexpr std::int64_t kChainedTileBytes = 2048;
constexpr std::int64_t kLongestTile = 4096;
/// Such a period stays in the L2 cache.
constexpr std::int64_t kLongestPeriod = 16 << 10;

std::int64_t capacityFor(const TileProgram& program, const IndexSpace& space, bool streams) {
  int widest = 1;
  for (int k = 0; k < space.operandCount(); ++k) {
    if (space.operands[k].source == loops::Source::Memory) widest = std::max(widest, space.operands[k].size());
  }
  if (program.steps.size() > 1)
    return (streams ? kStreamPieceBytes : kChainedTileBytes) >> __builtin_ctz(std::max(widest, program.widest));
  // The prefetches for one tile of every input have to be in flight together.
  const std::int64_t pieceBytes = space.inputs > kReadStreams ? kStreamPieceBytes / 2 : kStreamPieceBytes;
  return std::min((streams ? pieceBytes : kCachedTileBytes) >> __builtin_ctz(widest),
                  kCachedTileBytes >> __builtin_ctz(program.widest));
}

/// The period of an input that is worth spelling out, or 0.
std::int64_t periodOf(const Axes& axes, int input, std::int64_t capacity, std::int64_t mostElements) {
  if (mostElements < 4 * capacity || axes.footprint(input) == axes.length()) return 0;
  Cursor cursor;
  cursor.reset(axes, input);
  return cursor.period() <= std::min(kLongestPeriod, mostElements / 8) ? cursor.period() : 0;
}

Operand operandOf(const Port& port, const Operand* operands, std::byte* const* scratch) {
  if (port.scratchSlot < 0) return operands[port.index];
  return Operand::memory(scratch != nullptr ? scratch[port.index] : nullptr, port.scratchType);
}

[[gnu::always_inline]] inline void runStep(const TileProgram::Step& step, void* const* registers, const bool* uniform,
                                           std::int64_t blocks) {
  const TileProgram::Register* used = step.registers;
  if (step.kernel == nullptr) [[unlikely]] {
    if (step.converter != nullptr) return step.converter(registers[used[0]], registers[used[1]], blocks);
    std::memcpy(registers[used[1]], registers[used[0]], blocks * kBlock * step.copiedSize);
    return;
  }
  MapTile tile;
  tile.blocks = blocks;
  tile.uniformY = uniform[used[1]];
  tile.inputs[0] = registers[used[0]];
  tile.inputs[1] = registers[used[1]];
  tile.outputs[0] = registers[used[step.inputs]];
  if (step.inputs > 2) [[unlikely]] {
    for (int k = 2; k < step.inputs; ++k) tile.inputs[k] = registers[used[k]];
    for (int k = 1; k < step.outputs; ++k) tile.outputs[k] = registers[used[step.inputs + k]];
  }
  step.kernel(tile, *step.constants);
}

/// Asks for the inputs' next tiles. A core has room for few misses at a time, so it does that in several turns.
class Prefetches {
 public:
  explicit Prefetches(std::size_t turns) : share_(turns > 1 ? ceilDiv(kWhole, turns) : kWhole) {}

  void clear() { count_ = 0; }
  void add(std::span<const std::byte> memory) {
    if (memory.empty() || count_ == loops::kMaxOperands) return;
    const auto lines = ceilDiv<std::size_t>(memory.size() * share_, kWhole * kLineBytes);
    streams_[count_++] = {memory.data(), memory.data() + memory.size(), lines * kLineBytes};
  }

  void takeTurn() {
    for (auto& [next, end, bytes] : std::span(streams_, count_)) {
      for (const std::byte* stop = std::min(next + bytes, end); next < stop; next += kLineBytes)
        __builtin_prefetch(next);
    }
  }

 private:
  struct Stream {
    const std::byte* next;
    const std::byte* end;
    std::size_t bytesPerTurn;
  };
  static constexpr std::size_t kWhole = 1024;

  /// What a turn takes, out of kWhole.
  std::size_t share_;
  std::size_t count_ = 0;
  Stream streams_[loops::kMaxOperands];
};

void runInOrder(const TileProgram& program, const IndexSpace& space, const Execution& execution) {
  parallelRanges(execution.team, space.axes.length(), kLongestTile, [&](std::int64_t begin, std::int64_t end) {
    Workspace workspace;
    MapLoop(program, space, execution, end - begin, workspace).run(space.axes, space.operands, begin, end - begin);
    if (execution.streams) execution.isa->finishStreaming();
  });
}

void runInPanels(const TileProgram& program, const IndexSpace& space, const Execution& execution) {
  const PanelLayout layout(space, execution.streams);
  parallelRanges(execution.team, layout.boxes().count(), 1, [&](std::int64_t begin, std::int64_t end) {
    Panels panels(layout, *execution.isa);
    Workspace workspace;
    MapLoop loop(program, space, execution, layout.boxes().size(), workspace);
    for (std::int64_t box = begin; box < end; ++box) {
      panels.load(box);
      std::optional<Panels::Source> next;
      if (execution.streams) next = panels.sourceOf(std::min(box + 1, end - 1));
      loop.run(panels.axes(), panels.operands(), 0, panels.axes().length(), {}, next ? &*next : nullptr);
    }
    if (execution.streams) execution.isa->finishStreaming();
  });
}

MapKernel halfKernelOf(const loops::MapPlan& plan, const Isa& isa) {
  const DataType type = plan.operands[0].type;
  if (!isHalf(type) || plan.inputs != 2 || plan.operands[2].type != type || plan.step.type != DataType::FLOAT32)
    return {};
  const Operand& y = plan.operands[1];
  const bool constantY = y.source == loops::Source::Constant && y.type == DataType::FLOAT32;
  return constantY || y.type == type ? isa.findHalfKernel(plan.step.op, type, constantY) : MapKernel{};
}

}  // namespace

MapLoop::MapLoop(const TileProgram& program, const IndexSpace& space, const Execution& execution,
                 std::int64_t mostElements, Workspace& workspace)
    : program_(&program),
      inputs_(space.inputs),
      streams_(execution.streams),
      capacity_(std::min(capacityFor(program, space, streams_), blocksOf(mostElements) * kBlock)),
      readers_(workspace.take<TileReader>(std::ssize(program.reads))),
      writers_(workspace.take<TileWriter>(std::ssize(program.writes))),
      registers_(workspace.take<void*>(program.registers)),
      uniform_(workspace.take<bool>(program.registers)) {
  const Isa& isa = *execution.isa;
  std::fill_n(uniform_, program.registers, false);
  for (std::size_t k = 0; k < program.reads.size(); ++k) {
    const Port& port = program.reads[k];
    readers_[k].open(isa, operandOf(port, space.operands, nullptr), port.tileType, capacity_, workspace,
                     program.generator,
                     port.scratchSlot < 0 ? periodOf(space.axes, port.index, capacity_, mostElements) : 0);
  }
  for (std::size_t k = 0; k < program.writes.size(); ++k) {
    const Port& port = program.writes[k];
    writers_[k].open(isa, port.tileType, operandOf(port, space.operands, nullptr).type, capacity_, workspace);
  }
  for (const auto& [tile, value] : program.constants) {
    registers_[tile] = workspace.take(capacity_ * value.size());
    isa.movers(value.size()).gather(&value.origin, {1, capacity_, 0, 0}, registers_[tile], 0);
    uniform_[tile] = true;
  }
  const std::int64_t pitch = (capacity_ * program.widest) + kLineBytes;
  std::byte* buffers = workspace.take(program.buffers * pitch);
  for (const auto& [tile, buffer] : program.buffered) registers_[tile] = buffers + (buffer * pitch);
}

void MapLoop::seek(const Axes& axes, const Operand* operands, std::int64_t start, std::int64_t length,
                   Scratch scratch) {
  for (std::size_t k = 0; k < program_->reads.size(); ++k) {
    const Port& port = program_->reads[k];
    const bool isOperand = port.scratchSlot < 0;
    readers_[k].seek(operandOf(port, operands, scratch.values), isOperand ? axes : *scratch.axes,
                     isOperand ? port.index : port.scratchSlot, start, length, streams_ && isOperand);
    uniform_[port.tile] = readers_[k].isUniform();
  }
  for (std::size_t k = 0; k < program_->writes.size(); ++k) {
    const Port& port = program_->writes[k];
    const bool isOperand = port.scratchSlot < 0;
    const Operand output = operandOf(port, operands, scratch.values);
    // An output that is also an input is in the cache by the time it is written.
    const auto isUpdated = [&](const Operand& input) { return input.data == output.data; };
    writers_[k].seek(output, isOperand ? axes : *scratch.axes, isOperand ? port.index : port.scratchSlot, start,
                     streams_ && isOperand && std::none_of(operands, operands + inputs_, isUpdated));
  }
}

template <bool Chained>
void MapLoop::runTiles(std::int64_t length) const {
  // Copies, which no store of a kernel can seem to change.
  const std::span reads(program_->reads.data(), program_->reads.size());
  const std::span writes(program_->writes.data(), program_->writes.size());
  const std::span steps(program_->steps.data(), Chained ? program_->steps.size() : 1);
  TileReader* readers = readers_;
  TileWriter* writers = writers_;
  void** registers = registers_;
  Prefetches prefetches(steps.size());

  for (std::int64_t count = 0; length > 0; length -= count) {
    count = writers[0].nextCount(std::min(length, capacity_));
    prefetches.clear();
    for (std::size_t k = 0; k < reads.size(); ++k) {
      registers[reads[k].tile] = const_cast<void*>(readers[k].read(count));
      Chained ? prefetches.add(readers[k].upcoming(count)) : prefetch(readers[k].upcoming(count));
    }
    for (std::size_t k = 0; k < writes.size(); ++k) {
      if (writes[k].direct) registers[writes[k].tile] = writers[k].target(count);
    }
    for (const TileProgram::Step& step : steps) {
      if constexpr (Chained) prefetches.takeTurn();
      runStep(step, registers, uniform_, blocksOf(count));
    }
    for (std::size_t k = 0; k < writes.size(); ++k) writers[k].write(registers[writes[k].tile], count);
  }
}

void MapLoop::run(const Axes& axes, const Operand* operands, std::int64_t start, std::int64_t length, Scratch scratch,
                  const Panels::Source* next) {
  seek(axes, operands, start, length, scratch);
  for (std::size_t k = 0; next != nullptr && k < program_->reads.size(); ++k) {
    const int input = program_->reads[k].index;
    if (next->data[input] != nullptr) readers_[k].scout(next->data[input], next->axes, input, 0, next->axes.length());
  }
  if (program_->steps.size() == 1) return runTiles<false>(length);
  if (!program_->steps.empty() || program_->reads.size() > 1 || program_->writes.size() > 1)
    return runTiles<true>(length);
  // With nothing to compute, the one input converts straight into the output.
  TileReader& reader = readers_[0];
  TileWriter& writer = writers_[0];
  for (std::int64_t count = 0; length > 0; length -= count) {
    count = writer.nextCount(std::min(length, capacity_));
    const void* tile = reader.read(count, writer.target(count));
    prefetch(reader.upcoming(count));
    writer.write(tile, count);
  }
}

void runProgram(const TileProgram& program, const IndexSpace& space, const Execution& execution) {
  const bool transposes = space.axes.rank() > 1 && PanelLayout::pays(space);
  transposes ? runInPanels(program, space, execution) : runInOrder(program, space, execution);
}

void runMap(const loops::MapPlan& plan, const Execution& execution) {
  const MapKernel ofHalves = halfKernelOf(plan, *execution.isa);
  const MapKernel kernel =
      ofHalves.run != nullptr ? ofHalves : execution.isa->findMapKernel(plan.step.op, plan.step.type);
  const bool computes = kernel.run != nullptr;
  const bool keepsTypes = !computes || ofHalves.run != nullptr;
  TileProgram program;
  program.generator = plan.generator;
  program.widest =
      keepsTypes ? std::max(plan.operands[0].size(), plan.operands[plan.inputs].size()) : sizeOf(plan.step.type);
  program.registers = loops::kMaxOperands;
  for (int k = 0; k < plan.operandCount(); ++k) {
    const auto index = static_cast<std::uint8_t>(k);
    const DataType tileType = keepsTypes ? plan.operands[computes ? k : 1].type : plan.step.type;
    if (k < plan.inputs) program.reads.push_back({index, tileType, index});
    if (k >= plan.inputs)
      program.writes.push_back({index, computes ? kernel.resultType : tileType, index, {}, -1, true});
  }
  // An op on vectors has three results, also in 2 dimensions.
  if (plan.outputs == 2)
    program.buffered.push_back({static_cast<std::uint8_t>(plan.operandCount()), program.buffers++});
  if (computes) {
    program.steps.push_back({kernel.run,
                             &plan.step.constants,
                             nullptr,
                             0,
                             static_cast<std::uint8_t>(plan.inputs),
                             static_cast<std::uint8_t>(plan.outputs + program.buffers),
                             {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}});
  }
  runProgram(program, plan, execution);
}

}  // namespace tadpole::cpu
