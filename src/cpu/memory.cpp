// Host memory. The kernel zeroes every page that it maps, which takes ten times as long as an op that fills it, so
// large blocks get huge pages and are kept for reuse.
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <boost/container/static_vector.hpp>
#include <cstdlib>
#include <mutex>
#include <string>

#include "cpu/cgroup.hpp"
#include "cpu/kernels.hpp"
#include "loops/backends.hpp"
#include "tadpole.h"

namespace tadpole::cpu {
namespace {

/// malloc reuses smaller blocks itself, and gives larger ones back to the kernel.
constexpr std::int64_t kLargeBytes = 64 << 10;
constexpr std::int64_t kHugePageBytes = 2 << 20;

constexpr std::size_t kMostBlocks = 64;

std::atomic<std::int64_t> allocatedBytes{0};

/// Stands just before the caller's memory.
struct alignas(kLineBytes) Header {
  std::int64_t capacity;
};

std::int64_t usableBytes() {
  return std::min<std::int64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), cgroupMemoryLimit("/"));
}

/// Freed large blocks, the oldest first.
class Cache {
 public:
  static Cache& instance() {
    // Never destroyed: a host may free arrays while the process exits.
    static Cache* const kInstance = [] {
      auto* cache = new Cache;
      const auto unlock = [] { instance().mutex_.unlock(); };
      pthread_atfork([] { instance().mutex_.lock(); }, unlock, unlock);
      return cache;
    }();
    return *kInstance;
  }

  /// The most recently freed block that wastes at most an eighth, or null.
  Header* take(std::int64_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto fits = [bytes](const Header* block) {
      return block->capacity >= bytes && block->capacity - bytes <= bytes / 8;
    };
    const auto found = std::find_if(blocks_.rbegin(), blocks_.rend(), fits);
    if (found == blocks_.rend()) return nullptr;
    Header* block = *found;
    blocks_.erase(std::next(found).base());
    bytes_ -= block->capacity;
    return block;
  }

  void keep(Header* block) {
    if (block->capacity > limit_) return std::free(block);
    const std::lock_guard lock(mutex_);
    while (blocks_.size() == kMostBlocks || bytes_ + block->capacity > limit_) dropOldest();
    blocks_.push_back(block);
    bytes_ += block->capacity;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    while (!blocks_.empty()) dropOldest();
  }

 private:
  void dropOldest() {
    bytes_ -= blocks_.front()->capacity;
    std::free(blocks_.front());
    blocks_.erase(blocks_.begin());
  }

  std::mutex mutex_;
  boost::container::static_vector<Header*, kMostBlocks> blocks_;
  std::int64_t bytes_ = 0;
  std::int64_t limit_ = std::min<std::int64_t>(1 << 30, usableBytes() / 16);
};

Header* newBlock(std::int64_t bytes) {
  const bool huge = bytes >= kHugePageBytes;
  const std::size_t total = static_cast<std::size_t>(bytes) + sizeof(Header);
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePageBytes : kLineBytes, total) != 0) return nullptr;
  if (huge) madvise(memory, total, MADV_HUGEPAGE);
  return new (memory) Header{bytes};
}

}  // namespace

void* allocate(std::int64_t bytes) {
  Header* block = bytes >= kLargeBytes ? Cache::instance().take(bytes) : nullptr;
  if (block == nullptr) block = newBlock(bytes);
  if (block == nullptr) {
    trim();
    block = newBlock(bytes);
  }
  if (block == nullptr)
    throw Error("out of host memory for " + std::to_string(bytes) + " bytes", TADPOLE_OUT_OF_MEMORY);
  allocatedBytes.fetch_add(block->capacity, std::memory_order_relaxed);
  return block + 1;
}

void release(void* data) noexcept {
  Header* block = static_cast<Header*>(data) - 1;
  allocatedBytes.fetch_sub(block->capacity, std::memory_order_relaxed);
  block->capacity >= kLargeBytes ? Cache::instance().keep(block) : std::free(block);
}

std::int64_t bytesInUse() { return allocatedBytes.load(std::memory_order_relaxed); }

void trim() { Cache::instance().clear(); }

}  // namespace tadpole::cpu
