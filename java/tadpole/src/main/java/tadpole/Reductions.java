package tadpole;

import static java.util.Objects.requireNonNull;

/**
 * An {@link NDArray}'s reductions along dimensions; with none, over the whole array. A new result
 * lacks those axes, and a given one may keep them as 1. Indices, counts and integer sums are INT64,
 * and the statistics of integers DOUBLE.
 */
public sealed interface Reductions permits NDArray {
  /** {@return the sums, as a new array} */
  default NDArray sum(long... dimensions) {
    return Calls.fresh(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Sum, self(), null, dimensions, null);
  }

  /** {@return z, set to the sums} */
  default NDArray sum(NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Sum, self(), null, z, dimensions, null);
  }

  /** {@return the products, as a new array} */
  default NDArray prod(long... dimensions) {
    return Calls.fresh(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Prod, self(), null, dimensions, null);
  }

  /** {@return z, set to the products} */
  default NDArray prod(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.ReduceSame.FAMILY, Ops.ReduceSame.Prod, self(), null, z, dimensions, null);
  }

  /** {@return the maxima, as a new array} */
  default NDArray max(long... dimensions) {
    return Calls.fresh(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Max, self(), null, dimensions, null);
  }

  /** {@return z, set to the maxima} */
  default NDArray max(NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Max, self(), null, z, dimensions, null);
  }

  /** {@return the minima, as a new array} */
  default NDArray min(long... dimensions) {
    return Calls.fresh(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Min, self(), null, dimensions, null);
  }

  /** {@return z, set to the minima} */
  default NDArray min(NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Min, self(), null, z, dimensions, null);
  }

  /** {@return the means, as a new array} */
  default NDArray mean(long... dimensions) {
    return Calls.fresh(
        Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Mean, self(), null, dimensions, null);
  }

  /** {@return z, set to the means} */
  default NDArray mean(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Mean, self(), null, z, dimensions, null);
  }

  /** {@return the sums of magnitudes, as a new array} */
  default NDArray norm1(long... dimensions) {
    return Calls.fresh(
        Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Norm1, self(), null, dimensions, null);
  }

  /** {@return z, set to the sums of magnitudes} */
  default NDArray norm1(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Norm1, self(), null, z, dimensions, null);
  }

  /** {@return the Euclidean norms, as a new array} */
  default NDArray norm2(long... dimensions) {
    return Calls.fresh(
        Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Norm2, self(), null, dimensions, null);
  }

  /** {@return z, set to the Euclidean norms} */
  default NDArray norm2(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Norm2, self(), null, z, dimensions, null);
  }

  /** {@return the variances, over n - 1, as a new array} */
  default NDArray var(long... dimensions) {
    return Calls.fresh(
        Ops.SummaryStats.FAMILY,
        Ops.SummaryStats.SummaryStatsVariance,
        self(),
        null,
        dimensions,
        null);
  }

  /** {@return z, set to the variances, over n - 1} */
  default NDArray var(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.SummaryStats.FAMILY,
        Ops.SummaryStats.SummaryStatsVariance,
        self(),
        null,
        z,
        dimensions,
        null);
  }

  /** {@return the standard deviations, over n - 1, as a new array} */
  default NDArray std(long... dimensions) {
    return Calls.fresh(
        Ops.SummaryStats.FAMILY,
        Ops.SummaryStats.SummaryStatsStandardDeviation,
        self(),
        null,
        dimensions,
        null);
  }

  /** {@return z, set to the standard deviations, over n - 1} */
  default NDArray std(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.SummaryStats.FAMILY,
        Ops.SummaryStats.SummaryStatsStandardDeviation,
        self(),
        null,
        z,
        dimensions,
        null);
  }

  /** {@return the index of each first maximum, as a new array} */
  default NDArray argMax(long... dimensions) {
    return Calls.fresh(
        Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexMax, self(), null, dimensions, null);
  }

  /** {@return z, set to the index of each first maximum} */
  default NDArray argMax(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexMax, self(), null, z, dimensions, null);
  }

  /** {@return the index of each first minimum, as a new array} */
  default NDArray argMin(long... dimensions) {
    return Calls.fresh(
        Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexMin, self(), null, dimensions, null);
  }

  /** {@return z, set to the index of each first minimum} */
  default NDArray argMin(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexMin, self(), null, z, dimensions, null);
  }

  /** {@return whether any element is not 0, as a new array} */
  default NDArray any(long... dimensions) {
    return Calls.fresh(Ops.ReduceBool.FAMILY, Ops.ReduceBool.Any, self(), null, dimensions, null);
  }

  /** {@return z, set to whether any element is not 0} */
  default NDArray any(NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceBool.FAMILY, Ops.ReduceBool.Any, self(), null, z, dimensions, null);
  }

  /** {@return whether no element is 0, as a new array} */
  default NDArray all(long... dimensions) {
    return Calls.fresh(Ops.ReduceBool.FAMILY, Ops.ReduceBool.All, self(), null, dimensions, null);
  }

  /** {@return z, set to whether no element is 0} */
  default NDArray all(NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceBool.FAMILY, Ops.ReduceBool.All, self(), null, z, dimensions, null);
  }

  /** {@return how many elements are not 0, as a new array} */
  default NDArray countNonZero(long... dimensions) {
    return Calls.fresh(
        Ops.ReduceLong.FAMILY, Ops.ReduceLong.CountNonZero, self(), null, dimensions, null);
  }

  /** {@return z, set to how many elements are not 0} */
  default NDArray countNonZero(NDArray z, long... dimensions) {
    return Calls.into(
        Ops.ReduceLong.FAMILY, Ops.ReduceLong.CountNonZero, self(), null, z, dimensions, null);
  }

  /** {@return true at each first maximum, in this shape, as a new array} */
  default NDArray isMax(long... dimensions) {
    return Calls.fresh(Ops.IsMax.FAMILY, Ops.IsMax.IndexMax, self(), null, dimensions, null);
  }

  /** {@return z, set to true at each first maximum, in this shape} */
  default NDArray isMax(NDArray z, long... dimensions) {
    return Calls.into(Ops.IsMax.FAMILY, Ops.IsMax.IndexMax, self(), null, z, dimensions, null);
  }

  /** {@return the softmax, in this shape, as a new array} */
  default NDArray softmax(long... dimensions) {
    return Calls.fresh(Ops.Softmax.FAMILY, Ops.Softmax.SoftMax, self(), null, dimensions, null);
  }

  /** {@return z, set to the softmax, in this shape} */
  default NDArray softmax(NDArray z, long... dimensions) {
    return Calls.into(Ops.Softmax.FAMILY, Ops.Softmax.SoftMax, self(), null, z, dimensions, null);
  }

  /** {@return the dot products with y, which has this shape or that of the dimensions} */
  default NDArray dot(NDArray y, long... dimensions) {
    return Calls.fresh(
        Ops.Reduce3.FAMILY, Ops.Reduce3.Dot, self(), requireNonNull(y), dimensions, null);
  }

  /** {@return the Euclidean distances with y, which has this shape or that of the dimensions} */
  default NDArray distance(NDArray y, long... dimensions) {
    return Calls.fresh(
        Ops.Reduce3.FAMILY,
        Ops.Reduce3.EuclideanDistance,
        self(),
        requireNonNull(y),
        dimensions,
        null);
  }

  /** {@return the cosines with y, which has this shape or that of the dimensions} */
  default NDArray cosineSimilarity(NDArray y, long... dimensions) {
    return Calls.fresh(
        Ops.Reduce3.FAMILY,
        Ops.Reduce3.CosineSimilarity,
        self(),
        requireNonNull(y),
        dimensions,
        null);
  }

  private NDArray self() {
    return (NDArray) this;
  }
}
