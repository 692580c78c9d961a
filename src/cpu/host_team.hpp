// Jobs on the OpenMP team of the calling thread, for hosts whose own parallel loops alternate with calls. That team is
// awake and has the data in its caches, and no second team competes with it.
#pragma once

#include "cpu/job.hpp"

namespace tadpole::cpu {

/// Runs a job in one parallel region. Like any of the host's, that waits for every thread of the team.
void runOnHostTeam(Job& job);

}  // namespace tadpole::cpu
