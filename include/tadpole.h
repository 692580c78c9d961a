/* The C interface of tadpole. docs/calls.md says what a call means, and docs/ops.md defines each op.
 *
 * Every function is safe to call from many threads. One that returns a status gives TADPOLE_OK, or an error code with
 * nothing written and the cause in tadpole_last_error(). The caller owns every pointer that it passes. */
#ifndef TADPOLE_H_
#define TADPOLE_H_

#include <stdint.h>

#define TADPOLE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  TADPOLE_OK = 0,
  TADPOLE_INVALID_ARGUMENT = 1,
  TADPOLE_OUT_OF_MEMORY = 2,
  TADPOLE_DEVICE_ERROR = 3, /* CUDA failed, or the build or the machine has no such device */
  TADPOLE_IO_ERROR = 4,
  TADPOLE_INTERNAL_ERROR = 5
} tadpole_status;

typedef enum {
  TADPOLE_SCALAR = 0,
  TADPOLE_SCALAR_BOOL = 1,
  TADPOLE_SCALAR_INT = 2,
  TADPOLE_PAIRWISE = 3,
  TADPOLE_PAIRWISE_BOOL = 4,
  TADPOLE_PAIRWISE_INT = 5,
  TADPOLE_BROADCAST = 6,
  TADPOLE_BROADCAST_BOOL = 7,
  TADPOLE_BROADCAST_INT = 8,
  TADPOLE_TRANSFORM_SAME = 9,
  TADPOLE_TRANSFORM_FLOAT = 10,
  TADPOLE_TRANSFORM_STRICT = 11,
  TADPOLE_TRANSFORM_BOOL = 12,
  TADPOLE_TRANSFORM_ANY = 13,
  TADPOLE_REDUCE_FLOAT = 14,
  TADPOLE_REDUCE_SAME = 15,
  TADPOLE_REDUCE_BOOL = 16,
  TADPOLE_REDUCE_LONG = 17,
  TADPOLE_INDEX_REDUCE = 18,
  TADPOLE_REDUCE3 = 19,
  TADPOLE_SUMMARY_STATS = 20,
  TADPOLE_RANDOM = 21,
  TADPOLE_IS_MAX = 22,
  TADPOLE_FIELD = 23,
  TADPOLE_SOFTMAX = 24
} tadpole_family;

typedef struct {
  void* data;               /* the element whose coordinates are all 0 */
  const int64_t* shapeInfo; /* libnd4j's descriptor, in host memory */
  int32_t device;           /* 0: host; k + 1: CUDA device k */
} tadpole_array;

typedef struct {
  int32_t family, opNum;
  int32_t numInputs, numOutputs, numDimensions, numParams;
  const tadpole_array* inputs; /* x, y, ... in the order of docs/ops.md */
  const tadpole_array* outputs;
  const int64_t* dimensions; /* the axes that a TAD spans; none means the whole array */
  const double* params;      /* libnd4j's extraParams */
  void* stream;              /* cudaStream_t; null is the default stream */
} tadpole_call;

/* Runs one op. On CUDA it queues the work on the call's stream and does not wait. */
TADPOLE_API int32_t tadpole_exec(const tadpole_call* call);

/* Writes 1 at position indices[t] of each TAD t of z, and 0 elsewhere. An index outside its TAD leaves only zeros.
 * `indices` is INT64, with one element per TAD in c order. */
TADPOLE_API int32_t tadpole_fillDimensionalIsMax(const tadpole_array* indices, const tadpole_array* z,
                                                 const int64_t* dimensions, int32_t numDimensions, void* stream);

/* The message of this thread's last error, valid until its next one. Never null. */
TADPOLE_API const char* tadpole_last_error(void);

/* ---- The op tables ---- */

/* One row of the tables. Its strings live as long as the library. */
typedef struct {
  int32_t family, opNum;
  const char* familyName; /* such as "scalar_bool" */
  const char* name;       /* such as "GreaterThan" */
  const char* types;      /* the compute types it accepts: "all", "numeric", "float" or "int" */
  const char* formula;
  const char* params;   /* what each param means; empty if there are none */
  const char* accuracy; /* the bound on a float result's error */
} tadpole_op_info;

TADPOLE_API int32_t tadpole_find_op(const char* family, const char* name, int32_t* familyNum, int32_t* opNum);
TADPOLE_API int32_t tadpole_op_count(void);
/* Rows count from 0, in the order of family and opNum. */
TADPOLE_API int32_t tadpole_describe_op(int32_t row, tadpole_op_info* info);

/* ---- The machine ---- */

/* Sets the most threads that a CPU call uses, for the whole process. 0 restores the default. */
TADPOLE_API int32_t tadpole_set_threads(int32_t count);
TADPOLE_API int32_t tadpole_get_threads(void);

/* Chooses the CPU kernels, for the whole process: "baseline", "avx2" or "avx512". Fails if this processor lacks them.
 * Null restores the default, which is the environment variable TADPOLE_ISA or else the best that the processor has. */
TADPOLE_API int32_t tadpole_set_isa(const char* name);
/* The kernels in use; null, with an error set, if TADPOLE_ISA names none that this processor has. */
TADPOLE_API const char* tadpole_get_isa(void);

/* 0 in a build without CUDA, and on a machine without a driver or a GPU. */
TADPOLE_API int32_t tadpole_cuda_device_count(void);

/* ---- Memory, on the host (device 0) or on a GPU (device k + 1). On a GPU each call is ordered on `stream`. ---- */

/* Gives at least 64-byte aligned memory, to be returned through tadpole_free. 0 bytes give a null pointer. */
TADPOLE_API int32_t tadpole_allocate(int64_t bytes, int32_t device, void* stream, void** data);
TADPOLE_API int32_t tadpole_free(void* data, int32_t device, void* stream);
/* Copies bytes between any two devices. Host memory may be read or reused as soon as it returns. */
TADPOLE_API int32_t tadpole_copy(void* to, int32_t toDevice, const void* from, int32_t fromDevice, int64_t bytes,
                                 void* stream);
/* Waits for the work queued on a stream. Does nothing for the host. */
TADPOLE_API int32_t tadpole_synchronize(int32_t device, void* stream);

#ifdef __cplusplus
}
#endif

#endif /* TADPOLE_H_ */
