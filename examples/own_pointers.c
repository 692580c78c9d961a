#include <stdio.h>
#include <tadpole/field.h>

int main(void) {
  double density[] = {0, 0.5, 1};
  double stiffness[3];
  const tadpole_field_space space = {.n = 3, .dataType = TADPOLE_DOUBLE};
  if (tadpole_rampConvexDown(0, 1000, 3, stiffness, density, &space)) return puts(tadpole_last_error());

  double total;
  const int64_t vector[] = {1, 3, 1, 16384, 1, 'c'};
  const int64_t scalar[] = {0, 16384, 1, 'c'};
  const tadpole_array x = {stiffness, vector, 0};
  const tadpole_array z = {&total, scalar, 0};
  if (tadpole_execReduceSame(TADPOLE_REDUCE_SAME_Sum, &x, &z, NULL)) return puts(tadpole_last_error());
  printf("%g\n", total); /* 1200 */
}
