/* The field ops by name, for simulation codes that hold dense arrays as plain pointers. docs/ops.md has the formulas.
 * Each function is one tadpole_exec, and returns its status. */
#ifndef TADPOLE_FIELD_H_
#define TADPOLE_FIELD_H_

#include "tadpole.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What all arrays of a call have in common. */
typedef struct {
  int64_t n;        /* elements in each */
  int32_t dataType; /* a tadpole_data_type */
  int32_t device;   /* 0: host; k + 1: CUDA device k */
  void* stream;
} tadpole_field_space;

/* Design mappings. A backward form is g times the derivative of its forward form at x. */
TADPOLE_API int32_t tadpole_rampConvexDown(double fMin, double fMax, double q, void* out, const void* x,
                                           const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_rampConvexDownBackward(double fMin, double fMax, double q, void* out, const void* g,
                                                   const void* x, const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_rampConvexUp(double fMin, double fMax, double q, void* out, const void* x,
                                         const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_rampConvexUpBackward(double fMin, double fMax, double q, void* out, const void* g,
                                                 const void* x, const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_simp(double fMin, double fMax, double exponent, void* out, const void* x,
                                 const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_simpBackward(double fMin, double fMax, double exponent, void* out, const void* g,
                                         const void* x, const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_heaviside(double beta, double eta, void* out, const void* x,
                                      const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_heavisideBackward(double beta, double eta, void* out, const void* g, const void* x,
                                              const tadpole_field_space* space);

/* Vector fields, as one array per component. gdim is 2 or 3; for 2, the third arrays are unused and may be null. */
/* a = -a */
TADPOLE_API int32_t tadpole_opchsign(void* a1, void* a2, void* a3, int32_t gdim, const tadpole_field_space* space);
/* a = a * c */
TADPOLE_API int32_t tadpole_opcolv(void* a1, void* a2, void* a3, const void* c, int32_t gdim,
                                   const tadpole_field_space* space);
/* a = b * c * d */
TADPOLE_API int32_t tadpole_opcolv3c(void* a1, void* a2, void* a3, const void* b1, const void* b2, const void* b3,
                                     const void* c, double d, int32_t gdim, const tadpole_field_space* space);
/* a = a + b * c */
TADPOLE_API int32_t tadpole_opadd2cm(void* a1, void* a2, void* a3, const void* b1, const void* b2, const void* b3,
                                     double c, int32_t gdim, const tadpole_field_space* space);
/* a = a + b * c */
TADPOLE_API int32_t tadpole_opadd2col(void* a1, void* a2, void* a3, const void* b1, const void* b2, const void* b3,
                                      const void* c, int32_t gdim, const tadpole_field_space* space);

/* z = x op y, where z may be x or y. Integers work too. */
TADPOLE_API int32_t tadpole_plus(void* z, const void* x, const void* y, const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_subtract(void* z, const void* x, const void* y, const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_multiply(void* z, const void* x, const void* y, const tadpole_field_space* space);
TADPOLE_API int32_t tadpole_divide(void* z, const void* x, const void* y, const tadpole_field_space* space);
/* z = alpha * x + y */
TADPOLE_API int32_t tadpole_saxpy(void* z, const void* x, const void* y, double alpha,
                                  const tadpole_field_space* space);

#ifdef __cplusplus
}
#endif

#endif /* TADPOLE_FIELD_H_ */
