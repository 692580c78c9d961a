#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace tadpole {

/// While it lives, this thread rounds to nearest, keeps subnormals and traps on nothing. Afterwards the settings and
/// the exception flags are as they were.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

#ifdef __x86_64__
  // fegetenv and fesetenv take longer than a whole small call, since they also save the x87 unit, which we never use.
  DefaultFloatEnvironment() : found_(_mm_getcsr()) {
    if ((found_ & ~kFlags) != kDefault) _mm_setcsr(kDefault);
  }
  ~DefaultFloatEnvironment() { _mm_setcsr(found_); }

 private:
  static constexpr unsigned kFlags = 0x3f;
  static constexpr unsigned kDefault = 0x1f80;
  unsigned found_;
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&found_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&found_); }

 private:
  std::fenv_t found_{};
#endif
};

}  // namespace tadpole
