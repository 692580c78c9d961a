// Starting threads in someone else's process.
#pragma once

#include <functional>

namespace tadpole::cpu {

/// Runs `body` on a detached thread, which like all that it starts takes none of the host's signals. False if the
/// system has no room for one.
bool startBackgroundThread(std::function<void()> body);

/// How many of `wanted` more OpenMP threads the system has room for, with some to spare for the host. OpenMP ends the
/// process if it cannot start a thread, so this finds out by starting and ending as many plain ones.
int countStartableThreads(int wanted);

}  // namespace tadpole::cpu
