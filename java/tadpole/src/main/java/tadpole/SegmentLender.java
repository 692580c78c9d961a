package tadpole;

import java.lang.foreign.MemorySegment;

/** Lends the memory of a segment, or of a direct buffer, under the rules of its arena. */
record SegmentLender(MemorySegment segment) implements Lender {
  @Override
  public void requireAlive() {
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("the arena behind this array is confined to another thread");
    }
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException("the arena behind this array is closed");
    }
  }
}
