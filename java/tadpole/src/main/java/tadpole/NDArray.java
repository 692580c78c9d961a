package tadpole;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;

/**
 * An n-d array in native memory, on the host or on a GPU. Its ops are in {@link Arithmetic}, {@link
 * Functions} and {@link Reductions}, and its copies to and from Java in {@link Transfers}.
 *
 * <p>Close each array and view, by itself or through a {@link Scope}. Memory is freed with the last
 * one that uses it. An array that is dropped unclosed is freed later, by the garbage collector. Any
 * number of threads may use an array at once; a use after {@link #close} throws {@link
 * IllegalStateException}.
 *
 * <p>An array is not {@link AutoCloseable}, because frameworks such as Spark close every such
 * object that they drop, even one that is still in use elsewhere. In a try statement, use a {@link
 * Scope}.
 *
 * <p>Java's serialisation and Kryo write an array with checksums. It comes back dense, on the host
 * and outside any scope.
 */
// The second annotation is for the artifact kryo5. The JVM skips each where its Kryo is absent.
@DefaultSerializer(JavaSerializer.class)
@com.esotericsoftware.kryo.kryo5.DefaultSerializer(
    com.esotericsoftware.kryo.kryo5.serializers.JavaSerializer.class)
public final class NDArray implements Serializable, Arithmetic, Functions, Reductions, Transfers {
  @Serial private static final long serialVersionUID = 1L;

  private final transient Handle handle;
  private final transient Device device;

  /** Null if the memory is tadpole's own. */
  private transient Lender lender;

  private transient volatile long[] shapeInfo;

  /** The index in the list of the scope that holds this array, if one does. */
  transient int slotInScope;

  private NDArray(
      long address, Device device, Allocation allocation, Lender lender, boolean isScoped) {
    this.handle = new Handle(this, address, allocation, isScoped);
    this.device = device;
    this.lender = lender;
  }

  /** {@return a new array on the host, whose elements are not set} */
  public static NDArray empty(DataType type, long... shape) {
    return empty(Device.HOST, type, shape);
  }

  /** {@return a new array, whose elements are not set} */
  public static NDArray empty(Device device, DataType type, long... shape) {
    return allocate(
        () -> Native.create(type.code, requireNonNull(shape), device.number(), device.stream()),
        device);
  }

  /** {@return a new array of zeros} */
  public static NDArray zeros(DataType type, long... shape) {
    return full(type, 0, shape);
  }

  /** {@return a new array of ones} */
  public static NDArray ones(DataType type, long... shape) {
    return full(type, 1, shape);
  }

  /** {@return a new array with one value everywhere} */
  public static NDArray full(DataType type, double value, long... shape) {
    return empty(type, shape).filledBy(z -> z.fill(value));
  }

  /** {@return a new array with one whole number everywhere} It saturates in an integer type. */
  public static NDArray full(DataType type, long value, long... shape) {
    // Only 64-bit integers need more digits than a double has, and a double saturates where a long
    // would wrap.
    boolean needsAllDigits = type == DataType.INT64 || (type == DataType.UINT64 && value >= 0);
    return needsAllDigits
        ? empty(type, shape).filledBy(z -> z.fill(value))
        : full(type, (double) value, shape);
  }

  /** {@return the vector 0, 1, ..., count - 1} */
  public static NDArray arange(DataType type, long count) {
    return sequence(DataType.DOUBLE, count, 0, 0, 1).closeAfter(exact -> exact.astype(type));
  }

  /** {@return a vector of floats, evenly spaced from first to last} */
  public static NDArray linspace(DataType type, double first, double last, long count) {
    return sequence(type, count, first, last, 0);
  }

  /** {@return a BOOL copy of values in c order; with no shape, a vector} */
  public static NDArray of(boolean[] values, long... shape) {
    return copyOf(values, values.length, DataType.BOOL, shape);
  }

  /** {@return an INT8 copy of values in c order; with no shape, a vector} */
  public static NDArray of(byte[] values, long... shape) {
    return copyOf(values, values.length, DataType.INT8, shape);
  }

  /** {@return an INT16 copy of values in c order; with no shape, a vector} */
  public static NDArray of(short[] values, long... shape) {
    return copyOf(values, values.length, DataType.INT16, shape);
  }

  /** {@return an INT32 copy of values in c order; with no shape, a vector} */
  public static NDArray of(int[] values, long... shape) {
    return copyOf(values, values.length, DataType.INT32, shape);
  }

  /** {@return an INT64 copy of values in c order; with no shape, a vector} */
  public static NDArray of(long[] values, long... shape) {
    return copyOf(values, values.length, DataType.INT64, shape);
  }

  /** {@return a FLOAT32 copy of values in c order; with no shape, a vector} */
  public static NDArray of(float[] values, long... shape) {
    return copyOf(values, values.length, DataType.FLOAT32, shape);
  }

  /** {@return a DOUBLE copy of values in c order; with no shape, a vector} */
  public static NDArray of(double[] values, long... shape) {
    return copyOf(values, values.length, DataType.DOUBLE, shape);
  }

  /**
   * {@return a dense array over a writable direct buffer, from its position} It is {@link
   * #wrap(MemorySegment, DataType, long...)} of the buffer's remaining bytes.
   *
   * @throws IllegalArgumentException if the elements have several bytes, and the buffer's order is
   *     not {@link ByteOrder#nativeOrder}
   */
  public static NDArray wrap(ByteBuffer buffer, DataType type, long... shape) {
    if (type.size() > 1 && !buffer.order().equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException(
          "the buffer's byte order is %s, and an array's is %s; call order(ByteOrder.nativeOrder()) on the buffer before filling it"
              .formatted(buffer.order(), ByteOrder.nativeOrder()));
    }
    return wrap(MemorySegment.ofBuffer(buffer), type, shape);
  }

  /**
   * {@return a dense array over a writable native segment, whose elements are in the machine's byte
   * order} The array and its views keep the segment reachable, and follow its arena's rules: once
   * that is closed a use throws {@link IllegalStateException}, and if it is confined a use by
   * another thread throws {@link WrongThreadException}. Close a shared arena only when no call is
   * using it.
   */
  public static NDArray wrap(MemorySegment segment, DataType type, long... shape) {
    if (!segment.isNative() || segment.isReadOnly()) {
      throw new IllegalArgumentException(
          "only a writable direct buffer or native segment can be wrapped");
    }
    Lender lender = new SegmentLender(segment);
    lender.requireAlive();
    return borrow(
        Native.wrap(segment.address(), segment.byteSize(), type.code, requireNonNull(shape)),
        lender);
  }

  /** {@return the array in a NumPy .npy file} */
  public static NDArray load(Path file) {
    return allocate(() -> Native.load(FileNames.bytesOf(file)), Device.HOST);
  }

  /** {@return the parts one after another along an axis, in the type that they promote to} */
  public static NDArray concat(int axis, NDArray... parts) {
    NDArray[] given =
        Arrays.stream(parts).map(part -> requireNonNull(part)).toArray(NDArray[]::new);
    long[] result = new long[1];
    LongSupplier create =
        () -> {
          Calls.withHandles(given, handles -> result[0] = Native.concat(handles, axis));
          return result[0];
        };
    return allocate(create, given.length == 0 ? Device.HOST : given[0].device);
  }

  /** Writes a NumPy .npy file. If that fails, a file that was there stays whole. */
  public void save(Path file) {
    query(array -> {
      Native.save(array, FileNames.bytesOf(file));
      return null;
    });
  }

  /** {@return the type of the elements} */
  public DataType type() {
    return DataType.ofCode(query(Native::type));
  }

  /** {@return where the elements are} */
  public Device device() {
    return device;
  }

  /** {@return the number of axes} */
  public int rank() {
    return (int) descriptor()[0];
  }

  /** {@return the extent of each axis} */
  public long[] shape() {
    return Arrays.copyOfRange(descriptor(), 1, 1 + rank());
  }

  /** {@return the stride of each axis, in elements} */
  public long[] strides() {
    return Arrays.copyOfRange(descriptor(), 1 + rank(), 1 + 2 * rank());
  }

  /** {@return the number of elements} */
  public long length() {
    return Arrays.stream(shape()).reduce(1, (a, b) -> a * b);
  }

  /**
   * {@return a view of NumPy's start:stop along an axis} Negative axes and indices count from the
   * end.
   */
  public NDArray slice(int axis, long start, long stop) {
    return slice(axis, start, stop, 1);
  }

  /**
   * {@return a view of NumPy's start:stop:step along an axis} Long.MIN_VALUE and MAX_VALUE stand
   * for open ends.
   */
  public NDArray slice(int axis, long start, long stop, long step) {
    return view(array -> Native.slice(array, axis, start, stop, step));
  }

  /** {@return a view of the sub-array at one index of an axis, without that axis} */
  public NDArray select(int axis, long index) {
    return view(array -> Native.select(array, axis, index));
  }

  /** {@return a view with the axes in reverse order} */
  public NDArray transpose() {
    return view(Native::transpose);
  }

  /** {@return a view whose axis k is axis order[k] of this array} */
  public NDArray permute(long... order) {
    return view(array -> Native.permute(array, requireNonNull(order)));
  }

  /**
   * {@return the same elements in c order, in another shape} One extent may be -1. It is a view if
   * any strides fit.
   */
  public NDArray reshape(long... shape) {
    return query(array -> {
      long result = withRetry(() -> Native.reshape(array, requireNonNull(shape)));
      boolean isView = Native.address(result) == Native.address(array);
      return isView ? sharing(result, Scope.current()) : owning(result, device, Scope.current());
    });
  }

  /** {@return a view that repeats the elements, NumPy style} It can be read but not written. */
  public NDArray broadcastTo(long... shape) {
    return view(array -> Native.broadcastTo(array, requireNonNull(shape)));
  }

  /** {@return a dense copy} */
  public NDArray copy() {
    return astype(type());
  }

  /**
   * {@return a dense copy of another type} Floats truncate and saturate to integers, and integers
   * wrap.
   */
  public NDArray astype(DataType type) {
    return derive(array -> Native.astype(array, type.code));
  }

  /** {@return a dense copy on another device or stream} */
  public NDArray to(Device target) {
    return allocate(
        () -> query(array -> Native.to(array, target.number(), target.stream())), target);
  }

  /**
   * {@return this array, set to the elements of a source that has this shape or broadcasts to it}
   */
  public NDArray assign(NDArray source) {
    return source
        .broadcastTo(shape())
        .closeAfter(
            repeated -> NativeOps.execTransformAny(Ops.TransformAny.Assign, repeated, this));
  }

  /** {@return this array, with one value everywhere} */
  public NDArray fill(double value) {
    return fillWith(new double[] {value}, DataType.DOUBLE);
  }

  /** {@return this array, with one value everywhere} */
  public NDArray fill(long value) {
    return fillWith(new long[] {value}, DataType.INT64);
  }

  /** {@return whether {@link #close} has been called} */
  public boolean isClosed() {
    return handle.isClosed();
  }

  /**
   * Gives up this array's share of its memory. Closing twice is harmless.
   *
   * @throws IllegalStateException if another thread's call is using this array, which then stays
   *     open
   */
  public void close() {
    handle.close();
    Reclaimer.free(handle);
    lender = null;
  }

  /** {@return the elements, as NumPy writes them} */
  @Override
  public String toString() {
    return isClosed() ? "NDArray(closed)" : Formatter.format(this);
  }

  long acquire() {
    Lender owner = lender;
    if (owner != null) {
      owner.requireAlive();
    }
    return handle.acquire();
  }

  /** Throws if the array is closed, or its lender's memory is gone. */
  void requireUsable() {
    acquire();
    release();
  }

  Lender lender() {
    return lender;
  }

  void release() {
    try {
      handle.release();
    } finally {
      // The array must not be found dropped while the call that acquired the handle runs.
      Reference.reachabilityFence(this);
    }
  }

  <T> T query(LongFunction<T> call) {
    long array = acquire();
    try {
      return call.apply(array);
    } finally {
      release();
    }
  }

  /** A new array on this device with memory of its own. */
  NDArray derive(LongUnaryOperator create) {
    return allocate(() -> query(create::applyAsLong), device);
  }

  NDArray view(LongUnaryOperator create) {
    return query(array -> sharing(create.applyAsLong(array), Scope.current()));
  }

  /** Makes an array of a new handle to this array's memory. The scope may be null. */
  NDArray sharing(long address, Scope scope) {
    return create(address, device, handle.allocation, lender, scope);
  }

  /** Called by the last scope that held this array. */
  void leaveScopes() {
    try {
      handle.leaveScopes();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Gives this array, which has just entered the budget, or closes it if the budget refuses it. */
  NDArray withinBudget() {
    return filledBy(_ -> MemoryBudget.enforce());
  }

  /** Gives this new array, or closes it if it cannot be filled. */
  NDArray filledBy(Consumer<NDArray> fill) {
    try {
      fill.accept(this);
      return this;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Passes this temporary array to a function, and closes it whatever happens. */
  <T> T closeAfter(Function<NDArray, T> use) {
    try {
      return use.apply(this);
    } finally {
      close();
    }
  }

  <T> T read(T elements, DataType elementType) {
    return query(array -> {
      Native.read(array, requireNonNull(elements), elementType.code);
      return elements;
    });
  }

  NDArray write(Object elements, DataType elementType) {
    return query(array -> {
      Native.write(array, requireNonNull(elements), elementType.code);
      return this;
    });
  }

  private NDArray fillWith(Object oneElement, DataType elementType) {
    return empty(device, elementType)
        .closeAfter(value -> assign(value.write(oneElement, elementType)));
  }

  private long[] descriptor() {
    if (shapeInfo == null || isClosed()) {
      shapeInfo = query(Native::shapeInfo);
    }
    return shapeInfo;
  }

  @Serial
  private Object writeReplace() {
    return new SerialArray(this);
  }

  @Serial
  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("an NDArray is read only through its serial form");
  }

  /** Makes an array with memory of its own, in this thread's scope. */
  static NDArray allocate(LongSupplier create, Device device) {
    return allocate(create, device, Scope.current());
  }

  /** The scope may be null. */
  static NDArray allocate(LongSupplier create, Device device, Scope scope) {
    return owning(withRetry(create), device, scope);
  }

  /** Makes an array over a lender's host memory, in this thread's scope. */
  static NDArray borrow(long address, Lender lender) {
    return create(address, Device.HOST, Allocation.NONE, lender, Scope.current());
  }

  private static NDArray owning(long address, Device device, Scope scope) {
    Allocation allocation = new Allocation(Native.hostBytes(address));
    return create(address, device, allocation, null, scope);
  }

  private static NDArray create(
      long address, Device device, Allocation allocation, Lender lender, Scope scope) {
    NDArray array = new NDArray(address, device, allocation, lender, scope != null);
    Reclaimer.watch(array.handle);
    if (scope != null) {
      scope.add(array);
      return array;
    }
    return array.withinBudget();
  }

  /** If memory is short, frees the dropped arrays and tries once more. */
  private static long withRetry(LongSupplier create) {
    for (boolean isLast = false; ; isLast = true) {
      try {
        return create.getAsLong();
      } catch (TadpoleException e) {
        if (e.kind() != TadpoleException.Kind.OUT_OF_MEMORY) {
          throw e;
        }
        if (isLast) {
          throw TadpoleException.outOfMemory(e.getMessage());
        }
        MemoryBudget.reclaim();
      }
    }
  }

  private static NDArray copyOf(Object values, int count, DataType type, long[] shape) {
    return empty(type, shape.length == 0 ? new long[] {count} : shape)
        .filledBy(z -> z.write(values, type));
  }

  private static NDArray sequence(
      DataType type, long count, double first, double last, double step) {
    return empty(type, count)
        .filledBy(z ->
            NativeOps.execRandom(
                Ops.Random.Linspace, new Generator(0), null, null, z, first, last, step));
  }
}
