#include <stdio.h>
#include <tadpole/tadpole.h>

int main(void) {
  float values[] = {1, 2, 8, 8, 0, 8};
  float half = 0.5F;
  uint8_t marks[6];
  const int64_t extents[] = {2, 3};
  int64_t shapes[3][TADPOLE_MAX_SHAPE_INFO];
  const tadpole_array x = {values, shapes[0], 0};
  const tadpole_array y = {&half, shapes[1], 0};
  const tadpole_array z = {marks, shapes[2], 0};
  const tadpole_options rows = {.dimensions = (const int64_t[]){1}, .numDimensions = 1};

  if (tadpole_make_shape_info(TADPOLE_FLOAT32, 2, extents, NULL, shapes[0]) ||
      tadpole_make_shape_info(TADPOLE_FLOAT32, 0, NULL, NULL, shapes[1]) ||
      tadpole_make_shape_info(TADPOLE_BOOL, 2, extents, NULL, shapes[2]) ||
      tadpole_execScalar(TADPOLE_SCALAR_Multiply, &x, &y, &x, NULL) ||
      tadpole_execIsMax(TADPOLE_IS_MAX_IndexMax, &x, &z, &rows)) {
    puts(tadpole_last_error());
    return 1;
  }
  for (int k = 0; k < 6; ++k) printf("%g%s ", values[k], marks[k] ? "*" : ""); /* 0.5 1 4* 4* 0 4 */
}
