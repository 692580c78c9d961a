#pragma once

namespace tadpole::cuda {

/// A kernel may start while the one before it in the stream still runs. It must call this before it touches memory.
/// From then on the next kernel may start too.
__device__ __forceinline__ void awaitEarlierKernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

}  // namespace tadpole::cuda
