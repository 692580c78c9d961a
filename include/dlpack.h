/* Exchanges arrays with NumPy, PyTorch and others through DLPack, without a copy. It needs no DLPack header, and goes
 * with any version of one. docs/dlpack.md says which tensors are taken. */
#ifndef TADPOLE_DLPACK_H_
#define TADPOLE_DLPACK_H_

#include "tadpole.h"

#ifdef __cplusplus
extern "C" {
#endif

struct DLManagedTensorVersioned; /* DLPack 1, in a Python capsule named "dltensor_versioned" */
struct DLManagedTensor;          /* the older form, in a capsule named "dltensor" */

/* What the side that receives an array may do with its elements. */
typedef enum { TADPOLE_READ_WRITE = 0, TADPOLE_READ_ONLY = 1 } tadpole_access;

/* Makes `array` describe the tensor's memory, through `shapeInfo`. The tensor stays the caller's, and must outlive the
 * use of the array. A read-only tensor is refused unless `access` is TADPOLE_READ_ONLY. */
TADPOLE_API int32_t tadpole_from_dlpack(const struct DLManagedTensorVersioned* tensor, int32_t access,
                                        tadpole_array* array, int64_t shapeInfo[TADPOLE_MAX_SHAPE_INFO]);

/* Makes a tensor over the array's memory, with its own copy of the extents and strides. Deleting the tensor calls
 * release(owner), unless `release` is null. A failure does not call it. */
TADPOLE_API int32_t tadpole_to_dlpack(const tadpole_array* array, int32_t access, void (*release)(void*), void* owner,
                                      struct DLManagedTensorVersioned** tensor);

/* Calls the deleter of a tensor, whoever made it. Does nothing for null. */
TADPOLE_API void tadpole_delete_dlpack(struct DLManagedTensorVersioned* tensor);

/* The same for the older form, which cannot be marked read-only. */
TADPOLE_API int32_t tadpole_from_dlpack_unversioned(const struct DLManagedTensor* tensor, tadpole_array* array,
                                                    int64_t shapeInfo[TADPOLE_MAX_SHAPE_INFO]);
TADPOLE_API int32_t tadpole_to_dlpack_unversioned(const tadpole_array* array, void (*release)(void*), void* owner,
                                                  struct DLManagedTensor** tensor);
TADPOLE_API void tadpole_delete_dlpack_unversioned(struct DLManagedTensor* tensor);

#ifdef __cplusplus
}
#endif

#endif /* TADPOLE_DLPACK_H_ */
