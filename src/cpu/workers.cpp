// The workers are the threads of one OpenMP parallel region, which a thread of ours opens and stays in:
//
//   caller   post job | own tasks, then others' | close | wait for those inside
//   worker      ...spin | enter | own tasks, then others' | leave | spin... sleep
//   owner    asleep, until the team has been idle for a while
//
// A region per call, on the caller's thread, would give each caller a team, restart threads whenever the size changes,
// wait at its barrier for workers that have no core, and hang after a fork. Here the caller waits only for tasks that
// have begun, and a worker that comes late finds the job closed.
#include "cpu/workers.hpp"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "cpu/thread_start.hpp"
#include "cpu/workspace.hpp"
#include "helpers/float_environment.hpp"

namespace tadpole::cpu {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How long a worker waits for the next job before it sleeps. Waking 15 of them doubles the time of a 16 MB call.
constexpr auto kWorkerSpin = 1ms;
/// How often a waiting worker offers its core to other threads. The scheduler then takes the core from it there, and
/// not in the middle of a task that the caller would have to wait for.
constexpr auto kYieldInterval = 2us;
/// A yield that takes longer has let another thread run.
constexpr auto kLongYield = 15us;
/// If other threads run between two jobs, as the host's OpenMP loops do, the workers sleep at once after each of this
/// many jobs. Otherwise those threads find no idle core when they wake, and queue on a few.
constexpr std::uint32_t kCrowdedJobs = 32;
/// How long a caller waits for the last tasks before it sleeps, which frees its core for a worker that has lost one.
constexpr auto kCallerSpin = 500us;
/// The team ends after this long without a job, or up to twice as long. While a process has more OpenMP threads than
/// cores, libgomp lets none of them spin. That keeps the host's from starving ours, but slows the host's short loops.
constexpr auto kIdleLife = 1s;
/// The same while calls run on a host's team. Starting a team takes about a millisecond, which is little beside this.
constexpr auto kIdleLifeBesideHost = 20ms;

/// Gives whether `isDone` has come true within `patience`.
template <class Condition>
bool spinUntil(Condition isDone, Clock::duration patience) {
  for (const auto deadline = Clock::now() + patience; !isDone();) {
    if (Clock::now() > deadline) return false;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return true;
}

class Workers {
 public:
  explicit Workers(int size) : workers_(size) {}

  [[nodiscard]] int size() const { return static_cast<int>(workers_.size()); }

  /// Opens a job to as many workers as it has shares for. There is one job at a time.
  void post(Job& job) {
    job_ = &job;
    callerCore_.store(sched_getcpu(), std::memory_order_relaxed);
    entries_ += kOpen;
    announce(job.threads() - 1);
  }

  /// Lets no more workers into the job, and waits for those that are in it.
  void close() {
    entries_ -= kOpen;
    if (entries_ == 0 || spinUntil([&] { return entries_ == 0; }, kCallerSpin)) return;
    while (const std::int32_t inside = entries_) entries_.wait(inside);
  }

  /// Makes own() return soon.
  void end() {
    const std::lock_guard lock(mutex_);
    ending_ = true;
    ended_.notify_all();
  }

  /// The life of the owner's thread. `tryLeave` takes an idle team out of service, unless a caller holds it.
  template <class TryLeave>
  void own(TryLeave tryLeave) {
    // While a team starts, its threads spin and can keep a new one from its core for milliseconds. libgomp lets them
    // sleep instead if it has more threads than cores, so the team gets a spare thread that does nothing.
    const int spares = omp_get_proc_bind() == omp_proc_bind_false ? 1 : 0;
    int workers = 0;
    try {
      workers = countStartableThreads(size() + spares) - spares;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the callers work alone.
    }
    if (workers <= 0) return supervise(tryLeave);
#pragma omp parallel num_threads(1 + workers + spares)
    if (const int thread = omp_get_thread_num(); thread == 0) {
      // The owner takes no tasks: under OMP_PROC_BIND it shares its core with the host's first thread.
      supervise(tryLeave);
    } else if (thread <= workers) {
      serve(thread - 1);
    } else {
      sleepUntilEnd();
    }
  }

 private:
  static constexpr std::int32_t kOpen = 1 << 30;

  /// Which job this is, and how many workers it wants.
  struct Notice {
    std::uint32_t number = 0;
    std::int32_t helpers = 0;

    bool operator==(const Notice&) const = default;
  };

  struct alignas(kLineBytes) Worker {
    std::atomic<std::int32_t> asleep{0};
    /// The last job after which another thread has used its core.
    std::atomic<std::uint32_t> displacedAt{0};
    /// Where it last ran, or -1 while it sleeps.
    std::atomic<int> core{-1};
  };

  void announce(int helpers) {
    notice_ = {notice_.load().number + 1, helpers};
    for (Worker& worker : std::span(workers_).first(helpers)) {
      if (worker.asleep != 0 && worker.asleep.exchange(0) != 0) worker.asleep.notify_one();
    }
  }

  template <class TryLeave>
  void supervise(TryLeave tryLeave) {
    for (Notice seen; !ending_; seen = notice_) {
      std::unique_lock lock(mutex_);
      ended_.wait_for(lock, kIdleLife, [&] { return ending_.load(); });
      lock.unlock();
      if (notice_.load() == seen) tryLeave();
    }
    announce(size());
  }

  void sleepUntilEnd() {
    pthread_setname_np(pthread_self(), "tadpole-spare");
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [&] { return ending_.load(); });
  }

  void serve(int worker) try {
    pthread_setname_np(pthread_self(), "tadpole");
    const DefaultFloatEnvironment environment;
    const Workspace hasScratch;
    for (Notice seen = awaitNotice(worker, {}); !ending_; seen = awaitNotice(worker, seen)) {
      const int core = sched_getcpu();
      workers_[worker].core.store(core, std::memory_order_relaxed);
      if (core == callerCore_.load(std::memory_order_relaxed)) leaveSharedCore(worker);
      if (entries_.fetch_add(1) >= kOpen && worker + 1 < job_->threads()) job_->work(worker + 1, [] {});
      if (entries_.fetch_sub(1) == 1) entries_.notify_one();
    }
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the others take the tasks of one without scratch.
  }

  /// Waits for a job after `seen` that wants this worker.
  Notice awaitNotice(int worker, Notice seen) {
    Notice notice;
    const auto isWanted = [&] {
      notice = notice_;
      return notice != seen && worker < notice.helpers;
    };
    for (const auto deadline = Clock::now() + kWorkerSpin; Clock::now() < deadline;) {
      yieldCore(worker);
      if (spinUntil(isWanted, kYieldInterval)) return notice;
      if (notice.number - crowdedAt_.load() < kCrowdedJobs) break;
    }
    workers_[worker].core = -1;
    std::atomic<std::int32_t>& asleep = workers_[worker].asleep;
    for (asleep = 1; !isWanted(); asleep = 1) asleep.wait(1);
    asleep = 0;
    return notice;
  }

  /// Notes it if other threads have used several cores between two jobs. On one core alone, that is mostly an interrupt
  /// or a daemon.
  void yieldCore(int worker) {
    const auto start = Clock::now();
    const Notice before = notice_;
    std::this_thread::yield();
    if (Clock::now() - start <= kLongYield || leaveSharedCore(worker) || entries_ != 0 || notice_.load() != before)
      return;
    workers_[worker].displacedAt = before.number;
    const auto wasDisplaced = [&](const Worker& other) { return other.displacedAt == before.number; };
    if (std::ranges::count_if(workers_, wasDisplaced) > before.helpers / 4) crowdedAt_ = before.number;
  }

  /// If the caller or another worker has this core too, moves to one that the team does not use, and gives true. The
  /// scheduler often starts or wakes a worker beside the caller, and may leave it there for a tenth of a second.
  bool leaveSharedCore(int worker) {
    cpu_set_t taken{};
    CPU_SET(callerCore_, &taken);
    for (const Worker& other : workers_) {
      if (&other != &workers_[worker]) CPU_SET(other.core, &taken);  // which ignores -1
    }
    cpu_set_t allowed{};
    if (!CPU_ISSET(sched_getcpu(), &taken) || sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return false;
    cpu_set_t unused{};
    CPU_AND(&taken, &taken, &allowed);
    CPU_XOR(&unused, &taken, &allowed);
    if (CPU_COUNT(&unused) == 0 || sched_setaffinity(0, sizeof(unused), &unused) != 0) return false;
    sched_setaffinity(0, sizeof(allowed), &allowed);
    workers_[worker].core = sched_getcpu();
    return true;
  }

  std::vector<Worker> workers_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::atomic<bool> ending_{false};
  alignas(kLineBytes) std::atomic<Notice> notice_;
  std::atomic<int> callerCore_{-1};
  std::atomic<std::uint32_t> crowdedAt_{-kCrowdedJobs};
  /// kOpen while workers may enter the job, plus the number of those inside. It guards job_.
  alignas(kLineBytes) std::atomic<std::int32_t> entries_{0};
  Job* job_ = nullptr;
};

/// Held by the caller whose job is posted, and by whoever changes `team`. Nobody waits for it.
std::mutex lead;
/// Never destroyed, since other threads may call while the process exits.
auto& team = *new std::shared_ptr<Workers>;
/// When the team last finished a job. Guarded by `lead`.
Clock::time_point lastJob;

void endTeam() {
  if (team) std::exchange(team, nullptr)->end();
}

void ownTeam(const std::shared_ptr<Workers>& own) {
  own->own([&] {
    if (const std::unique_lock lock(lead, std::try_to_lock); lock && team == own) endTeam();
  });
}

/// False if there is no team of at least this size, and none can be started.
bool ensureTeam(int size) try {
  if (team && team->size() >= size) [[likely]]
    return true;
  endTeam();
  const auto fresh = std::make_shared<Workers>(size);
  if (!startBackgroundThread([fresh] { ownTeam(fresh); })) return false;
  team = fresh;
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace

void runWithWorkers(Job& job, int maxThreads) {
  const Workspace callerHasScratch;
  std::unique_lock lock(lead, std::defer_lock);
  bool posted = false;
  // A caller that has had to begin alone asks again before each task.
  job.work(0, [&] {
    if (lock) return;
    posted = lock.try_lock() && ensureTeam(maxThreads - 1);
    if (posted) team->post(job);
  });
  if (posted) {
    team->close();
    lastJob = Clock::now();
  }
  job.rethrowFailure();
}

void endWorkersBeyond(int maxThreads) {
  if (const std::unique_lock lock(lead, std::try_to_lock); lock && team && team->size() >= maxThreads) endTeam();
}

void endUnusedWorkers() {
  const std::unique_lock lock(lead, std::try_to_lock);
  if (lock && team && Clock::now() - lastJob > kIdleLifeBesideHost) endTeam();
}

}  // namespace tadpole::cpu
