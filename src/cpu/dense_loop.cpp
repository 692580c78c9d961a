#include <cstring>

#include "cpu/kernels.hpp"
#include "loops/dense.hpp"

namespace tadpole::cpu {
namespace {

/// Of a light op.
constexpr std::int64_t kMostElements = 8 << 10;
constexpr std::int64_t kTile = 256;
/// A tile has a line for each, or all slots of their states.
constexpr std::int64_t kMostRows = kBlock;

struct alignas(kLineBytes) Tile {
  std::byte bytes[(kTile * 8) + kSlackBytes];
};

}  // namespace

bool tryMapDense(const loops::Step& step, std::span<const loops::Operand> inputs, const loops::Operand& output,
                 std::int64_t length, std::int64_t period) {
  if (length > kMostElements / step.cost) return false;
  if (period != length && length > kTile) return false;
  const Isa& isa = activeIsa();
  const MapKernel kernel = isa.findMapKernel(step.op, step.type);
  const DataType tileType = kernel.run != nullptr ? step.type : output.type;
  const Converter toOutput = kernel.run != nullptr ? isa.converter(kernel.resultType, output.type) : nullptr;
  Tile padded[2];
  Tile converted[2];
  Tile results[2];
  MapTile tile;
  tile.uniformY = inputs.back().source == loops::Source::Constant;
  if (tile.uniformY) {
    isa.movers(inputs[1].size()).gather(&inputs[1].origin, {1, std::min(length, kTile), 0, 0}, &padded[1], 0);
    tile.inputs[1] = &padded[1];
  }

  for (std::int64_t done = 0; done < length; done += kTile) {
    const std::int64_t count = std::min(length - done, kTile);
    const bool whole = count % kBlock == 0;
    tile.blocks = blocksOf(count);
    for (std::size_t k = 0; k < (tile.uniformY ? 1 : inputs.size()); ++k) {
      const int size = inputs[k].size();
      tile.inputs[k] = inputs[k].data + (done * size);
      if (!whole) std::memset(padded[k].bytes + ((tile.blocks - 1) * kBlock * size), 0, kBlock * 8);
      if (k == 1 && period != length) {
        isa.movers(size).gather(tile.inputs[k], {length / period, period, 0, 1}, &padded[k], period);
        tile.inputs[k] = &padded[k];
      } else if (!whole) {
        tile.inputs[k] = std::memcpy(&padded[k], tile.inputs[k], count * size);
      }
      if (const Converter convert = isa.converter(inputs[k].type, tileType)) {
        convert(tile.inputs[k], &converted[k], tile.blocks);
        tile.inputs[k] = &converted[k];
      }
    }
    void* target = output.data + (done * output.size());
    void* last = whole ? target : &results[1];
    if (kernel.run != nullptr) {
      tile.outputs[0] = toOutput != nullptr ? &results[0] : last;
      kernel.run(tile, step.constants);
      if (toOutput != nullptr) toOutput(&results[0], last, tile.blocks);
    }
    const void* finished = kernel.run != nullptr ? last : tile.inputs[0];
    if (finished != target) std::memcpy(target, finished, count * output.size());
  }
  return true;
}

bool tryReduceDense(const loops::Step& step, std::span<const loops::Operand> inputs, const loops::Operand& output,
                    std::int64_t rows, std::int64_t length, bool pivots) {
  const int size = sizeOf(step.type);
  const std::int64_t lanes = lanesOf(size);
  const auto converts = [&](const loops::Operand& input) { return input.type != step.type; };
  if (rows > kMostRows || rows * length * step.cost > kMostElements || std::ranges::any_of(inputs, converts))
    return false;
  const Isa& isa = activeIsa();
  const ReduceKernels& kernels = *isa.findReduceKernels(step.op, step.type);
  Tile lines[2];
  const auto rowsOf = [&](std::size_t k, Tile& scratch, std::int64_t along) -> PanelOperand {
    if (along == 1 && length >= lanes) return {inputs[k].data, length, 1};
    isa.movers(size).gather(inputs[k].data, {rows, along == 1 ? length : lanes, length, along}, &scratch, lanes);
    return {&scratch, lanes, along};
  };
  const PanelOperand x = rowsOf(0, lines[0], 1);
  const PanelOperand positions{x.data, 0, 1};
  const Panel panel{x, pivots || inputs.size() == 2 ? rowsOf(inputs.size() - 1, lines[1], pivots ? 0 : 1) : positions,
                    rows, length};

  Tile slots;
  Tile results[2];
  const States states{slots.bytes, kMostRows * sizeof(double), kernels.slotSize};
  kernels.start(states, rows);
  kernels.rows(panel, states, step.constants);
  kernels.finish(states, rows, static_cast<double>(length), step.constants, &results[0]);
  const Converter convert = isa.converter(kernels.resultType, output.type);
  if (convert != nullptr) convert(&results[0], &results[1], 1);
  std::memcpy(output.data, &results[convert != nullptr ? 1 : 0], rows * output.size());
  return true;
}

}  // namespace tadpole::cpu
