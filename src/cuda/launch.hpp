// What the plans hand to the kernels. Each launcher is compiled once per compute type.
#pragma once

#include "cuda/tile.hpp"
#include "loops/backends.hpp"

namespace tadpole::cuda {

template <int Inputs, int Outputs>
struct MapArguments {
  static constexpr int kInputs = Inputs;
  static constexpr int kOutputs = Outputs;

  ops::OpId op;
  int inputs, outputs;
  int elements;  ///< of a tile, padding included
  ops::Constants constants;
  ops::random::Generator generator;
  TileGrid grid;
  TileOperand operands[Inputs + Outputs];  ///< the outputs start at `inputs`
};
/// Nearly all ops, with few registers and short parameters.
using NarrowMap = MapArguments<2, 1>;
using WideMap = MapArguments<loops::kMaxInputs, loops::kMaxOutputs>;

struct Launch {
  int blocks;
  int sharedBytes;
  Queue queue;
};

template <class T, class Arguments>
void launchMap(const Arguments& arguments, const Launch& launch);

/// The extent of a tile along a group of axes, of which only the slowest is cut.
struct Span {
  int size;
  int scale;
  int cut;

  [[nodiscard]] TADPOLE_OP int in(Edges edges) const { return scale * edges.extent(cut); }
};

/// An input of a reduction, ready to be read: element r of TAD (a, w) is at a * outer + r * along + w * inner.
struct CookedTile {
  int tile;
  int elements;
  int outer, along, inner;
};

/// A reduction's tile is [outer TADs][part of each TAD][inner TADs], the inner ones being those that lie between a
/// TAD's elements in memory. One block takes a tile's TADs, through one part of them after another.
struct TadGeometry {
  Span outer, along, inner;
  Divisor innerCount;
  /// Each TAD has lanes * teams threads: neighbours in a warp, times groups of them across the block.
  int lanes, teams;
  Divisor tadsPerPass;
  int parts;
  /// Blocks that share one tile's TADs.
  int splits;
  Divisor tiles;
  /// The grid's first axes are the TAD's.
  int partRank;
  /// Where the teams meet in shared memory, in bytes.
  int exchange;
  double length;
  TileGrid grid;
};

/// One reduction of such tiles.
struct TileReduction {
  ops::OpId op;
  CookedTile cooked[2];
  std::int64_t positionStep;
  /// Where blocks that share TADs leave their states.
  void* partial;
  ops::Constants constants;
};

struct ReduceArguments : TadGeometry, TileReduction {
  int inputs;  ///< in memory
  /// What the cooked tiles hold: the compute type, or a common narrow one that the kernel converts as it reads.
  DataType tileType;
  TileOperand operands[loops::ReducePlan::kOperands];
};

/// Short TADs, side by side: a tile has a plane for each of their elements, and a thread takes a pack of TADs.
struct PlaneArguments {
  ops::OpId op;
  int inputs;  ///< in memory
  int length;
  int tads;  ///< in a plane, padding included
  /// z has planes too: the op's epilogue, or for an index op its marks.
  bool mapsTads;
  /// Only their `along` counts, from plane to plane.
  CookedTile cooked[2];
  /// What they hold: the compute type, or a 16-bit float that the kernel converts as it reads.
  DataType tileTypes[2];
  ops::Constants constants;
  TileGrid grid;
  TileOperand operands[loops::ReducePlan::kOperands];
};

template <class T>
void launchPlanes(const PlaneArguments& arguments, const Launch& launch);

/// The largest state of any op, and of those that launchTadMap serves.
inline constexpr int kMostStateBytes = 64;
inline constexpr int kMostTadMapStateBytes = 24;

/// `launch.blocks` counts tiles of TADs. It chooses the splits itself, as they depend on the kernel's occupancy.
template <class T>
void launchReduction(ReduceArguments& arguments, const Launch& launch);
/// Merges the states that the splits have left, and writes z.
template <class T>
void launchMerge(const ReduceArguments& arguments, Queue queue);
/// For a plan with a pivot or an epilogue that fuses, and whose TADs each fit a tile.
template <class T>
void launchTadMap(const ReduceArguments& arguments, const Launch& launch);

}  // namespace tadpole::cuda
