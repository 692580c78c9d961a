#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>

/// Runs `body` in a new process, where it is the first use of the library. It must be true, and print nothing.
#define EXPECT_IN_FRESH_PROCESS(body)             \
  GTEST_FLAG_SET(death_test_style, "threadsafe"); \
  EXPECT_EXIT(_exit((body) ? 0 : 1), testing::ExitedWithCode(0), "^$")

namespace tadpole::test {

/// Makes this process an ordinary user's, since root is above permissions and limits. False if it cannot.
inline bool giveUpRoot() {
  constexpr uid_t kUnusedUser = 54321;
  return getuid() != 0 || setuid(kUnusedUser) == 0;
}

/// This process's memory, in bytes.
struct Footprint {
  Footprint() {
    std::ifstream("/proc/self/statm") >> addressSpace >> resident;
    addressSpace *= sysconf(_SC_PAGESIZE);
    resident *= sysconf(_SC_PAGESIZE);
  }

  std::int64_t addressSpace = 0;
  std::int64_t resident = 0;
};

}  // namespace tadpole::test
