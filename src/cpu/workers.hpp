// The process's one team of worker threads, which help whichever caller holds it.
#pragma once

#include "cpu/job.hpp"

namespace tadpole::cpu {

/// Runs a job on the calling thread, with the help of the workers if they are free. `maxThreads` is the most threads
/// that any call of this caller may use: the team is started at that size, so that later calls start none.
void runWithWorkers(Job& job, int maxThreads);

/// Ends the team if it has more workers than calls of `maxThreads` threads need, unless a call is using it.
void endWorkersBeyond(int maxThreads);

/// Ends the team unless it has had a job very lately, so that libgomp lets the host's threads spin again.
void endUnusedWorkers();

}  // namespace tadpole::cpu
