// What a fused pass hands to its kernel. Registers cannot be chosen by number, so the kernel is a machine with one
// accumulator: each thread holds its share of x, loads y from shared memory, and applies an op to the two.
#pragma once

#include "cuda/launch.hpp"

namespace tadpole::cuda {

/// A thread takes this many packs through all commands at a time, which spreads the cost of reading each.
inline constexpr int kFusedPacks = 4;

/// Loads y, acts on x and stores it, in that order. Each part may be left out. The fields are whole words, which a warp
/// reads in one instruction each.
struct Command {
  enum Load : std::int32_t { kLoadNothing, kLoadX, kLoadConstant, kLoadPlain, kLoadConverted, kLoadView };
  enum Store : std::int32_t { kStoreNothing, kStorePlain, kStoreConverted, kStoreOutput };
  /// Any other action is the code of an op, and means x = op(x, y).
  static constexpr int kNothing = -2;
  static constexpr int kSetX = -1;

  /// A tile of the compute type that x is loaded from first, or -1.
  int xFrom;
  Load load;
  int action;
  Store store;
  /// Where tiles start in shared memory. `to` is the operand for kStoreOutput.
  int from, to;
  int view, constants;
  std::int64_t bits;
  DataType loadType, storeType;
};

constexpr int codeOf(ops::OpId op) { return (static_cast<int>(op.family) * 64) + op.opNum; }

/// An op that would crowd the accumulator out of the registers: one with more than two inputs, or one that is out of
/// line. It goes from tiles of the compute type to others.
struct WideCall {
  ops::OpId op;
  int constants;
  int inputs, outputs;
  int tiles[loops::kMaxOperands];
};

struct FusedReduction : TileReduction {
  /// An index op's operand of positions, or -1.
  int positions;
  /// With whole TADs, the tile of its results. Otherwise, where the threads keep their states from part to part.
  int tile;
  DataType resultType;
};

/// Commands or a wide call, for each element of a tile or for each of its TADs, or else a reduction.
struct FusedStage {
  enum Kind : std::int32_t { kCommands, kWideCall, kReduction };

  Kind kind;
  /// Which commands, or in `first` which call or reduction.
  int first, end;
  int elements;
};

struct FusedArguments : TadGeometry {
  static constexpr int kTadView = loops::kMaxOperands;
  static constexpr int kMostCommands = 64;
  static constexpr int kMostConstants = 12;
  static constexpr int kMostWideCalls = 8;
  static constexpr int kMostStages = (4 * (loops::kMaxReductions + 1)) + (2 * kMostWideCalls);

  int inputs, outputs;
  /// Bit k is set if operand k has a tile.
  std::uint32_t tiled;
  int stageCount;
  /// By input, and last how a value that has one element per TAD is read for each element.
  View views[kTadView + 1];
  FusedStage stages[kMostStages];
  Command commands[kMostCommands];
  ops::Constants constants[kMostConstants];
  WideCall wideCalls[kMostWideCalls];
  FusedReduction reductions[loops::kMaxReductions];
  TileOperand operands[loops::kMaxOperands];
};

template <class T>
const void* fusedKernelFor();
/// The size of a reduction's state.
template <class T>
int stateBytesOf(ops::OpId op);

}  // namespace tadpole::cuda
