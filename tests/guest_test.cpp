// Rules 4 and 10 of docs/calls.md: living in someone else's process.
#include <omp.h>
#include <sys/wait.h>
#include <tadpole/tadpole.hpp>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <filesystem>
#include <fstream>
#include <latch>
#include <thread>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "../src/cpu/cgroup.hpp"
#include "support/backend.hpp"
#include "support/folder.hpp"
#include "support/process.hpp"

namespace tadpole::test {
namespace {

float sumOf(const NDArray& x) {
  const NDArray z(FLOAT32, {});
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, z);
  return z.at<float>({});
}

bool sumsRightFromManyThreads() {
  constexpr int kThreads = 16;
  std::latch start(kThreads);
  std::atomic<int> wrong = 0;
  const auto work = [&](int t) {
    start.arrive_and_wait();
    const NDArray x(FLOAT32, {t + 2, 17 - t}, {}, t % 2 == 0 ? Order::C : Order::F);
    execTransformSame(TADPOLE_TRANSFORM_SAME_Ones, x, x);
    for (int round = 0; round < 5000; ++round) {
      for (const int axis : {0, 1}) {
        const NDArray z(FLOAT32, {x.extents()[1 - axis]});
        execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, z, {.dimensions = {axis}});
        if (z.toVector<std::int64_t>() != Extents(z.length(), x.extents()[axis])) ++wrong;
      }
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int t = 0; t < kThreads; ++t) threads.emplace_back(work, t);
  threads.clear();
  return wrong == 0;
}

TEST(Guest, ManyThreadsCallAtOnce) { EXPECT_IN_FRESH_PROCESS(sumsRightFromManyThreads()); }

bool staysOnOneThread() {
  const NDArray x = NDArray::full(FLOAT32, {1000}, 1);
  return sumOf(x) == 1000 && std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task")) == 1;
}

TEST(Guest, SmallArraysStartNoThreads) { EXPECT_IN_FRESH_PROCESS(staysOnOneThread()); }

bool threadsTouchLittleScratch() {
  constexpr int kThreads = 8;
  const NDArray x = NDArray::full(FLOAT32, {30, 30}, 1).transpose();
  // Once it has freed a block this large, malloc serves smaller ones from heaps that it does not give back.
  std::ignore = NDArray(UINT8, {16 << 20});
  tadpole_trim_memory();
  const Footprint before;
  bool right = true;
  for (int t = 0; t < kThreads; ++t) std::jthread([&] { right &= sumOf(x) == 900; }).join();
  return right && Footprint().resident - before.resident < (2 << 20);
}

TEST(Guest, AThreadThatEndsLeavesNoScratch) { EXPECT_IN_FRESH_PROCESS(threadsTouchLittleScratch()); }

TEST(Guest, WorksAfterFork) {
  const ThreadCount threads(4);
  const NDArray x = NDArray::full(FLOAT32, {4'000'000}, 0.25);
  ASSERT_EQ(sumOf(x), 1e6);
  const pid_t child = fork();
  if (child == 0) {
    alarm(10);
    _exit(sumOf(x.copy()) == 1e6 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(sumOf(x), 1e6);
}

TEST(Guest, WorksInsideTheHostsParallelRegion) {
  const ThreadCount threads(4);
  const int hostThreads = omp_get_max_threads();
  const NDArray x = NDArray::full(FLOAT32, {4'000'000}, 0.25);
  int right = 0;
#pragma omp parallel num_threads(3) reduction(+ : right)
  right += sumOf(x) == 1e6 ? 1 : 0;
  EXPECT_EQ(right, 3);
  EXPECT_EQ(omp_get_max_threads(), hostThreads);
}

#ifdef __x86_64__
void expectFloatSettingsIgnoredAndKept() {
  // Flush to zero, subnormals as zero, rounding up, and traps on invalid operations and division by zero.
  constexpr unsigned kHostile = 0x8040 | 0x4000 | (0x1f80 & ~0x280U);
  constexpr int kTeam = 3;
  const ThreadCount threads(kTeam);
  const NDArray x = NDArray::of<float>({4}, {0x1p-140F, 1, 0, 1}).broadcastTo({200'000, 4}).copy();
  const NDArray y = NDArray::of<float>({4}, {2, 25, 0, 0});
  const unsigned usual = _mm_getcsr();
#pragma omp parallel num_threads(kTeam)
  _mm_setcsr(kHostile);
  _mm_setcsr(kHostile);  // LLVM's OpenMP undoes the caller's change when a team ends.
  execBroadcast(TADPOLE_BROADCAST_Divide, x, y, x);
  int kept = 0;
#pragma omp parallel num_threads(kTeam) reduction(+ : kept)
  {
    kept += _mm_getcsr() == kHostile ? 1 : 0;
    _mm_setcsr(usual);
  }
  _mm_setcsr(usual);
  EXPECT_EQ(kept, kTeam);
  const auto values = x.toVector<float>();
  for (std::size_t k = 0; k < values.size(); k += 4) {
    ASSERT_TRUE(agree({values[k], values[k + 1], values[k + 2], values[k + 3]}, {0x1p-141F, 0.04F, kNan, kInf}));
  }
}

TEST(Guest, IgnoresAndKeepsTheHostsFloatSettings) { expectFloatSettingsIgnoredAndKept(); }

TEST(Guest, IgnoresAndKeepsTheFloatSettingsOfTheHostsTeam) {
  tadpole_use_host_team(1);
  expectFloatSettingsIgnoredAndKept();
  tadpole_use_host_team(0);
}
#endif

TEST(Guest, ReadsTheCgroupLimits) {
  const Folder root;
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  const auto limit = [&] { return cpu::cgroupCpuLimit(root / ""); };
  EXPECT_EQ(limit(), INT_MAX);
  write("proc/self/cgroup", "0::/jobs/one\n");
  write("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  EXPECT_EQ(limit(), INT_MAX);
  write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  EXPECT_EQ(limit(), 3);
  write("sys/fs/cgroup/jobs/one/memory.max", "max\n");
  EXPECT_EQ(cpu::cgroupMemoryLimit(root / ""), INT64_MAX);
  write("sys/fs/cgroup/jobs/memory.max", "536870912\n");
  EXPECT_EQ(cpu::cgroupMemoryLimit(root / ""), 512 << 20);
  write("proc/self/cgroup", "6:memory:/docker/abc\n5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(limit(), 1);
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "268435456\n");
  EXPECT_EQ(cpu::cgroupMemoryLimit(root / ""), 256 << 20);
}

}  // namespace
}  // namespace tadpole::test
