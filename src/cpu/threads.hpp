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
  /// What the caller may use for any amount of work.
  int maxThreads = 1;

  /// As many of these threads as pay for this much work.
  [[nodiscard]] Team forWork(std::int64_t work) const {
    constexpr std::int64_t kWorkPerTask = 2 * kWorkPerThread;
    constexpr std::int64_t kMaxTasksPerThread = 8;
    const auto paying = std::clamp<std::int64_t>(work / kWorkPerThread, 1, threads);
    const auto tasks = std::clamp<std::int64_t>(work / (paying * kWorkPerTask), 1, kMaxTasksPerThread);
    return {static_cast<int>(paying), static_cast<int>(tasks), maxThreads};
  }
};

/// The threads that a call gets for its work, which is counted in bytes moved by a light op. While this lives, other
/// callers know that a core is taken.
class ThreadGrant {
 public:
  explicit ThreadGrant(std::int64_t work)
      : isLarge_(work >= 2 * kWorkPerThread), team_(isLarge_ ? admit(work) : Team{}) {}
  ThreadGrant(const ThreadGrant&) = delete;
  ThreadGrant& operator=(const ThreadGrant&) = delete;
  ~ThreadGrant() {
    if (isLarge_) leave();
  }

  [[nodiscard]] Team team() const { return team_; }

 private:
  static Team admit(std::int64_t work);
  static void leave();

  bool isLarge_;
  Team team_;
};

/// Whether a call that moves this many bytes would only flush the cache by storing through it.
bool outgrowsCache(std::int64_t bytes);

void runOnTeam(Team team, std::int64_t tasks, void (*run)(const void* context, std::int64_t task), const void* context);

/// Calls body(task) for each task below `tasks`, in no particular order.
template <class Body>
void parallelFor(Team team, std::int64_t tasks, const Body& body) {
  if (team.threads > 1 && tasks > 1) {
    const auto run = [](const void* context, std::int64_t task) { (*static_cast<const Body*>(context))(task); };
    return runOnTeam(team, tasks, run, &body);
  }
  for (std::int64_t task = 0; task < tasks; ++task) body(task);
}

/// Shares out the items below `items` as ranges, each a multiple of `multiple` long, and calls body(begin, end) for
/// each.
template <class Body>
void parallelRanges(Team team, std::int64_t items, std::int64_t multiple, const Body& body) {
  if (team.threads == 1) return body(std::int64_t{0}, items);
  const std::int64_t share = roundUp(ceilDiv<std::int64_t>(items, team.threads * team.tasksPerThread), multiple);
  parallelFor(team, ceilDiv(items, share),
              [&](std::int64_t task) { body(task * share, std::min(items, (task + 1) * share)); });
}

}  // namespace tadpole::cpu
