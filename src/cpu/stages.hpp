// A fused pass as the CPU runs it on each box: stretches of maps, each a program for the map loop, and reductions.
// What one stage makes for another goes through scratch that stays in the cache.
#pragma once

#include <bitset>
#include <vector>

#include "cpu/map_loop.hpp"

namespace tadpole::cpu {

// NOLINTNEXTLINE(bugprone-exception-escape): as for its program.
struct Stage {
  loops::Instruction::Kind kind;
  std::span<const loops::Instruction> instructions;
  /// Of maps.
  TileProgram program;
};

struct Stages {
  /// Unless `finishesTads`, the results of reductions are left to the caller.
  Stages(const loops::FusedPlan& plan, const Isa& isa, bool finishesTads);

  std::vector<Stage> list;
  /// By value.
  std::bitset<loops::kMaxValues> inScratch;
};

}  // namespace tadpole::cpu
