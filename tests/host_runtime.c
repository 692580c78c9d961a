/* A C host with an OpenMP runtime of its own, which it loads before or after tadpole, or uses before it forks a child
 * that loads tadpole:
 *     host_runtime LIBRARY RUNTIME first|last|forked
 * It reaches the runtime through GOMP_parallel, which GNU's and LLVM's both have. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <tadpole/tadpole.h>
#include <unistd.h>

enum { kLength = 4000000, kTeam = 3 };

typedef void (*Parallel)(void (*)(void*), void*, unsigned, unsigned);

static float values[kLength];
static int32_t (*execReduceSame)(int32_t, const tadpole_array*, const tadpole_array*, const tadpole_options*);
static atomic_int rightSums;

static void sum(void* unused) {
  (void)unused;
  const int64_t vector[] = {1, kLength, 1, 8192, 1, 'c'};
  const int64_t scalar[] = {0, 8192, 1, 'c'};
  float total = 0;
  const tadpole_array x = {values, vector, 0};
  const tadpole_array z = {&total, scalar, 0};
  if (execReduceSame(TADPOLE_REDUCE_SAME_Sum, &x, &z, NULL) == TADPOLE_OK && total == 1e6F) ++rightSums;
}

static void idle(void* unused) { (void)unused; }

static int sumInForkedChild(const char* libraryName, const char* runtimeName) {
  void* runtime = dlopen(runtimeName, RTLD_NOW | RTLD_GLOBAL);
  if (runtime == NULL) return puts(dlerror()), 1;
  const Parallel parallel = dlsym(runtime, "GOMP_parallel");
  parallel(idle, NULL, kTeam, 0);
  if (fork() == 0) {
    alarm(60);
    void* library = dlopen(libraryName, RTLD_NOW);
    int32_t (*setThreads)(int32_t) = dlsym(library, "tadpole_set_threads");
    execReduceSame = dlsym(library, "tadpole_execReduceSame");
    setThreads(kTeam);
    for (int round = 0; round < 20; ++round) sum(NULL);
    _exit(rightSums == 20 ? 0 : 1);
  }
  int status = -1;
  wait(&status);
  return status != 0;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  for (int k = 0; k < kLength; ++k) values[k] = 0.25F;
  if (strcmp(argv[3], "forked") == 0) return sumInForkedChild(argv[1], argv[2]);
  void* runtime = strcmp(argv[3], "first") == 0 ? dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL) : NULL;
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  if (library != NULL && runtime == NULL) runtime = dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL);
  if (library == NULL || runtime == NULL) return puts(dlerror()), 1;

  const Parallel parallel = dlsym(runtime, "GOMP_parallel");
  int (*maxThreads)(void) = dlsym(runtime, "omp_get_max_threads");
  execReduceSame = dlsym(library, "tadpole_execReduceSame");

  const int threadsBefore = maxThreads();
  sum(NULL);
  parallel(sum, NULL, kTeam, 0);
  sum(NULL);
  dlclose(library);
  printf("%d right sums; %d threads before, %d after\n", rightSums, threadsBefore, maxThreads());
  return rightSums == kTeam + 2 && maxThreads() == threadsBefore ? 0 : 1;
}
