package tadpole.nd4j;

import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataBuffer;
import tadpole.Loan;

/**
 * Ends each loan of memory to ND4J when its buffer is closed or collected. ND4J tells nobody that
 * it has closed a buffer, so each new loan may first look for those that have been.
 */
final class Loans {
  /** A look at one loan for each so many bytes lent keeps the cost of looking in proportion. */
  private static final long BYTES_PER_LOOK = 1024;

  private static final Cleaner CLEANER = Cleaner.create();
  private static final List<Open> OPEN = new ArrayList<>();
  private static long bytesSinceLook;

  private record Open(WeakReference<DataBuffer> buffer, Cleaner.Cleanable end) {
    boolean endIfOver() {
      DataBuffer held = buffer.get();
      boolean isOver = held == null || held.wasClosed();
      if (isOver) {
        end.clean();
      }
      return isOver;
    }
  }

  private Loans() {}

  static synchronized void add(Loan loan, DataBuffer buffer) {
    // Small loans count as larger ones, so that the list is pruned of them too.
    bytesSinceLook += Math.max(buffer.length() * buffer.getElementSize(), 2 * BYTES_PER_LOOK);
    if (bytesSinceLook >= OPEN.size() * BYTES_PER_LOOK) {
      OPEN.removeIf(Open::endIfOver);
      bytesSinceLook = 0;
    }
    OPEN.add(new Open(new WeakReference<>(buffer), CLEANER.register(buffer, loan::close)));
  }
}
