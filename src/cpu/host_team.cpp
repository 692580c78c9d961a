#include "cpu/host_team.hpp"

#include <omp.h>

#include <new>

#include "cpu/workspace.hpp"
#include "helpers/float_environment.hpp"

namespace tadpole::cpu {
namespace {

void help(Job& job, int thread) try {
  const DefaultFloatEnvironment environment;
  const Workspace hasScratch;
  job.work(thread, [] {});
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the others take the tasks of one without scratch.
}

}  // namespace

void runOnHostTeam(Job& job) {
  const Workspace callerHasScratch;
  // The region has the host's size however small the job is, since libgomp restarts threads whenever the size changes.
#pragma omp parallel
  if (const int thread = omp_get_thread_num(); thread < job.threads()) help(job, thread);
  job.rethrowFailure();
}

}  // namespace tadpole::cpu
