/** Fast n-d arrays on the CPU and on CUDA. Start at {@link tadpole.NDArray}. */
module tadpole {
  requires jdk.management;

  exports tadpole;
}
