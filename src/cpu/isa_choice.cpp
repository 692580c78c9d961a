// Chooses among the builds of src/cpu/isa.
#include <atomic>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "cpu/kernels.hpp"
#include "loops/backends.hpp"

namespace tadpole::cpu {

namespace baseline {
extern const Isa kIsa;
}
#ifdef __x86_64__
namespace avx2 {
extern const Isa kIsa;
}
namespace avx512 {
extern const Isa kIsa;
}
#endif

namespace {

std::atomic<const Isa*> chosen{nullptr};

/// The best comes last. Each test names what src/CMakeLists.txt lets that build use.
std::vector<const Isa*> supportedIsas() {
  std::vector<const Isa*> supported{&baseline::kIsa};
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("f16c")))
    return supported;
  supported.push_back(&avx2::kIsa);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    supported.push_back(&avx512::kIsa);
  }
#endif
  return supported;
}

const Isa* find(const char* name) {
  const auto supported = supportedIsas();
  if (name == nullptr || *name == '\0') return supported.back();
  std::string names;
  for (const Isa* candidate : supported) {
    if (std::string_view(candidate->name) == name) return candidate;
    names += std::string(" ") + candidate->name;
  }
  throw Error(std::string("the ISA '") + name + "' is none of those that this processor has:" + names);
}

}  // namespace

const Isa& activeIsa() {
  const Isa* active = chosen.load(std::memory_order_relaxed);
  if (active != nullptr) [[likely]]
    return *active;
  const Isa* byDefault = find(std::getenv("TADPOLE_ISA"));
  return chosen.compare_exchange_strong(active, byDefault) ? *byDefault : *active;
}

void setIsa(const char* name) { chosen = name == nullptr ? nullptr : find(name); }

const char* isa() { return activeIsa().name; }

}  // namespace tadpole::cpu
