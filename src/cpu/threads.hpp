#pragma once

#include <algorithm>
#include <cstdint>

#include "helpers/portability.hpp"

namespace tadpole::cpu {

/// A second thread starts to pay at twice this: at least 3 us of work each, which is what it takes to start and join a
/// team.
inline constexpr std::int64_t kWorkPerThread = 320 << 10;

struct Team {
  int threads = 1;
  /// Enough that a slow thread holds up no others, and few enough that starting one is lost in the noise.
  int tasksPerThread = 1;

  [[nodiscard]] Team atMost(Team other) const { return other.threads < threads ? other : *this; }
};

/// The threads that pay for this much work, counted in bytes moved by a light op.
Team teamFor(std::int64_t work);

/// Whether a call that moves this many bytes would only flush the cache by storing through it.
bool outgrowsCache(std::int64_t bytes);

void runOnTeam(int threads, std::int64_t tasks, void (*run)(const void* context, std::int64_t task),
               const void* context);

/// Calls body(task) for each task below `tasks`, in no particular order.
template <class Body>
void parallelFor(int threads, std::int64_t tasks, const Body& body) {
  if (threads > 1 && tasks > 1) {
    const auto run = [](const void* context, std::int64_t task) { (*static_cast<const Body*>(context))(task); };
    return runOnTeam(threads, tasks, run, &body);
  }
  for (std::int64_t task = 0; task < tasks; ++task) body(task);
}

/// Shares out the items below `items` as ranges, each a multiple of `multiple` long, and calls body(begin, end) for
/// each.
template <class Body>
void parallelRanges(Team team, std::int64_t items, std::int64_t multiple, const Body& body) {
  const auto [threads, tasksPerThread] = team;
  if (threads == 1) return body(std::int64_t{0}, items);
  const std::int64_t share = roundUp(ceilDiv<std::int64_t>(items, threads * tasksPerThread), multiple);
  parallelFor(threads, ceilDiv(items, share),
              [&](std::int64_t task) { body(task * share, std::min(items, (task + 1) * share)); });
}

}  // namespace tadpole::cpu
