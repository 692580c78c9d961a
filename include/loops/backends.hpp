// What src/cpu and src/cuda offer to src/core. Failures are thrown as Error.
#pragma once

#include <cstdint>

#include "fused.hpp"
#include "plan.hpp"

namespace tadpole::cpu {

void run(const loops::MapPlan& plan);
void run(const loops::ReducePlan& plan);
/// Only for a plan that canRun.
void run(const loops::FusedPlan& plan);
bool canRun(const loops::FusedPlan& plan);
/// See ops::random::accumulateWeights.
void accumulateInPlace(double* values, std::int64_t count);

/// 0 restores the default.
void setThreads(int count);
int threads();
/// Whether the calling thread's calls run on its own OpenMP team, and not with tadpole's workers.
void useHostTeam(bool uses);
/// Null restores the default.
void setIsa(const char* name);
const char* isa();

void* allocate(std::int64_t bytes);
void release(void* data) noexcept;
std::int64_t bytesInUse();
/// Gives the memory that is kept for reuse back to the system.
void trim();

}  // namespace tadpole::cpu

namespace tadpole::cuda {

/// Where work is queued. Every function here leaves the calling thread's current device as it was.
struct Queue {
  int ordinal;
  void* stream;
};

void run(const loops::MapPlan& plan, Queue queue);
void run(const loops::ReducePlan& plan, Queue queue);
void run(const loops::FusedPlan& plan, Queue queue);
bool canRun(const loops::FusedPlan& plan);
void accumulateInPlace(double* values, std::int64_t count, Queue queue);

int deviceCount();
/// Whether kernels on a device can reach this address. Throws if there is no such device.
bool canReach(const void* address, Queue queue);

void* allocate(std::int64_t bytes, Queue queue);
void release(void* data, Queue queue);
void trim();
/// Either side may be host memory.
void copy(void* to, const void* from, std::int64_t bytes, Queue queue);
/// From another GPU, to that of the queue.
void copyFromPeer(void* to, const void* from, int fromOrdinal, std::int64_t bytes, Queue queue);
void* sharedStream(int ordinal, int index);
void synchronize(Queue queue);

}  // namespace tadpole::cuda
