// Turns the instructions of a fused pass into commands and stages, and gives each value its place in shared memory.
#pragma once

#include <optional>

#include "cuda/fused.hpp"
#include "cuda/tiling.hpp"
#include "loops/fused.hpp"

namespace tadpole::cuda {

/// The one type that a plan's kernel computes in. Nothing if it needs several, or more commands than a kernel takes.
std::optional<DataType> computeTypeOf(const loops::FusedPlan& plan);

/// What the commands need to know of a pass's tiles.
struct FusedTiles {
  /// The strides and the size of a tile that has a value for each element, and of one that has a value for each TAD.
  CookedTile perElement, perTad;
  /// By input: the size of its tile, and whether it has a View.
  int sizes[loops::kMaxOperands];
  bool viewed[loops::kMaxOperands];
  bool holdsWholeTads;
};

/// Sets the program in `arguments`, and where the operands' tiles lie.
void writeCommands(const loops::FusedPlan& plan, DataType computeType, const FusedTiles& tiles, SharedMemory& shared,
                   FusedArguments& arguments);

}  // namespace tadpole::cuda
