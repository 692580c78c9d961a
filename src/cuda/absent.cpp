// Stands in for the CUDA backend in a build without it.
#include "loops/backends.hpp"
#include "tadpole.h"

namespace tadpole::cuda {
namespace {

[[noreturn]] void refuse() { throw Error("this build of tadpole has no CUDA backend", TADPOLE_DEVICE_ERROR); }

}  // namespace

int deviceCount() { return 0; }
void trim() {}

bool canReach(const void* /*address*/, Queue /*queue*/) { refuse(); }
void run(const loops::MapPlan& /*plan*/, Queue /*queue*/) { refuse(); }
void run(const loops::ReducePlan& /*plan*/, Queue /*queue*/) { refuse(); }
void run(const loops::FusedPlan& /*plan*/, Queue /*queue*/) { refuse(); }
bool canRun(const loops::FusedPlan& /*plan*/) { refuse(); }
void accumulateInPlace(double* /*values*/, std::int64_t /*count*/, Queue /*queue*/) { refuse(); }
void* allocate(std::int64_t /*bytes*/, Queue /*queue*/) { refuse(); }
void release(void* /*data*/, Queue /*queue*/) { refuse(); }
void copy(void* /*to*/, const void* /*from*/, std::int64_t /*bytes*/, Queue /*queue*/) { refuse(); }
void copyFromPeer(void* /*to*/, const void* /*from*/, int /*fromOrdinal*/, std::int64_t /*bytes*/, Queue /*queue*/) {
  refuse();
}
void* sharedStream(int /*ordinal*/, int /*index*/) { refuse(); }
void synchronize(Queue /*queue*/) { refuse(); }

}  // namespace tadpole::cuda
