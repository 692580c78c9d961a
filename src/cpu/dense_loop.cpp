// The map loop for small dense arrays, where setting up the general one would take longer than the work.
#include <cstring>

#include "cpu/kernels.hpp"
#include "cpu/threads.hpp"
#include "loops/backends.hpp"

namespace tadpole::cpu {
namespace {

constexpr std::int64_t kTile = 256;

struct alignas(kLineBytes) Tile {
  std::byte bytes[(kTile * 8) + kSlackBytes];
};

}  // namespace

bool tryRunDense(const loops::Step& step, std::span<const loops::Operand> inputs, const loops::Operand& output,
                 std::int64_t length) {
  constexpr std::int64_t kTypicalWork = 16;
  if (length > kWorkPerThread || length * step.cost * kTypicalWork > kWorkPerThread) return false;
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
      if (!whole) {
        std::memset(padded[k].bytes + ((tile.blocks - 1) * kBlock * size), 0, kBlock * 8);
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

}  // namespace tadpole::cpu
