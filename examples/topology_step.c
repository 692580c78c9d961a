/* Projects a design, weighs it and maps it to a stiffness, in one pass. */
#include <stdio.h>
#include <tadpole/tadpole.h>

int main(void) {
  double design[] = {0, 0.5, 1};
  double mass[] = {2, 2, 2};
  double stiffness[3];
  double volume;
  const int64_t vector[] = {1, 3, 1, 16384, 1, 'c'};
  const int64_t scalar[] = {0, 16384, 1, 'c'};
  const tadpole_array x = {design, vector, 0};
  const tadpole_array projected = tadpole_temporary(1, 0);
  const tadpole_array weighed[] = {projected, {mass, vector, 0}};
  const tadpole_array total = {&volume, scalar, 0};
  const tadpole_array z = {stiffness, vector, 0};
  const double sharpness[] = {8, 0.5};
  const double ramp[] = {0, 1000, 3};

  const tadpole_call calls[] = {
      {TADPOLE_FIELD, TADPOLE_FIELD_Heaviside, 1, 1, 0, 2, &x, &projected, NULL, sharpness, NULL},
      {TADPOLE_REDUCE3, TADPOLE_REDUCE3_Dot, 2, 1, 0, 0, weighed, &total, NULL, NULL, NULL},
      {TADPOLE_FIELD, TADPOLE_FIELD_RampConvexDown, 1, 1, 0, 3, &projected, &z, NULL, ramp, NULL}};
  if (tadpole_exec_chain(calls, 3)) return puts(tadpole_last_error());
  printf("%g %g\n", volume, stiffness[1]); /* 3 200 */
}
