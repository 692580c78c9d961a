// The tasks of one parallel loop, which any number of threads may take at once.
#pragma once

#include <atomic>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <exception>

#include "cpu/kernels.hpp"

namespace tadpole::cpu {

class Job {
 public:
  using Task = void (*)(const void* context, std::int64_t task);

  Job(int threads, std::int64_t tasks, Task run, const void* context) : shares_(threads), run_(run), context_(context) {
    for (int k = 0; k < threads; ++k) shares_[k] = {tasks * k / threads, tasks * (k + 1) / threads};
  }

  [[nodiscard]] int threads() const { return static_cast<int>(shares_.size()); }

  /// Runs tasks until none is left to begin: first those of this thread's share, and then those of the others. Calls
  /// beforeTask() for each.
  template <class BeforeTask>
  void work(int thread, BeforeTask beforeTask) noexcept try {
    for (int k = 0; k < threads(); ++k) {
      Share& share = shares_[(thread + k) % threads()];
      while (share.hasMore()) {
        beforeTask();
        if (const std::int64_t task = share.claim(); task < share.end) run_(context_, task);
      }
    }
  } catch (...) {
    if (!failed_.test_and_set()) failure_ = std::current_exception();
  }

  /// Throws what a task has thrown. All threads must have left work().
  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// A thread comes back to the same share in each call, whose data may still be in its cache.
  struct alignas(kLineBytes) Share {
    std::int64_t next;
    std::int64_t end;

    std::int64_t claim() { return std::atomic_ref(next).fetch_add(1, std::memory_order_relaxed); }
    [[nodiscard]] bool hasMore() { return std::atomic_ref(next).load(std::memory_order_relaxed) < end; }
  };

  boost::container::small_vector<Share, 16> shares_;
  Task run_;
  const void* context_;
  std::atomic_flag failed_;
  std::exception_ptr failure_;
};

}  // namespace tadpole::cpu
