#include "cpu/thread_start.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <csignal>
#include <cstdlib>
#include <latch>
#include <memory>
#include <string_view>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

namespace tadpole::cpu {
namespace {

class ThreadAttributes {
 public:
  ThreadAttributes() { pthread_attr_init(&attributes_); }
  ThreadAttributes(const ThreadAttributes&) = delete;
  ThreadAttributes& operator=(const ThreadAttributes&) = delete;
  ~ThreadAttributes() { pthread_attr_destroy(&attributes_); }

  pthread_attr_t* get() { return &attributes_; }

 private:
  pthread_attr_t attributes_{};
};

/// OMP_STACKSIZE is a number with one of the units B, K, M and G, or with none for K.
void useOpenMpStackSize(ThreadAttributes& attributes) {
  const char* given = std::getenv("OMP_STACKSIZE");
  if (given == nullptr) return;
  char* unit = nullptr;
  const std::size_t number = std::strtoull(given, &unit, 10);
  while (*unit == ' ') ++unit;
  const std::size_t power = std::string_view("BKMG").find(static_cast<char>(std::toupper(*unit)));
  pthread_attr_setstacksize(attributes.get(), number << (power == std::string_view::npos ? 10 : 10 * power));
}

struct Probe {
  std::latch* release;
  pthread_t thread;
  pid_t id;

  static void* run(void* argument) {
    auto* probe = static_cast<Probe*>(argument);
    probe->id = gettid();
    probe->release->wait();
    return nullptr;
  }
};

/// What a new thread runs, and the cores that it may use once it has begun.
struct Launch {
  std::function<void()> body;
  cpu_set_t allowed{};

  static void* run(void* argument) {
    const std::unique_ptr<Launch> launch(static_cast<Launch*>(argument));
    sched_setaffinity(0, sizeof(launch->allowed), &launch->allowed);
    launch->body();
    return nullptr;
  }
};

/// Gives whether the thread has started. It begins on one of `firstCores`, unless that is null.
bool tryStart(Launch* launch, const cpu_set_t* firstCores) {
  ThreadAttributes attributes;
  pthread_attr_setdetachstate(attributes.get(), PTHREAD_CREATE_DETACHED);
  if (firstCores != nullptr) pthread_attr_setaffinity_np(attributes.get(), sizeof(*firstCores), firstCores);
  sigset_t blocked;
  sigfillset(&blocked);
  // A fault goes to the thread that has caused it, and if it were blocked it would bypass the host's handler.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
  pthread_t thread{};
  return pthread_attr_setsigmask_np(attributes.get(), &blocked) == 0 &&
         pthread_create(&thread, attributes.get(), Launch::run, launch) == 0;
}

}  // namespace

bool startBackgroundThread(std::function<void()> body) {
  auto launch = std::make_unique<Launch>(Launch{std::move(body)});
  sched_getaffinity(0, sizeof(launch->allowed), &launch->allowed);
  // In a virtual machine, Linux often queues a new thread behind its busy parent for milliseconds while other cores
  // idle. The second try is for a caller that has no other core, or may not choose one.
  cpu_set_t others = launch->allowed;
  CPU_CLR(sched_getcpu(), &others);
  if (!tryStart(launch.get(), &others) && !tryStart(launch.get(), nullptr)) return false;
  std::ignore = launch.release();
  return true;
}

int countStartableThreads(int wanted) {
  constexpr int kSpare = 4;
  ThreadAttributes attributes;
  useOpenMpStackSize(attributes);
  std::latch release(1);
  std::vector<Probe> probes(wanted + kSpare, {&release, {}, 0});
  const auto failsToStart = [&](Probe& probe) {
    return pthread_create(&probe.thread, attributes.get(), Probe::run, &probe) != 0;
  };
  probes.erase(std::ranges::find_if(probes, failsToStart), probes.end());
  release.count_down();
  for (const Probe& probe : probes) {
    pthread_join(probe.thread, nullptr);
    // A joined thread counts against the limit on processes until the kernel has forgotten it.
    while (tgkill(getpid(), probe.id, 0) == 0) std::this_thread::yield();
  }
  return std::max(static_cast<int>(probes.size()) - kSpare, 0);
}

}  // namespace tadpole::cpu
