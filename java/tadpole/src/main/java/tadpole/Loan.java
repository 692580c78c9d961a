package tadpole;

/**
 * Keeps the memory of a host array alive for another library, even after the array and its {@link
 * Scope} are closed. It ends when it is closed or unreachable. Memory that the array only borrows
 * lives for as long as its {@link #lender} says.
 */
public final class Loan implements AutoCloseable {
  private final NDArray share;

  /** Starts a loan of an array's elements. */
  public Loan(NDArray array) {
    if (!array.device().equals(Device.HOST)) {
      throw new IllegalArgumentException(
          "the array is on " + array.device() + "; move it with to(Device.HOST)");
    }
    share = array.query(handle -> array.sharing(ForeignNative.share(handle), null));
  }

  /** {@return the address of the element whose coordinates are all 0} */
  public long address() {
    return share.query(Native::address);
  }

  /** {@return the owner of the memory, or null if that is tadpole} */
  public Lender lender() {
    return share.lender();
  }

  @Override
  public void close() {
    share.close();
  }
}
