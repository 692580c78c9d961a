#include "core/stack.hpp"

#include <pthread.h>
#include <ucontext.h>

#include <cstdint>
#include <exception>
#include <memory>

#include "loops/backends.hpp"

namespace tadpole::core {
namespace {

constexpr std::uintptr_t kNeededBytes = 160 << 10;
/// Only the pages that get used are ever mapped.
constexpr std::size_t kNewStackBytes = 1 << 20;

/// The addresses on a thread's stack that have kNeededBytes below them.
struct Roomy {
  std::uintptr_t low, high;
};

[[gnu::cold, gnu::noinline]] Roomy findRoomyPart() {
  pthread_attr_t attributes;
  void* bottom = nullptr;
  std::size_t bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
  }
  const auto address = reinterpret_cast<std::uintptr_t>(bottom);
  return {address + kNeededBytes, address + bytes};
}

struct Task {
  void (*body)(void*);
  void* context;
  std::exception_ptr failure;
};

/// makecontext passes only ints.
thread_local Task* startingTask = nullptr;

void runStartingTask() {
  Task& task = *startingTask;
  try {
    task.body(task.context);
  } catch (...) {
    task.failure = std::current_exception();
  }
}

}  // namespace

bool stackHasRoom() {
  static thread_local Roomy roomy{};
  if (roomy.low == 0) [[unlikely]]
    roomy = findRoomyPart();
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return here >= roomy.low && here < roomy.high;
}

[[gnu::noinline]] void runOnNewStack(void (*body)(void*), void* context) {
  const std::unique_ptr<void, decltype(&cpu::release)> stack(cpu::allocate(kNewStackBytes), cpu::release);
  Task task{body, context, nullptr};
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {stack.get(), 0, kNewStackBytes};
  callee.uc_link = &caller;
  makecontext(&callee, runStartingTask, 0);
  startingTask = &task;
  swapcontext(&caller, &callee);
  startingTask = nullptr;
  if (task.failure) std::rethrow_exception(task.failure);
}

}  // namespace tadpole::core
