#include "cpu/threads.hpp"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "cpu/cgroup.hpp"
#include "cpu/host_team.hpp"
#include "cpu/workers.hpp"
#include "loops/backends.hpp"

namespace tadpole::cpu {
namespace {

constexpr int kMaxThreads = 1024;

std::atomic<int> requestedThreads{0};
thread_local bool usesHostTeam = false;
/// The calls under way that are large enough for threads. It has a cache line of its own, since every such call writes
/// it.
alignas(kLineBytes) std::atomic<int> largeCalls{0};

/// A child of fork() inherits the state of the workers but not their threads.
std::atomic<bool> inForkedChild{false};
[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, [] { inForkedChild = true; });

/// The cores that the calling thread may use. OMP_PROC_BIND ties it to one, but gives a team all of its places.
int coresOfCaller() {
  cpu_set_t cores;
  const bool hasOwnMask =
      omp_get_proc_bind() == omp_proc_bind_false && sched_getaffinity(0, sizeof(cores), &cores) == 0;
  return hasOwnMask ? CPU_COUNT(&cores) : omp_get_num_procs();
}

/// omp_get_max_threads(). The first time that a thread asks, LLVM's runtime lets it run on every core, which is undone
/// here unless the host has had OpenMP bind its threads.
int openMpCount() {
  static thread_local bool hasAsked = false;
  if (std::exchange(hasAsked, true)) [[likely]]
    return omp_get_max_threads();
  cpu_set_t before{};
  cpu_set_t after{};
  sched_getaffinity(0, sizeof(before), &before);
  const int count = omp_get_max_threads();
  sched_getaffinity(0, sizeof(after), &after);
  if (!CPU_EQUAL(&before, &after) && omp_get_proc_bind() == omp_proc_bind_false)
    sched_setaffinity(0, sizeof(before), &before);
  return count;
}

/// The thread count that OpenMP has if nobody has chosen one, or else 0. It comes from the cores of the thread that
/// loads the library, which say nothing about those of other callers.
const int kUnchosenCount =
    std::getenv("OMP_NUM_THREADS") == nullptr && openMpCount() == coresOfCaller() ? coresOfCaller() : 0;

}  // namespace

void setThreads(int count) {
  requestedThreads = std::min(count, kMaxThreads);
  if (count > 0 && !inForkedChild) endWorkersBeyond(count);
}

void useHostTeam(bool uses) { usesHostTeam = uses; }

int threads() {
  if (inForkedChild.load(std::memory_order_relaxed)) return 1;
  if (const int requested = requestedThreads.load(std::memory_order_relaxed); requested > 0) return requested;
  static const int kQuota = cgroupCpuLimit("/");
  const int chosen = openMpCount();
  return std::min({kQuota, coresOfCaller(), chosen == kUnchosenCount ? kMaxThreads : chosen});
}

Team ThreadGrant::admit(std::int64_t work) {
  // Inside the host's parallel region, the other cores have work of their own.
  const int maxThreads = omp_in_parallel() != 0 ? 1 : threads();
  const int others = largeCalls.fetch_add(1, std::memory_order_relaxed);
  // Workers that serve several callers in turn move their data between the cores' caches. On 16 cores, that made four
  // callers of 1 MB slower by 30%, so beside other callers a thread must get more than its L2 cache holds.
  constexpr std::int64_t kCrowdingFactor = 8;
  return Team{std::max(maxThreads - others, 1), 1, maxThreads}.forWork(others > 0 ? work / kCrowdingFactor : work);
}

void ThreadGrant::leave() { largeCalls.fetch_sub(1, std::memory_order_relaxed); }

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

void runOnTeam(Team team, std::int64_t tasks, void (*run)(const void*, std::int64_t), const void* context) {
  Job job(static_cast<int>(std::min<std::int64_t>(team.threads, tasks)), tasks, run, context);
  if (!usesHostTeam) return runWithWorkers(job, team.maxThreads);
  endUnusedWorkers();
  runOnHostTeam(job);
}

}  // namespace tadpole::cpu
