// The map loop: read a tile of each input, run one kernel after another, write the tiles of the outputs.
#pragma once

#include <boost/container/small_vector.hpp>

#include "cpu/loops.hpp"
#include "cpu/panels.hpp"
#include "cpu/tiles.hpp"

namespace tadpole::cpu {

/// What the loop does with each tile. A register is the address of a tile, and is set once for each.
// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector into one of its own size allocates nothing.
struct TileProgram {
  using Register = std::uint16_t;

  /// Between a register and an operand, or a value that another stage has in scratch.
  struct Port {
    Register tile;
    DataType tileType;
    /// The operand, or the value.
    std::uint8_t index;
    /// Scratch has this type, and is laid out by that slot of its axes. -1 for an operand.
    DataType scratchType = {};
    std::int8_t scratchSlot = -1;
    /// Of an output: the register is wherever the writer wants the tile.
    bool direct = false;
  };

  /// A kernel, or else a converter, or else a copy.
  struct Step {
    void (*kernel)(const MapTile&, const ops::Constants&);
    const ops::Constants* constants;
    Converter converter;
    std::uint8_t copiedSize;
    std::uint8_t inputs, outputs;
    Register registers[loops::kMaxOperands];
  };

  struct Constant {
    Register tile;
    loops::Operand value;
  };
  /// A register that stays at one of the loop's own tiles.
  struct Buffered {
    Register tile;
    int buffer;
  };

  boost::container::small_vector<Port, loops::kMaxOperands> reads;
  boost::container::small_vector<Port, loops::kMaxOutputs> writes;
  boost::container::small_vector<Step, 4> steps;
  boost::container::small_vector<Constant, 4> constants;
  boost::container::small_vector<Buffered, 4> buffered;
  int registers = 0;
  int buffers = 0;
  /// The size of the widest element in a register.
  int widest = 1;
  ops::random::Generator generator = {};
};

/// Where the stages of a fused pass leave their values for each other.
struct Scratch {
  enum Slot : std::uint8_t { kPerElement, kPerTad };
  static Slot slotOf(const loops::Value& value) { return value.perTad ? kPerTad : kPerElement; }

  std::byte* const* values;
  const loops::Axes* axes;
};

class MapLoop {
 public:
  /// `space` is like those that it will run on, none of which has more than `mostElements`.
  MapLoop(const TileProgram& program, const loops::IndexSpace& space, const Execution& execution,
          std::int64_t mostElements, Workspace& workspace);

  /// Runs `length` elements of an index space, from linear index `start`. It prefetches `next` on the way.
  void run(const loops::Axes& axes, const loops::Operand* operands, std::int64_t start, std::int64_t length,
           Scratch scratch = {}, const Panels::Source* next = nullptr);

 private:
  void seek(const loops::Axes& axes, const loops::Operand* operands, std::int64_t start, std::int64_t length,
            Scratch scratch);
  /// Unless `Chained`, the program has one step.
  template <bool Chained>
  void runTiles(std::int64_t length) const;

  const TileProgram* program_;
  int inputs_;
  bool streams_;
  std::int64_t capacity_;
  TileReader* readers_;
  TileWriter* writers_;
  void** registers_;
  /// By register: all its elements are the same.
  bool* uniform_;
};

/// Runs a program that uses no scratch.
void runProgram(const TileProgram& program, const loops::IndexSpace& space, const Execution& execution);

}  // namespace tadpole::cpu
