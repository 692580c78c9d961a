/* A C host with an OpenMP runtime of its own, which it loads before or after tadpole:
 *     host_runtime LIBRARY RUNTIME first|last
 * It reaches the runtime through GOMP_parallel, which GNU's and LLVM's both have. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <tadpole/tadpole.h>

enum { kLength = 4000000, kTeam = 3 };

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

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  void* runtime = strcmp(argv[3], "first") == 0 ? dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL) : NULL;
  void* library = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  if (library != NULL && runtime == NULL) runtime = dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL);
  if (library == NULL || runtime == NULL) return puts(dlerror()), 1;

  void (*parallel)(void (*)(void*), void*, unsigned, unsigned) = dlsym(runtime, "GOMP_parallel");
  int (*maxThreads)(void) = dlsym(runtime, "omp_get_max_threads");
  execReduceSame = dlsym(library, "tadpole_execReduceSame");
  for (int k = 0; k < kLength; ++k) values[k] = 0.25F;

  const int threadsBefore = maxThreads();
  sum(NULL);
  parallel(sum, NULL, kTeam, 0);
  sum(NULL);
  dlclose(library);
  printf("%d right sums; %d threads before, %d after\n", rightSums, threadsBefore, maxThreads());
  return rightSums == kTeam + 2 && maxThreads() == threadsBefore ? 0 : 1;
}
