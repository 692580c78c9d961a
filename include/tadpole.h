/* The C interface of tadpole. docs/calls.md says what a call means, and docs/ops.md defines each op.
 *
 * Every function is safe to call from many threads. One that returns a status gives TADPOLE_OK, or an error code with
 * nothing written and the cause in tadpole_last_error(). The caller owns every pointer that it passes. */
#ifndef TADPOLE_H_
#define TADPOLE_H_

#include <stdint.h>

#include "op_numbers.h"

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

/* libnd4j's codes. */
typedef enum {
  TADPOLE_BOOL = 1,
  TADPOLE_HALF = 3,
  TADPOLE_FLOAT32 = 5,
  TADPOLE_DOUBLE = 6,
  TADPOLE_INT8 = 7,
  TADPOLE_INT16 = 8,
  TADPOLE_INT32 = 9,
  TADPOLE_INT64 = 10,
  TADPOLE_UINT8 = 11,
  TADPOLE_UINT16 = 12,
  TADPOLE_UINT32 = 13,
  TADPOLE_UINT64 = 14,
  TADPOLE_BFLOAT16 = 17
} tadpole_data_type;

/* The words of the longest shapeInfo, that of rank 32. */
#define TADPOLE_MAX_SHAPE_INFO 68

typedef struct {
  void* data;               /* the element whose coordinates are all 0 */
  const int64_t* shapeInfo; /* libnd4j's descriptor, in host memory */
  int32_t device;           /* 0: host; k + 1: CUDA device k; in a chain, also TADPOLE_TEMPORARY */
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

/* ---- libnd4j's names for tadpole_exec ---- */

/* The optional parts of a call. A null pointer to it stands for all zeros. */
typedef struct {
  const int64_t* dimensions;
  const double* params;
  int32_t numDimensions, numParams;
  void* stream;
} tadpole_options;

/* clang-format off */
/* Each is int32_t tadpole_NAME(opNum, x, y, z, options), such as tadpole_execScalar. */
#define TADPOLE_BINARY_ENTRY_POINTS(X) \
  X(execScalar, TADPOLE_SCALAR) \
  X(execScalarBool, TADPOLE_SCALAR_BOOL) \
  X(execScalarInt, TADPOLE_SCALAR_INT) \
  X(execPairwiseTransform, TADPOLE_PAIRWISE) \
  X(execPairwiseTransformBool, TADPOLE_PAIRWISE_BOOL) \
  X(execPairwiseTransformInt, TADPOLE_PAIRWISE_INT) \
  X(execBroadcast, TADPOLE_BROADCAST) \
  X(execBroadcastBool, TADPOLE_BROADCAST_BOOL) \
  X(execBroadcastInt, TADPOLE_BROADCAST_INT) \
  X(execReduce3, TADPOLE_REDUCE3)

/* Each is int32_t tadpole_NAME(opNum, x, z, options), such as tadpole_execIsMax. */
#define TADPOLE_UNARY_ENTRY_POINTS(X) \
  X(execTransformSame, TADPOLE_TRANSFORM_SAME) \
  X(execTransformFloat, TADPOLE_TRANSFORM_FLOAT) \
  X(execTransformStrict, TADPOLE_TRANSFORM_STRICT) \
  X(execTransformBool, TADPOLE_TRANSFORM_BOOL) \
  X(execTransformAny, TADPOLE_TRANSFORM_ANY) \
  X(execReduceFloat, TADPOLE_REDUCE_FLOAT) \
  X(execReduceSame, TADPOLE_REDUCE_SAME) \
  X(execReduceBool, TADPOLE_REDUCE_BOOL) \
  X(execReduceLong, TADPOLE_REDUCE_LONG) \
  X(execIndexReduce, TADPOLE_INDEX_REDUCE) \
  X(execSummaryStats, TADPOLE_SUMMARY_STATS) \
  X(execIsMax, TADPOLE_IS_MAX) \
  X(execSoftmax, TADPOLE_SOFTMAX)
/* clang-format on */

#define TADPOLE_DECLARE(NAME, FAMILY)                                                               \
  TADPOLE_API int32_t tadpole_##NAME(int32_t opNum, const tadpole_array* x, const tadpole_array* y, \
                                     const tadpole_array* z, const tadpole_options* options);
TADPOLE_BINARY_ENTRY_POINTS(TADPOLE_DECLARE)
#undef TADPOLE_DECLARE

#define TADPOLE_DECLARE(NAME, FAMILY)                                                               \
  TADPOLE_API int32_t tadpole_##NAME(int32_t opNum, const tadpole_array* x, const tadpole_array* z, \
                                     const tadpole_options* options);
TADPOLE_UNARY_ENTRY_POINTS(TADPOLE_DECLARE)
#undef TADPOLE_DECLARE

/* `generator` is {seed, position}, and the call advances the position. x and y are null where the op takes none. */
TADPOLE_API int32_t tadpole_execRandom(int32_t opNum, uint64_t generator[2], const tadpole_array* x,
                                       const tadpole_array* y, const tadpole_array* z, const tadpole_options* options);

/* Writes 1 at position indices[t] of each TAD t of z, and 0 elsewhere. An index outside its TAD leaves only zeros.
 * `indices` is INT64, with one element per TAD in c order. */
TADPOLE_API int32_t tadpole_fillDimensionalIsMax(const tadpole_array* indices, const tadpole_array* z,
                                                 const tadpole_options* options);

/* ---- Chains: lists of calls that share passes over memory. docs/chains.md has the rules. ---- */

/* The device of a temporary. It has extents and a type but no memory: its `data` is only the name by which later calls
 * of the chain read it, and its strides are not read. */
#define TADPOLE_TEMPORARY (-1)

/* A temporary whose extents follow from the call that writes it, and with a dataType of 0 its type too. */
TADPOLE_API tadpole_array tadpole_temporary(intptr_t name, int32_t dataType);

/* Gives the result of running the calls in order. If one of them is at fault, none is run. */
TADPOLE_API int32_t tadpole_exec_chain(const tadpole_call* calls, int32_t count);

/* A chain that has been checked, and that any number of threads may run at once. */
typedef struct tadpole_chain tadpole_chain;

/* What one run of a chain works on. A null pointer to it stands for all zeros. */
typedef struct {
  const tadpole_array* arguments;
  const double* params; /* those of all calls, one after another; with none, each call keeps its own */
  int32_t numArguments, numParams;
  void* stream; /* takes the place of the calls' own */
} tadpole_bindings;

/* Stands, in the calls given to tadpole_chain_create, for arguments[index] of each run. */
TADPOLE_API tadpole_array tadpole_argument(int32_t index);

/* Copies the calls and their descriptors. The memory of any array that is neither an argument nor a temporary must
 * outlive the chain. */
TADPOLE_API int32_t tadpole_chain_create(const tadpole_call* calls, int32_t count, tadpole_chain** chain);
TADPOLE_API int32_t tadpole_chain_run(const tadpole_chain* chain, const tadpole_bindings* bindings);
/* Tells how such a run would be split, and runs nothing. `passOfCall`, unless null, gets an entry for each call: the
 * pass that finishes it, counted from 0, or -1 if it has nothing to do. */
TADPOLE_API int32_t tadpole_chain_passes(const tadpole_chain* chain, const tadpole_bindings* bindings, int32_t* passes,
                                         int32_t* passOfCall);
/* Accepts null. */
TADPOLE_API void tadpole_chain_free(tadpole_chain* chain);

/* The message of this thread's last error, valid until its next one. Never null. */
TADPOLE_API const char* tadpole_last_error(void);

/* ---- Descriptors and files ---- */

/* Writes the 2 * rank + 4 words of a shapeInfo. Strides count elements; null means dense, in c order. */
TADPOLE_API int32_t tadpole_make_shape_info(int32_t dataType, int32_t rank, const int64_t* extents,
                                            const int64_t* strides, int64_t* shapeInfo);

/* Reads a NumPy .npy file into new host memory, which the caller returns through tadpole_free. */
TADPOLE_API int32_t tadpole_load_npy(const char* path, void** data, int64_t shapeInfo[TADPOLE_MAX_SHAPE_INFO]);
/* Writes an array of any layout and device. If it fails, a file already at `path` stays whole. */
TADPOLE_API int32_t tadpole_save_npy(const char* path, const tadpole_array* array, void* stream);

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
/* 1 if there is such an op and it computes in this type, and otherwise 0. */
TADPOLE_API int32_t tadpole_op_accepts(int32_t family, int32_t opNum, int32_t dataType);
TADPOLE_API int32_t tadpole_op_count(void);
/* Rows count from 0, in the order of family and opNum. */
TADPOLE_API int32_t tadpole_describe_op(int32_t row, tadpole_op_info* info);

/* ---- The machine ---- */

/* Sets the most threads that a CPU call uses, for the whole process. 0 restores the default. */
TADPOLE_API int32_t tadpole_set_threads(int32_t count);
TADPOLE_API int32_t tadpole_get_threads(void);

/* With 1, the calling thread's CPU calls run on its own OpenMP team, which is quicker between that thread's parallel
 * loops. Like those loops, a call then waits for a thread that has no core. 0 restores tadpole's workers. */
TADPOLE_API int32_t tadpole_use_host_team(int32_t uses);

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
/* The host memory that has been allocated and not yet freed, in bytes. */
TADPOLE_API int64_t tadpole_host_bytes_in_use(void);
/* Freed memory is kept for reuse, up to a bound (docs/memory.md). This gives it back to the system. */
TADPOLE_API int32_t tadpole_trim_memory(void);
/* Copies bytes between any two devices. Host memory may be read or reused as soon as it returns. Between two GPUs,
 * `stream` is one of toDevice. */
TADPOLE_API int32_t tadpole_copy(void* to, int32_t toDevice, const void* from, int32_t fromDevice, int64_t bytes,
                                 void* stream);
/* One of 32 streams per GPU that live as long as the process, for callers without CUDA's own headers. */
TADPOLE_API int32_t tadpole_shared_stream(int32_t device, int32_t index, void** stream);
/* Waits for the work queued on a stream. Does nothing for the host. */
TADPOLE_API int32_t tadpole_synchronize(int32_t device, void* stream);

#ifdef __cplusplus
}
#endif

#endif /* TADPOLE_H_ */
