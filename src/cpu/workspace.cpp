#include "cpu/workspace.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <new>
#include <stdexcept>

namespace tadpole::cpu {
namespace {

/// Holds the panels or the periods of seven inputs. Only the pages that get used are ever mapped.
constexpr std::size_t kArenaBytes = std::size_t{4} << 20;

}  // namespace

Workspace::Arena* Workspace::arenaOfThisThread() {
  static thread_local Arena arena;
  if (arena.end != nullptr) [[likely]]
    return &arena;

  // A thread_local destructor would run before the host's own, which may still call us. A key's runs after them all.
  static const pthread_key_t kOwner = [] {
    pthread_key_t key{};
    const auto release = [](void* memory) {
      munmap(memory, kArenaBytes);
      arena = {};
    };
    if (pthread_key_create(&key, release) != 0) throw std::bad_alloc();
    return key;
  }();
  // calloc would touch every page once malloc has raised its threshold for mmap, and keep them after the thread ends.
  auto* memory =
      static_cast<std::byte*>(mmap(nullptr, kArenaBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (memory == MAP_FAILED) throw std::bad_alloc();
  pthread_setspecific(kOwner, memory);
  arena = {memory, memory + kArenaBytes};
  return &arena;
}

void Workspace::failExhausted() { throw std::logic_error("a loop asked for more scratch than a thread has"); }

}  // namespace tadpole::cpu
