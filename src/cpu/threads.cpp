#include "cpu/threads.hpp"

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/container/small_vector.hpp>
#include <cstdlib>
#include <exception>
#include <thread>
#include <vector>

#include "cpu/cgroup.hpp"
#include "cpu/workspace.hpp"
#include "helpers/float_environment.hpp"
#include "loops/backends.hpp"

namespace tadpole::cpu {
namespace {

constexpr int kMostThreads = 1024;

std::atomic<int> requestedThreads{0};

/// A child of fork() inherits OpenMP's team without its threads, and would wait for them for ever.
std::atomic<bool> inForkedChild{false};
[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, [] { inForkedChild = true; });

/// A thread's share of the tasks. It comes back to the same share in each call, which may still be in its cache.
struct alignas(kLineBytes) Share {
  std::int64_t next;
  std::int64_t end;

  std::int64_t claim() { return std::atomic_ref(next).fetch_add(1, std::memory_order_relaxed); }
  [[nodiscard]] bool hasMore() { return std::atomic_ref(next).load(std::memory_order_relaxed) < end; }
};

/// OpenMP ends the process if it cannot start a thread. So before this thread's team first grows to `wanted`, we start
/// the new threads ourselves, and settle for as many as there is room for.
int startableTeam(int wanted) {
  static thread_local int proven = 1;
  if (wanted <= proven) [[likely]]
    return wanted;
  std::vector<std::jthread> probes;
  try {
    while (proven + std::ssize(probes) < wanted) probes.emplace_back([] {});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the team stays smaller.
  }
  return proven += static_cast<int>(probes.size());
}

}  // namespace

void setThreads(int count) { requestedThreads = std::min(count, kMostThreads); }

int threads() {
  if (inForkedChild.load(std::memory_order_relaxed)) return 1;
  if (const int requested = requestedThreads.load(std::memory_order_relaxed); requested > 0) return requested;
  static const int kAvailable = std::min(omp_get_num_procs(), cgroupCpuLimit("/"));
  return std::min(kAvailable, omp_get_max_threads());
}

Team teamFor(std::int64_t work) {
  constexpr std::int64_t kWorkPerTask = 2 * kWorkPerThread;
  constexpr std::int64_t kMostTasksPerThread = 8;
  if (work < 2 * kWorkPerThread) return {};
  const std::int64_t team = std::min<std::int64_t>(threads(), work / kWorkPerThread);
  return {static_cast<int>(team),
          static_cast<int>(std::clamp<std::int64_t>(work / (team * kWorkPerTask), 1, kMostTasksPerThread))};
}

bool outgrowsCache(std::int64_t bytes) {
  static const std::int64_t kCache = [] {
    if (const char* given = std::getenv("TADPOLE_CACHE_BYTES")) return std::int64_t{std::strtoll(given, nullptr, 10)};
    // A virtual machine reports the whole socket's cache, of which a few cores get no more than this.
    constexpr std::int64_t kLeast = 4 << 20;
    constexpr std::int64_t kMost = 32 << 20;
    return std::clamp<std::int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), kLeast, kMost);
  }();
  return bytes > kCache / 4 * 3;
}

void runOnTeam(int threads, std::int64_t tasks, void (*run)(const void*, std::int64_t), const void* context) {
  const int team = startableTeam(static_cast<int>(std::min<std::int64_t>(threads, tasks)));
  boost::container::small_vector<Share, 16> shares(team);
  for (int k = 0; k < team; ++k) shares[k] = {tasks * k / team, tasks * (k + 1) / team};
  const Workspace callerCanWork;
  std::exception_ptr failure;

#pragma omp parallel num_threads(team)
  {
    const DefaultFloatEnvironment environment;
    bool working = false;
    try {
      // A thread that gets no scratch leaves its share to the others, as one that OpenMP does not start does.
      const Workspace canWork;
      working = true;
      for (int k = 0; k < team; ++k) {
        Share& share = shares[(omp_get_thread_num() + k) % team];
        while (share.hasMore()) {
          if (const std::int64_t task = share.claim(); task < share.end) run(context, task);
        }
      }
    } catch (...) {
#pragma omp critical(tadpole_failure)
      if (working) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tadpole::cpu
