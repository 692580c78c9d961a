// A chain first takes each of its calls through the family's rule without running it. That finds every error before
// anything is written, and gives the plans that are then fused.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/array.hpp"
#include "helpers/tad.hpp"
#include "loops/plan.hpp"

namespace tadpole::core {

/// Temporaries stand at addresses that no process has, so the rules on overlap treat them as any other array.
inline constexpr std::uintptr_t kFirstStandIn = std::uintptr_t{1} << 62;
inline constexpr std::uintptr_t kStandInBytes = std::uintptr_t{1} << 61;

inline std::byte* standIn(std::uintptr_t offset) {
  return reinterpret_cast<std::byte*>(kFirstStandIn + offset);  // NOLINT(performance-no-int-to-ptr)
}
inline bool isStandIn(const void* data) {
  return reinterpret_cast<std::uintptr_t>(data) - kFirstStandIn < kStandInBytes;
}

struct Rehearsal {
  enum Outcome : std::uint8_t { kNothing, kMap, kReduction };

  /// The memory that the chain's earlier calls write.
  std::span<const Range> written;

  Outcome outcome = kNothing;
  /// The call needs more than its plan.
  bool runsAlone = false;
  /// For its copies and tables.
  std::int64_t scratchBytes = 0;
  /// With its axes as the rule has laid them. For a reduction it holds only the axes.
  loops::MapPlan map;
  loops::ReducePlan reduction;
  AxisSet tad = 0;

  /// Whether an array's elements are not yet those that the call will see.
  [[nodiscard]] bool awaits(const Array& array) const {
    return isStandIn(array.data) ||
           std::ranges::any_of(written, [&](Range range) { return range.meets(array.range()); });
  }

  void noteMap(const loops::MapPlan& plan) {
    outcome = kMap;
    map = plan;
  }
  void noteReduction(const loops::ReducePlan& plan, const loops::Axes& axes, AxisSet tadAxes) {
    outcome = kReduction;
    reduction = plan;
    map.axes = axes;
    tad = tadAxes;
  }
};

}  // namespace tadpole::core
