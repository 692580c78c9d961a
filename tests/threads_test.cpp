// Rule 10 of docs/calls.md: the worker threads, in a process that has other things to do.
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tadpole/tadpole.hpp>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>
#include <set>
#include <thread>

#include "../src/cpu/cgroup.hpp"
#include "support/backend.hpp"
#include "support/process.hpp"

namespace tadpole::test {
namespace {

using namespace std::chrono_literals;
using ThreadIds = std::set<pid_t>;

/// A hang ends the fresh process of a test after this many seconds.
constexpr unsigned kPatience = 60;

ThreadIds threadIds(const std::string& name = "") {
  ThreadIds ids;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string own;
    std::ifstream(task.path() / "comm") >> own;
    if (name.empty() || own == name) ids.insert(std::stoi(task.path().filename()));
  }
  return ids;
}

template <class Condition>
void await(Condition holds) {
  while (!holds()) std::this_thread::sleep_for(1ms);
}

/// Whether the sum of this many quarters is right.
bool sumsRight(std::int64_t length) {
  const NDArray x = NDArray::full(FLOAT32, {length}, 0.25);
  const NDArray z(FLOAT32, {});
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, z);
  return z.at<double>({}) == static_cast<double>(length) / 4;
}

constexpr std::int64_t kLarge = 4'000'000;

/// Makes large calls until a team of this size has started.
ThreadIds startWorkers(int threads) {
  alarm(kPatience);
  tadpole_set_threads(threads);
  await([=] { return sumsRight(kLarge) && std::ssize(threadIds("tadpole")) == threads - 1; });
  return threadIds("tadpole");
}

bool mixedSizesKeepTheirThreads() {
  startWorkers(8);
  const ThreadIds before = threadIds();
  bool right = true;
  for (int round = 0; round < 20; ++round) right &= sumsRight(200'000) && sumsRight(kLarge);
  return right && threadIds() == before;
}

TEST(Threads, CallsOfMixedSizesStartNone) { EXPECT_IN_FRESH_PROCESS(mixedSizesKeepTheirThreads()); }

bool callersShareOneTeam() {
  constexpr int kCallers = 16;
  constexpr int kTeam = 4;
  tadpole_set_threads(kTeam);
  std::atomic<bool> right = true;
  std::latch called(kCallers + 1);
  std::latch counted(1);
  std::vector<std::jthread> callers;
  callers.reserve(kCallers);
  for (int k = 0; k < kCallers; ++k) {
    callers.emplace_back([&] {
      for (int round = 0; round < 5; ++round) right = sumsRight(kLarge / 2) && right;
      called.count_down();
      counted.wait();
    });
  }
  called.arrive_and_wait();
  const auto threads = std::ssize(threadIds());
  counted.count_down();
  // A team that is just starting tries out a few more threads than it keeps.
  return right && threads <= 1 + kCallers + (2 * kTeam) + 1;
}

TEST(Threads, ManyCallersShareOneTeam) { EXPECT_IN_FRESH_PROCESS(callersShareOneTeam()); }

/// Stops each worker for good, as if other processes had taken the cores.
bool worksWithoutItsWorkers() {
  static std::atomic<int> stopped = 0;
  const ThreadIds workers = startWorkers(4);
  std::this_thread::sleep_for(100ms);
  std::ignore = std::signal(SIGBUS, [](int) {
    for (++stopped;;) pause();
  });
  for (const pid_t worker : workers) tgkill(getpid(), worker, SIGBUS);
  await([&] { return stopped == std::ssize(workers); });
  return sumsRight(kLarge);
}

TEST(Threads, ACallDoesNotWaitForAWorkerThatHasNoCore) { EXPECT_IN_FRESH_PROCESS(worksWithoutItsWorkers()); }

/// The team's first thread begins on another core than the caller's, and must not pass that limit on.
bool workersMayUseEveryCore() {
  const ThreadIds workers = startWorkers(3);
  // A worker narrows its own mask for a moment when it moves, but not while it sleeps.
  std::this_thread::sleep_for(200ms);
  cpu_set_t ofCaller{};
  sched_getaffinity(0, sizeof(ofCaller), &ofCaller);
  return std::ranges::all_of(workers, [&](pid_t worker) {
    cpu_set_t own{};
    return sched_getaffinity(worker, sizeof(own), &own) == 0 && CPU_EQUAL(&own, &ofCaller);
  });
}

TEST(Threads, WorkersMayUseEveryCoreOfTheirCaller) { EXPECT_IN_FRESH_PROCESS(workersMayUseEveryCore()); }

bool callerOnOneCoreGetsWorkers() {
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  return sched_setaffinity(0, sizeof(one), &one) == 0 && startWorkers(3).size() == 2;
}

TEST(Threads, ANamedCountHoldsOnOneCore) { EXPECT_IN_FRESH_PROCESS(callerOnOneCoreGetsWorkers()); }

bool hasNoTeam() {
#ifdef KMP_VERSION_MAJOR
  // LLVM's runtime keeps the threads of a team that has ended, asleep, for the next one.
  return threadIds().size() == 1 + threadIds("tadpole").size() + threadIds("tadpole-spare").size();
#else
  return threadIds().size() == 1;
#endif
}

bool workersEnd() {
  startWorkers(3);
  await(hasNoTeam);
  startWorkers(3);
  tadpole_set_threads(2);
  await(hasNoTeam);
  return sumsRight(kLarge);
}

TEST(Threads, IdleWorkersEndAndComeBack) { EXPECT_IN_FRESH_PROCESS(workersEnd()); }

bool worksUnderALimitOnProcesses() {
  const rlimit few{8, 8};
  if (setrlimit(RLIMIT_NPROC, &few) != 0 || !giveUpRoot()) return false;
  tadpole_set_threads(16);
  bool right = true;
  for (int round = 0; round < 30; ++round) right &= sumsRight(kLarge);
  return right;
}

TEST(Threads, ALimitOnProcessesMakesTheTeamSmaller) { EXPECT_IN_FRESH_PROCESS(worksUnderALimitOnProcesses()); }

bool childUsesOpenMp() {
  startWorkers(4);
  const pid_t child = fork();
  if (child == 0) {
    alarm(10);
    int threads = 0;
#pragma omp parallel num_threads(3) reduction(+ : threads)
    ++threads;
    _exit(threads == 3 && sumsRight(kLarge) ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0 && sumsRight(kLarge);
}

TEST(Threads, AForkedChildCanUseOpenMp) { EXPECT_IN_FRESH_PROCESS(childUsesOpenMp()); }

bool hostTeamServesEverySize() {
  alarm(kPatience);
  omp_set_num_threads(6);
  tadpole_set_threads(6);
  tadpole_use_host_team(1);
  bool right = sumsRight(kLarge);
  const ThreadIds team = threadIds();
  for (int round = 0; round < 20; ++round) right &= sumsRight(200'000) && sumsRight(kLarge);
  if (!right || team.size() != 6 || threadIds() != team || !threadIds("tadpole").empty()) return false;
  // The choice is this thread's alone, so another one's calls start the workers.
  std::jthread([] { startWorkers(3); }).join();
  return tadpole_use_host_team(2) == TADPOLE_INVALID_ARGUMENT;
}

TEST(Threads, TheHostsTeamServesCallsOfEverySize) { EXPECT_IN_FRESH_PROCESS(hostTeamServesEverySize()); }

bool hostTeamEndsTheWorkers() {
  omp_set_num_threads(2);
  const ThreadIds workers = startWorkers(3);
  std::this_thread::sleep_for(50ms);
  tadpole_use_host_team(1);
  if (!sumsRight(kLarge)) return false;
  tadpole_use_host_team(0);
  // The next team is a new one, although the first has not been idle for long enough to end by itself.
  await([&] { return sumsRight(kLarge) && threadIds("tadpole") != workers; });
  return true;
}

TEST(Threads, ACallOnTheHostsTeamEndsUnusedWorkers) {
#ifdef KMP_VERSION_MAJOR
  GTEST_SKIP() << "LLVM's runtime gives the next team the same threads";
#endif
  EXPECT_IN_FRESH_PROCESS(hostTeamEndsTheWorkers());
}

bool childOfHostTeamWorks() {
  alarm(kPatience);
  omp_set_num_threads(3);
  tadpole_set_threads(3);
  tadpole_use_host_team(1);
  if (!sumsRight(kLarge)) return false;
  const pid_t child = fork();
  if (child == 0) {
    alarm(10);
    _exit(sumsRight(kLarge) ? 0 : 1);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST(Threads, AForkedChildDoesNotWaitForTheHostsTeam) { EXPECT_IN_FRESH_PROCESS(childOfHostTeamWorks()); }

bool pinningAffectsOnlyItsThread(int usual) {
  int ofPinned = 0;
  std::jthread([&] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    if (sched_setaffinity(0, sizeof(one), &one) == 0 && sumsRight(kLarge)) ofPinned = tadpole_get_threads();
  }).join();
  return ofPinned == 1 && tadpole_get_threads() == usual;
}

TEST(Threads, APinnedFirstCallerLeavesTheOthersTheirCores) {
  EXPECT_IN_FRESH_PROCESS(pinningAffectsOnlyItsThread(std::min(omp_get_max_threads(), cpu::cgroupCpuLimit("/"))));
}

bool hostGetsItsSignal() {
  startWorkers(4);
  sigset_t term;
  sigemptyset(&term);
  sigaddset(&term, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &term, nullptr);
  kill(getpid(), SIGTERM);
  std::this_thread::sleep_for(20ms);
  int taken = 0;
  return sigwait(&term, &taken) == 0 && taken == SIGTERM;
}

TEST(Threads, WorkersTakeNoneOfTheHostsSignals) { EXPECT_IN_FRESH_PROCESS(hostGetsItsSignal()); }

/// The calls with the deepest stacks, and one that fails.
void* callDeeply(void* verdict) {
  const NDArray x = NDArray::full(FLOAT32, {1000, 1000}, 3);
  const NDArray z = x.copy();
  execSoftmax(TADPOLE_SOFTMAX_SoftMax, x, z, {.dimensions = {1}});
  ChainBuilder builder;
  const auto [input, output] = builder.arrays<2>();
  output.assign((input * 1000).exp().log().mean());
  const NDArray mean(FLOAT32, {});
  builder.build().run({z, mean});
  const tadpole_array whole = x;
  const tadpole_array single = mean;
  *static_cast<bool*>(verdict) = std::abs(mean.at<float>({}) - 1) < 1e-5 &&
                                 tadpole_execSoftmax(0, &whole, &single, nullptr) == TADPOLE_INVALID_ARGUMENT;
  return nullptr;
}

bool worksOnStackOf(std::size_t bytes) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::max<std::size_t>(bytes, PTHREAD_STACK_MIN));
  pthread_t thread{};
  bool right = false;
  return pthread_create(&thread, &attributes, callDeeply, &right) == 0 && pthread_join(thread, nullptr) == 0 && right;
}

TEST(SmallStack, AnyCallFits) {
  // The last sizes lie on either side of the one from which a call stays on the thread's own stack.
  for (const std::size_t kibibytes : {32, 64, 160, 168, 176, 184}) {
    EXPECT_IN_FRESH_PROCESS(worksOnStackOf(kibibytes << 10)) << kibibytes;
  }
}

}  // namespace
}  // namespace tadpole::test
