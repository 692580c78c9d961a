// What the machine may lack: host memory, or a GPU and its driver. Each case has a process of its own.
#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tadpole/tadpole.hpp>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>

#include "support/backend.hpp"
#include "support/folder.hpp"
#include "support/process.hpp"

namespace tadpole::test {
namespace {

constexpr std::int64_t kMebibyte = 1 << 20;

/// While it lives, the process can map only so many more bytes.
class MemoryCap {
 public:
  explicit MemoryCap(std::int64_t spareBytes) {
    getrlimit(RLIMIT_AS, &usual_);
    const rlimit capped{static_cast<rlim_t>(Footprint().addressSpace + spareBytes), usual_.rlim_max};
    setrlimit(RLIMIT_AS, &capped);
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() {
    setrlimit(RLIMIT_AS, &usual_);
    while (hoard_ != nullptr) std::free(std::exchange(hoard_, *static_cast<void**>(hoard_)));
  }

  /// Takes what malloc has left, too.
  void exhaustHeap() {
    for (std::size_t bytes = 4096; bytes >= sizeof(void*); bytes -= sizeof(void*)) {
      while (void* block = std::malloc(bytes)) *static_cast<void**>(block) = std::exchange(hoard_, block);
    }
  }

 private:
  rlimit usual_{};
  void* hoard_ = nullptr;
};

bool failsWith(std::int32_t wanted, std::string_view cause, std::int32_t status) {
  if (status == wanted && std::string_view(tadpole_last_error()).find(cause) != std::string_view::npos) return true;
  static_cast<void>(std::fprintf(stderr, "status %d: %s\n", status, tadpole_last_error()));
  return false;
}

bool runsOut(std::int32_t status) { return failsWith(TADPOLE_OUT_OF_MEMORY, "out of host memory", status); }

/// Each call that needs a block as large as its array fails with nothing written, and works once there is memory.
bool largeCallsFailCleanly(bool exhaustHeap) {
  constexpr std::int64_t kLength = 8 * kMebibyte;
  const ThreadCount threads(1);
  const Folder folder;
  const std::string path = folder / "large.npy";
  const NDArray x = NDArray::zeros(FLOAT32, {kLength});
  x.element({0}).assign(Scalar(7));
  x.save(path);
  const NDArray reversed = x.slice(0, {}, {}, -1);
  const tadpole_array forwards = x;
  const tadpole_array backwards = reversed;
  // The first call alone would succeed.
  const tadpole_call chain[] = {
      callOf(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_Neg, {&forwards, 1}, {&forwards, 1}),
      callOf(TADPOLE_TRANSFORM_SAME, TADPOLE_TRANSFORM_SAME_Neg, {&backwards, 1}, {&forwards, 1})};
  const std::int64_t inUse = tadpole_host_bytes_in_use();
  void* data = nullptr;
  std::array<std::int64_t, TADPOLE_MAX_SHAPE_INFO> shapeInfo{};
  bool clean = false;
  {
    MemoryCap cap(kMebibyte);
    if (exhaustHeap) cap.exhaustHeap();
    clean = runsOut(tadpole_allocate(4 * kLength, 0, nullptr, &data)) &&
            runsOut(tadpole_load_npy(path.c_str(), &data, shapeInfo.data())) &&
            runsOut(tadpole_save_npy(path.c_str(), &backwards, nullptr)) &&
            runsOut(tadpole_execTransformSame(TADPOLE_TRANSFORM_SAME_Neg, &backwards, &forwards, nullptr)) &&
            runsOut(tadpole_exec_chain(chain, 2));
  }
  clean = clean && data == nullptr && tadpole_host_bytes_in_use() == inUse && x.at<float>({0}) == 7;
  execTransformSame(TADPOLE_TRANSFORM_SAME_Neg, reversed, x);
  return clean && x.at<float>({-1}) == -7 && NDArray::load(path).at<float>({0}) == 7;
}

TEST(OutOfMemory, LargeCallsFailWithNothingWritten) { EXPECT_IN_FRESH_PROCESS(largeCallsFailCleanly(false)); }

TEST(OutOfMemory, ItIsReportedWithNoMemoryAtAll) { EXPECT_IN_FRESH_PROCESS(largeCallsFailCleanly(true)); }

bool firstCallFailsCleanly() {
  const NDArray x = NDArray::of<float>({2, 3}, {1, 2, 3, 4, 5, 6});
  const NDArray columns = x.transpose();
  const NDArray z = NDArray::of<double>({3, 2}, {0, 0, 0, 0, 0, 0});
  const tadpole_array from = columns;
  const tadpole_array to = z;
  const auto negate = [&] { return tadpole_execTransformSame(TADPOLE_TRANSFORM_SAME_Neg, &from, &to, nullptr); };
  bool clean = false;
  {
    const MemoryCap cap(0);
    clean = runsOut(negate());
  }
  return clean && z.at<int>({0, 1}) == 0 && negate() == TADPOLE_OK && z.at<int>({0, 1}) == -4;
}

TEST(OutOfMemory, AThreadWithoutScratchFailsAndLaterWorks) { EXPECT_IN_FRESH_PROCESS(firstCallFailsCleanly()); }

bool keptBlocksMakeRoom() {
  std::ignore = NDArray(UINT8, {40 * kMebibyte});
  const MemoryCap cap(kMebibyte);
  void* data = nullptr;
  return tadpole_allocate(30 * kMebibyte, 0, nullptr, &data) == TADPOLE_OK;
}

TEST(OutOfMemory, KeptBlocksAreGivenBackFirst) { EXPECT_IN_FRESH_PROCESS(keptBlocksMakeRoom()); }

/// Makes this process alone see a container's limit of 256 MiB, in either version of cgroups.
bool tryEnteringContainer() {
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0 ||
      mount("none", "/sys/fs/cgroup", "tmpfs", 0, nullptr) != 0)
    return false;
  std::filesystem::create_directory("/sys/fs/cgroup/memory");
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"})
    std::ofstream(file) << 256 * kMebibyte;
  return true;
}

bool keepsLittle() {
  const Footprint before;
  std::ignore = NDArray(UINT8, {100 * kMebibyte});
  return Footprint().addressSpace - before.addressSpace < 16 * kMebibyte;
}

TEST(OutOfMemory, AContainersLimitBoundsWhatIsKept) {
  const pid_t child = fork();
  if (child == 0) _exit(tryEnteringContainer() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  if (status != 0) GTEST_SKIP() << "this user may not mount";
  EXPECT_IN_FRESH_PROCESS(tryEnteringContainer() && keepsLittle());
}

bool worksWithoutRoomForThreads() {
  tadpole_set_threads(1);
  const NDArray x = NDArray::full(FLOAT32, {4'000'000}, 0.25);
  const NDArray sum = NDArray::zeros(FLOAT32, {});
  tadpole_set_threads(4);
  const MemoryCap cap(kMebibyte);
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, sum);
  return sum.at<float>({}) == 1e6;
}

TEST(OutOfMemory, ACallRunsOnTheThreadsThatCanStart) { EXPECT_IN_FRESH_PROCESS(worksWithoutRoomForThreads()); }

bool growsItsTeamWithoutRoom() {
  tadpole_set_threads(16);
  const NDArray x = NDArray::full(FLOAT32, {4'000'000}, 0.25);
  const NDArray sum = NDArray::zeros(FLOAT32, {});
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, x.slice(0, 0, 200'000), sum);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));  // threads that are starting or ending have done so
  const MemoryCap cap(kMebibyte);
  execReduceSame(TADPOLE_REDUCE_SAME_Sum, x, sum);
  return sum.at<float>({}) == 1e6;
}

TEST(OutOfMemory, ALargeCallAfterASmallOneNeedsNoRoomForThreads) { EXPECT_IN_FRESH_PROCESS(growsItsTeamWithoutRoom()); }

/// Where there is a driver, this hides the GPUs from it.
bool refusesTheGpuAndRunsOnTheHost() {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  const NDArray x = NDArray::of<float>({2}, {1, -2});
  tadpole_array onGpu = x;
  onGpu.device = 1;
  void* made = nullptr;
  const auto refused = [](std::int32_t status) { return failsWith(TADPOLE_DEVICE_ERROR, "CUDA", status); };
  const bool allRefused = tadpole_cuda_device_count() == 0 && refused(tadpole_allocate(8, 1, nullptr, &made)) &&
                          refused(tadpole_shared_stream(1, 0, &made)) && refused(tadpole_synchronize(1, nullptr)) &&
                          refused(tadpole_copy(x.data(), 1, x.data(), 0, 4, nullptr)) &&
                          refused(tadpole_execTransformSame(TADPOLE_TRANSFORM_SAME_Neg, &onGpu, &onGpu, nullptr));
  execScalar(TADPOLE_SCALAR_Add, x, Scalar(1), x);
  return allRefused && made == nullptr && tadpole_trim_memory() == TADPOLE_OK &&
         x.toVector<float>() == std::vector<float>{2, -1};
}

TEST(MissingDriver, GpuCallsFailAndHostCallsWork) { EXPECT_IN_FRESH_PROCESS(refusesTheGpuAndRunsOnTheHost()); }

}  // namespace
}  // namespace tadpole::test
