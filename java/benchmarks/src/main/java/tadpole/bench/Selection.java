package tadpole.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The command line: a regular expression for the workloads' names, and log2 of each size. */
record Selection(String names, long[] sizes) {
  static Selection of(String[] args, int... defaultLog2) {
    IntStream log2 =
        args.length > 1
            ? Arrays.stream(args).skip(1).mapToInt(Integer::parseInt)
            : IntStream.of(defaultLog2);
    return new Selection(
        args.length > 0 ? args[0] : ".*", log2.mapToLong(power -> 1L << power).toArray());
  }

  /** Those that ND4J has. */
  List<Workload> workloads(long size) {
    return Workload.all(size).stream()
        .filter(workload -> workload.id().matches(names) && !workload.family().equals("field"))
        .toList();
  }
}
