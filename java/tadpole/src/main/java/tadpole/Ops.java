// Generated from the op tables by scripts/generate. Do not edit.
package tadpole;

/** The opNum of every op, by family, for {@link NativeOps}. */
public final class Ops {
  private Ops() {}

  /** The family scalar. */
  public static final class Scalar {
    private Scalar() {}

    /** The family's own number. */
    public static final int FAMILY = 0;
    /** {@code x + y}. */
    public static final int Add = 0;
    /** {@code x - y}. */
    public static final int Subtract = 1;
    /** {@code x * y}. */
    public static final int Multiply = 2;
    /** {@code x / y; integers truncate toward zero}. */
    public static final int Divide = 3;
    /** {@code y / x; integers truncate toward zero}. */
    public static final int ReverseDivide = 4;
    /** {@code y - x}. */
    public static final int ReverseSubtract = 5;
    /** {@code if x > y then x else y; NaN if either is}. */
    public static final int MaxPairwise = 6;
    /** {@code if x >= 0 then x else y * (exp(x) - 1)}. */
    public static final int ELU = 7;
    /** {@code if x >= 0 then 1 else y * exp(x)}. */
    public static final int ELUDerivative = 8;
    /** {@code if x < y then x else y; NaN if either is}. */
    public static final int MinPairwise = 13;
    /** {@code y}. */
    public static final int CopyPws = 14;
    /** {@code FloorMod for floats, FMod for integers}. */
    public static final int Mod = 15;
    /** {@code y - x * trunc(y / x), with the sign of y}. */
    public static final int ReverseMod = 16;
    /** {@code x - y * rint(x / y), ties to even}. */
    public static final int Remainder = 17;
    /** {@code x - y * trunc(x / y), with the sign of x}. */
    public static final int FMod = 18;
    /** {@code trunc(x / y)}. */
    public static final int TruncateDiv = 19;
    /** {@code floor(x / y); integers floor the exact quotient, floats the rounded one}. */
    public static final int FloorDiv = 20;
    /** {@code x - y * floor(x / y), with the sign of y}. */
    public static final int FloorMod = 21;
    /** {@code (x - y)^2}. */
    public static final int SquaredSubtract = 22;
    /** {@code if y == 0 then 0 else x / y; integers truncate toward zero}. */
    public static final int SafeDivide = 23;
    /** {@code if abs(x) > abs(y) then x else y; NaN if either is}. */
    public static final int AMaxPairwise = 24;
    /** {@code if abs(x) < abs(y) then x else y; NaN if either is}. */
    public static final int AMinPairwise = 25;
    /** {@code atan2(y, x): the second operand is the ordinate}. */
    public static final int Atan2 = 26;
    /** {@code x != 0 or y != 0}. */
    public static final int LogicalOr = 27;
    /** {@code (x != 0) != (y != 0)}. */
    public static final int LogicalXor = 28;
    /** {@code not (x != 0 and y != 0)}. */
    public static final int LogicalNot = 29;
    /** {@code x != 0 and y != 0}. */
    public static final int LogicalAnd = 30;
    /** {@code x^y; integers truncate the exact power toward zero}. */
    public static final int Pow = 31;
    /** {@code y * x^(y - 1)}. */
    public static final int PowDerivative = 32;
    /** {@code if cond(y, p0, p2, p3) then y else x}; p0 = comparison value, p1 unused, p2 = eps, p3 = mode. */
    public static final int CompareAndSet = 33;
    /** {@code x * (1 - y) + 0.5 * y}. */
    public static final int SXELogitsSmoother = 34;
    /** {@code if x < 0 then y * x else x}. */
    public static final int LeakyRELU = 35;
    /** {@code if x >= 0 then 1 else y}. */
    public static final int LeakyRELUDerivative = 36;
    /** {@code if isnan(x) then y else x}. */
    public static final int ReplaceNans = 37;
    /** {@code ln(x) / ln(y)}. */
    public static final int LogX = 38;
    /** {@code if x < y then y else x}. */
    public static final int RELU = 39;
    /** {@code RELU(x, y), lowered to at most 6}. */
    public static final int RELU6 = 40;
    /** {@code if x > y then 1 else 0}. */
    public static final int Step = 41;
    /** {@code if x > y then y else if x < -y then -y else x}. */
    public static final int LstmClip = 42;
    /** {@code x - y * trunc(x / y), with the sign of x}. */
    public static final int TruncateMod = 43;
    /** {@code (x - y)^2}. */
    public static final int SquaredReverseSubtract = 44;
    /** {@code y^x; integers truncate the exact power toward zero}. */
    public static final int ReversePow = 45;
    /** {@code if y == 0 then 0 else x / y; integers truncate toward zero}. */
    public static final int DivideNoNan = 46;
    /** {@code P(x, y), the regularised lower incomplete gamma function}. */
    public static final int IGamma = 47;
    /** {@code 1 - P(x, y)}. */
    public static final int IGammac = 48;
    /** {@code if x > y then 1 else 0}. */
    public static final int RELUDerivative = 49;
  }

  /** The family scalar_bool. */
  public static final class ScalarBool {
    private ScalarBool() {}

    /** The family's own number. */
    public static final int FAMILY = 1;
    /** {@code x == y}. */
    public static final int EqualTo = 0;
    /** {@code x > y}. */
    public static final int GreaterThan = 1;
    /** {@code x < y}. */
    public static final int LessThan = 2;
    /** {@code abs(x - y) <= 1e-12}. */
    public static final int Epsilon = 3;
    /** {@code x >= y}. */
    public static final int GreaterThanOrEqual = 4;
    /** {@code cond(x, y, p1, p2)}; p0 unused, p1 = eps, p2 = mode. */
    public static final int MatchCondition = 5;
    /** {@code x != y}. */
    public static final int NotEqualTo = 6;
    /** {@code x != p0 and y != p0}; p0 = the value that counts as false; default 0. */
    public static final int And = 7;
    /** {@code x != p0 or y != p0}; p0 = the value that counts as false; default 0. */
    public static final int Or = 8;
    /** {@code (x != p0) != (y != p0)}; p0 = the value that counts as false; default 0. */
    public static final int Xor = 9;
    /** {@code x != y}. */
    public static final int Not = 10;
    /** {@code x <= y}. */
    public static final int LessThanOrEqual = 11;
  }

  /** The family scalar_int. */
  public static final class ScalarInt {
    private ScalarInt() {}

    /** The family's own number. */
    public static final int FAMILY = 2;
    /** {@code x * 2^y, wrapped; 0 unless 0 <= y < w}. */
    public static final int ShiftLeft = 0;
    /** {@code floor(x / 2^y); unless 0 <= y < w, -1 for a negative x and otherwise 0}. */
    public static final int ShiftRight = 1;
    /** {@code x rotated left by y mod w places}. */
    public static final int CyclicShiftLeft = 2;
    /** {@code x rotated right by y mod w places}. */
    public static final int CyclicShiftRight = 3;
    /** {@code the bitwise and of x and y}. */
    public static final int IntAnd = 4;
    /** {@code the bitwise or of x and y}. */
    public static final int IntOr = 5;
    /** {@code the bitwise exclusive or of x and y}. */
    public static final int IntXor = 6;
  }

  /** The family pairwise. */
  public static final class Pairwise {
    private Pairwise() {}

    /** The family's own number. */
    public static final int FAMILY = 3;
    /** {@code x + y}. */
    public static final int Add = 0;
    /** {@code y}. */
    public static final int CopyPws = 1;
    /** {@code x / y; integers truncate toward zero}. */
    public static final int Divide = 2;
    /** {@code x * y}. */
    public static final int Multiply = 3;
    /** {@code x^y; integers truncate the exact power toward zero}. */
    public static final int Pow = 4;
    /** {@code y - x}. */
    public static final int ReverseSubtract = 5;
    /** {@code x - y}. */
    public static final int Subtract = 6;
    /** {@code if x > y then x else y; NaN if either is}. */
    public static final int MaxPairwise = 7;
    /** {@code if x < y then x else y; NaN if either is}. */
    public static final int MinPairwise = 8;
    /** {@code y}. */
    public static final int Copy2 = 9;
    /** {@code p0 * x + y}; p0 = multiplier of x. */
    public static final int Axpy = 10;
    /** {@code y / x; integers truncate toward zero}. */
    public static final int ReverseDivide = 11;
    /** {@code if cond(y, p0, p2, p3) then y else x}; p0 = comparison value, p1 unused, p2 = eps, p3 = mode. */
    public static final int CompareAndSet = 12;
    /** {@code if cond(x, p0, p2, p3) then y else x}; p0 = comparison value, p1 unused, p2 = eps, p3 = mode. */
    public static final int CompareAndReplace = 13;
    /** {@code x - y * rint(x / y), ties to even}. */
    public static final int Remainder = 14;
    /** {@code x - y * trunc(x / y), with the sign of x}. */
    public static final int FMod = 15;
    /** {@code atan2(y, x): the second operand is the ordinate}. */
    public static final int Atan2 = 16;
    /** {@code trunc(x / y)}. */
    public static final int TruncateDiv = 17;
    /** {@code floor(x / y); integers floor the exact quotient, floats the rounded one}. */
    public static final int FloorDiv = 18;
    /** {@code x - y * floor(x / y), with the sign of y}. */
    public static final int FloorMod = 19;
    /** {@code (x - y)^2}. */
    public static final int SquaredSubtract = 20;
    /** {@code y - x * trunc(y / x), with the sign of y}. */
    public static final int ReverseMod = 21;
    /** {@code if y == 0 then 0 else x / y; integers truncate toward zero}. */
    public static final int SafeDivide = 22;
    /** {@code FloorMod for floats, FMod for integers}. */
    public static final int Mod = 23;
    /** {@code if x == 0 and y == 0 then 0 else abs(x - y) / (abs(x) + abs(y))}. */
    public static final int RelativeError = 24;
    /** {@code RelativeError(x, y) > p0}; p0 = relative threshold. */
    public static final int BinaryRelativeError = 25;
    /** {@code RelativeError(x, y) > p0 and abs(x - y) >= p1}; p0 = relative threshold, p1 = absolute threshold. */
    public static final int BinaryMinimumAbsoluteRelativeError = 26;
    /** {@code x != 0 or y != 0}. */
    public static final int LogicalOr = 27;
    /** {@code (x != 0) != (y != 0)}. */
    public static final int LogicalXor = 28;
    /** {@code not (x != 0 and y != 0)}. */
    public static final int LogicalNot = 29;
    /** {@code x != 0 and y != 0}. */
    public static final int LogicalAnd = 30;
    /** {@code y * x^(y - 1)}. */
    public static final int PowDerivative = 31;
    /** {@code exp(y) - x * y}. */
    public static final int LogPoissonLoss = 32;
    /** {@code exp(y) - x * y + x * ln(x) - x + 0.5 * ln(2 * pi * x)}. */
    public static final int LogPoissonLossFull = 33;
    /** {@code if abs(x) > abs(y) then x else y; NaN if either is}. */
    public static final int AMaxPairwise = 34;
    /** {@code if abs(x) < abs(y) then x else y; NaN if either is}. */
    public static final int AMinPairwise = 35;
    /** {@code x - y * trunc(x / y), with the sign of x}. */
    public static final int TruncateMod = 36;
    /** {@code if isnan(x) then y else x}. */
    public static final int ReplaceNans = 37;
    /** {@code if y == 0 then 0 else x / y; integers truncate toward zero}. */
    public static final int DivideNoNan = 38;
    /** {@code P(x, y), the regularised lower incomplete gamma function}. */
    public static final int IGamma = 39;
    /** {@code 1 - P(x, y)}. */
    public static final int IGammac = 40;
  }

  /** The family pairwise_bool. */
  public static final class PairwiseBool {
    private PairwiseBool() {}

    /** The family's own number. */
    public static final int FAMILY = 4;
    /** {@code x == y}. */
    public static final int EqualTo = 0;
    /** {@code x > y}. */
    public static final int GreaterThan = 1;
    /** {@code x < y}. */
    public static final int LessThan = 2;
    /** {@code abs(x - y) <= 1e-12}. */
    public static final int Epsilon = 3;
    /** {@code x >= y}. */
    public static final int GreaterThanOrEqual = 4;
    /** {@code cond(x, y, p1, p2)}; p0 unused, p1 = eps, p2 = mode. */
    public static final int MatchCondition = 5;
    /** {@code x != y}. */
    public static final int NotEqualTo = 6;
    /** {@code x != p0 and y != p0}; p0 = the value that counts as false; default 0. */
    public static final int And = 7;
    /** {@code x != p0 or y != p0}; p0 = the value that counts as false; default 0. */
    public static final int Or = 8;
    /** {@code (x != p0) != (y != p0)}; p0 = the value that counts as false; default 0. */
    public static final int Xor = 9;
    /** {@code x != y}. */
    public static final int Not = 10;
    /** {@code x <= y}. */
    public static final int LessThanOrEqual = 11;
  }

  /** The family pairwise_int. */
  public static final class PairwiseInt {
    private PairwiseInt() {}

    /** The family's own number. */
    public static final int FAMILY = 5;
    /** {@code x * 2^y, wrapped; 0 unless 0 <= y < w}. */
    public static final int ShiftLeft = 0;
    /** {@code floor(x / 2^y); unless 0 <= y < w, -1 for a negative x and otherwise 0}. */
    public static final int ShiftRight = 1;
    /** {@code x rotated left by y mod w places}. */
    public static final int CyclicShiftLeft = 2;
    /** {@code x rotated right by y mod w places}. */
    public static final int CyclicShiftRight = 3;
    /** {@code the bitwise and of x and y}. */
    public static final int IntAnd = 4;
    /** {@code the bitwise or of x and y}. */
    public static final int IntOr = 5;
    /** {@code the bitwise exclusive or of x and y}. */
    public static final int IntXor = 6;
  }

  /** The family broadcast. */
  public static final class Broadcast {
    private Broadcast() {}

    /** The family's own number. */
    public static final int FAMILY = 6;
    /** {@code x + y}. */
    public static final int Add = 0;
    /** {@code x - y}. */
    public static final int Subtract = 1;
    /** {@code x * y}. */
    public static final int Multiply = 2;
    /** {@code x / y; integers truncate toward zero}. */
    public static final int Divide = 3;
    /** {@code y / x; integers truncate toward zero}. */
    public static final int ReverseDivide = 4;
    /** {@code y - x}. */
    public static final int ReverseSubtract = 5;
    /** {@code y}. */
    public static final int CopyPws = 6;
    /** {@code x^y; integers truncate the exact power toward zero}. */
    public static final int Pow = 7;
    /** {@code if x < y then x else y; NaN if either is}. */
    public static final int MinPairwise = 13;
    /** {@code if x > y then x else y; NaN if either is}. */
    public static final int MaxPairwise = 14;
    /** {@code if abs(x) < abs(y) then x else y; NaN if either is}. */
    public static final int AMinPairwise = 15;
    /** {@code if abs(x) > abs(y) then x else y; NaN if either is}. */
    public static final int AMaxPairwise = 16;
    /** {@code (x - y)^2}. */
    public static final int SquaredSubtract = 17;
    /** {@code x - y * floor(x / y), with the sign of y}. */
    public static final int FloorMod = 18;
    /** {@code floor(x / y); integers floor the exact quotient, floats the rounded one}. */
    public static final int FloorDiv = 19;
    /** {@code y - x * trunc(y / x), with the sign of y}. */
    public static final int ReverseMod = 20;
    /** {@code if y == 0 then 0 else x / y; integers truncate toward zero}. */
    public static final int SafeDivide = 21;
    /** {@code FloorMod for floats, FMod for integers}. */
    public static final int Mod = 22;
    /** {@code trunc(x / y)}. */
    public static final int TruncateDiv = 23;
    /** {@code atan2(y, x): the second operand is the ordinate}. */
    public static final int Atan2 = 26;
    /** {@code x != 0 or y != 0}. */
    public static final int LogicalOr = 27;
    /** {@code (x != 0) != (y != 0)}. */
    public static final int LogicalXor = 28;
    /** {@code not (x != 0 and y != 0)}. */
    public static final int LogicalNot = 29;
    /** {@code x != 0 and y != 0}. */
    public static final int LogicalAnd = 30;
    /** {@code if y == 0 then 0 else x / y; integers truncate toward zero}. */
    public static final int DivideNoNan = 31;
    /** {@code P(x, y), the regularised lower incomplete gamma function}. */
    public static final int IGamma = 32;
    /** {@code 1 - P(x, y)}. */
    public static final int IGammac = 33;
    /** {@code y * x^(y - 1)}. */
    public static final int PowDerivative = 34;
  }

  /** The family broadcast_bool. */
  public static final class BroadcastBool {
    private BroadcastBool() {}

    /** The family's own number. */
    public static final int FAMILY = 7;
    /** {@code x == y}. */
    public static final int EqualTo = 0;
    /** {@code x > y}. */
    public static final int GreaterThan = 1;
    /** {@code x < y}. */
    public static final int LessThan = 2;
    /** {@code abs(x - y) <= 1e-12}. */
    public static final int Epsilon = 3;
    /** {@code x >= y}. */
    public static final int GreaterThanOrEqual = 4;
    /** {@code cond(x, y, p1, p2)}; p0 unused, p1 = eps, p2 = mode. */
    public static final int MatchCondition = 5;
    /** {@code x != y}. */
    public static final int NotEqualTo = 6;
    /** {@code x != p0 and y != p0}; p0 = the value that counts as false; default 0. */
    public static final int And = 7;
    /** {@code x != p0 or y != p0}; p0 = the value that counts as false; default 0. */
    public static final int Or = 8;
    /** {@code (x != p0) != (y != p0)}; p0 = the value that counts as false; default 0. */
    public static final int Xor = 9;
    /** {@code x != y}. */
    public static final int Not = 10;
    /** {@code x <= y}. */
    public static final int LessThanOrEqual = 11;
  }

  /** The family broadcast_int. */
  public static final class BroadcastInt {
    private BroadcastInt() {}

    /** The family's own number. */
    public static final int FAMILY = 8;
    /** {@code x * 2^y, wrapped; 0 unless 0 <= y < w}. */
    public static final int ShiftLeft = 0;
    /** {@code floor(x / 2^y); unless 0 <= y < w, -1 for a negative x and otherwise 0}. */
    public static final int ShiftRight = 1;
    /** {@code x rotated left by y mod w places}. */
    public static final int CyclicShiftLeft = 2;
    /** {@code x rotated right by y mod w places}. */
    public static final int CyclicShiftRight = 3;
    /** {@code the bitwise and of x and y}. */
    public static final int IntAnd = 4;
    /** {@code the bitwise or of x and y}. */
    public static final int IntOr = 5;
    /** {@code the bitwise exclusive or of x and y}. */
    public static final int IntXor = 6;
  }

  /** The family transform_same. */
  public static final class TransformSame {
    private TransformSame() {}

    /** The family's own number. */
    public static final int FAMILY = 9;
    /** {@code abs(x)}. */
    public static final int Abs = 0;
    /** {@code if x > 0 then 1 else if x < 0 then -1 else 0}. */
    public static final int Sign = 1;
    /** {@code 1}. */
    public static final int Ones = 2;
    /** {@code -x}. */
    public static final int Neg = 3;
    /** {@code the nearest integer, halves away from zero}. */
    public static final int Round = 4;
    /** {@code x * (1 - x)}. */
    public static final int TimesOneMinus = 5;
    /** {@code x^3}. */
    public static final int Cube = 6;
    /** {@code 1 - x}. */
    public static final int OneMinus = 7;
    /** {@code 1 / x}. */
    public static final int Reciprocal = 11;
    /** {@code x^2}. */
    public static final int Square = 12;
    /** {@code if cond(x, p0, p2, p3) then p1 else x}; p0 = comparison value, p1 = replacement, p2 = eps, p3 = mode. */
    public static final int CompareAndSetTransform = 13;
    /** {@code x}. */
    public static final int Identity = 15;
    /** {@code ceil(x)}. */
    public static final int Ceiling = 17;
    /** {@code floor(x)}. */
    public static final int Floor = 18;
    /** {@code if x > p1 then p1 else if x < p0 then p0 else x}; p0 = lower bound, p1 = upper bound. */
    public static final int ClipByValue = 19;
    /** {@code x}. */
    public static final int Copy = 21;
  }

  /** The family transform_float. */
  public static final class TransformFloat {
    private TransformFloat() {}

    /** The family's own number. */
    public static final int FAMILY = 10;
    /** {@code sqrt(x)}. */
    public static final int Sqrt = 1;
    /** {@code 1 / sqrt(x)}. */
    public static final int RSqrt = 3;
  }

  /** The family transform_strict. */
  public static final class TransformStrict {
    private TransformStrict() {}

    /** The family's own number. */
    public static final int FAMILY = 11;
    /** {@code p0 * tanh(p1 * x)}; p0 = output scale, p1 = input scale. */
    public static final int ScaledTanh = 2;
    /** {@code p0 * x + p1}; p0 = slope, p1 = intercept. */
    public static final int Affine = 3;
    /** {@code 1 - tanh(x)^2}. */
    public static final int TanhDerivative = 4;
    /** {@code if -1 <= x <= 1 then 1 else 0}. */
    public static final int HardTanhDerivative = 5;
    /** {@code sigmoid(x) * (1 - sigmoid(x))}. */
    public static final int SigmoidDerivative = 6;
    /** {@code 1 / (1 + abs(x))^2}. */
    public static final int SoftSignDerivative = 7;
    /** {@code 1 / cos(x)^2}. */
    public static final int TanDerivative = 8;
    /** {@code if x > 0 then L else L * A * exp(x), with the L and A of SELU}. */
    public static final int SELUDerivative = 9;
    /** {@code if x < -2.5 or x > 2.5 then 0 else 0.2}. */
    public static final int HardSigmoidDerivative = 10;
    /** {@code the derivative of RationalTanh}. */
    public static final int RationalTanhDerivative = 11;
    /** {@code if x > 0 then 1 - tanh(x)^2 else 0}. */
    public static final int RectifiedTanhDerivative = 12;
    /** {@code the derivative of Swish}. */
    public static final int SwishDerivative = 13;
    /** {@code 1 / (sqrt(x - 1) * sqrt(x + 1))}. */
    public static final int ACoshDerivative = 14;
    /** {@code 1 / sqrt(x^2 + 1)}. */
    public static final int ASinhDerivative = 15;
    /** {@code cosh(x)}. */
    public static final int SinhDerivative = 16;
    /** {@code 1 / (1 + exp(x))}. */
    public static final int LogSigmoidDerivative = 17;
    /** {@code x * (1 - x)}. */
    public static final int SpecialDerivative = 18;
    /** {@code if x * p0 > C then C / p0 else if x * p0 < -C then -C / p0 else x, where C = 3.79297773665}; p0 = scale factor. */
    public static final int Stabilize = 19;
    /** {@code if x <= 0 then 2^-14 else x}. */
    public static final int StabilizeFP16 = 20;
    /** {@code 3 * x^2}. */
    public static final int CubeDerivative = 21;
    /** {@code cos(x)}. */
    public static final int Cosine = 22;
    /** {@code exp(x)}. */
    public static final int Exp = 23;
    /** {@code ln(x)}. */
    public static final int Log = 24;
    /** {@code if p0 <= x <= p1 then x else if p0 == 0 and p1 == 1 then floor(sigmoid(x)) else floor(x * (p1 - p0)) + p0}; p0 = lower bound, p1 = upper bound. */
    public static final int SetRange = 25;
    /** {@code 1 / (1 + exp(-x))}. */
    public static final int Sigmoid = 26;
    /** {@code sin(x)}. */
    public static final int Sin = 27;
    /** {@code ln(1 + exp(x))}. */
    public static final int SoftPlus = 28;
    /** {@code tanh(x)}. */
    public static final int Tanh = 29;
    /** {@code acos(x)}. */
    public static final int ACos = 30;
    /** {@code asin(x)}. */
    public static final int ASin = 31;
    /** {@code atan(x)}. */
    public static final int ATan = 32;
    /** {@code x, clamped to [-1, 1]}. */
    public static final int HardTanh = 33;
    /** {@code x / (1 + abs(x))}. */
    public static final int SoftSign = 34;
    /** {@code 0.2 * x + 0.5, clamped to [0, 1]}. */
    public static final int HardSigmoid = 36;
    /** {@code 1.7159 * sgn(x) * (1 - 1 / (1 + d + d^2 + 1.41645 * d^4)), where d = 2 * abs(x) / 3}. */
    public static final int RationalTanh = 37;
    /** {@code if x < 0 then 0 else tanh(x)}. */
    public static final int RectifiedTanh = 38;
    /** {@code sinh(x)}. */
    public static final int Sinh = 39;
    /** {@code cosh(x)}. */
    public static final int Cosh = 40;
    /** {@code tan(x)}. */
    public static final int Tan = 41;
    /** {@code if x > 0 then L * x else L * A * (exp(x) - 1), where L = 1.0507009873554805, A = 1.6732632423543773}. */
    public static final int SELU = 42;
    /** {@code x * sigmoid(x)}. */
    public static final int Swish = 43;
    /** {@code ln(1 + x)}. */
    public static final int Log1p = 44;
    /** {@code erf(x)}. */
    public static final int Erf = 45;
    /** {@code acosh(x)}. */
    public static final int ACosh = 46;
    /** {@code asinh(x)}. */
    public static final int ASinh = 47;
    /** {@code the nearest integer, halves to even}. */
    public static final int Rint = 48;
    /** {@code -ln(1 + exp(-x))}. */
    public static final int LogSigmoid = 49;
    /** {@code erfc(x)}. */
    public static final int Erfc = 50;
    /** {@code exp(x) - 1}. */
    public static final int Expm1 = 51;
    /** {@code atanh(x)}. */
    public static final int ATanh = 52;
    /** {@code x * sigmoid(1.702 * x)}. */
    public static final int GELU = 53;
    /** {@code the derivative of GELU}. */
    public static final int GELUDerivative = 54;
    /** {@code 0.5 * x * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3)))}. */
    public static final int PreciseGELU = 55;
    /** {@code the derivative of PreciseGELU}. */
    public static final int PreciseGELUDerivative = 56;
    /** {@code x * tanh(ln(1 + exp(x)))}. */
    public static final int Mish = 57;
    /** {@code the derivative of Mish}. */
    public static final int MishDerivative = 58;
  }

  /** The family transform_bool. */
  public static final class TransformBool {
    private TransformBool() {}

    /** The family's own number. */
    public static final int FAMILY = 12;
    /** {@code isinf(x)}. */
    public static final int IsInf = 1;
    /** {@code isnan(x)}. */
    public static final int IsNan = 2;
    /** {@code not (isinf(x) or isnan(x))}. */
    public static final int IsFinite = 3;
    /** {@code isinf(x) or isnan(x)}. */
    public static final int IsInfOrNan = 4;
    /** {@code cond(x, p0, p1, p2)}; p0 = comparison value, p1 = eps, p2 = mode. */
    public static final int MatchConditionBool = 5;
    /** {@code x > 0}. */
    public static final int IsPositive = 6;
    /** {@code x == 0}. */
    public static final int Not = 7;
    /** {@code x < 0}. */
    public static final int IsNegative = 8;
  }

  /** The family transform_any. */
  public static final class TransformAny {
    private TransformAny() {}

    /** The family's own number. */
    public static final int FAMILY = 13;
    /** {@code x}. */
    public static final int Assign = 0;
  }

  /** The family reduce_float. */
  public static final class ReduceFloat {
    private ReduceFloat() {}

    /** The family's own number. */
    public static final int FAMILY = 14;
    /** {@code sum(x) / n}. */
    public static final int Mean = 0;
    /** {@code sum(abs(x)) / n}. */
    public static final int AMean = 1;
    /** {@code sum(abs(x))}. */
    public static final int Norm1 = 2;
    /** {@code sqrt(sum(x^2))}. */
    public static final int Norm2 = 3;
    /** {@code max(abs(x))}. */
    public static final int NormMax = 4;
    /** {@code sqrt(sum(x^2))}. */
    public static final int NormFrobenius = 5;
    /** {@code sum(abs(x)^p0)^(1 / p0)}; p0 = the order of the norm. */
    public static final int NormP = 6;
    /** {@code sum(x^2)}. */
    public static final int SquaredNorm = 7;
    /** {@code -sum(x * ln(x)), a term with x = 0 counting as 0}. */
    public static final int Entropy = 8;
    /** {@code ln(-sum(x * ln(x))), a term with x = 0 counting as 0}. */
    public static final int LogEntropy = 9;
    /** {@code -sum(x * log2(x)), a term with x = 0 counting as 0}. */
    public static final int ShannonEntropy = 10;
  }

  /** The family reduce_same. */
  public static final class ReduceSame {
    private ReduceSame() {}

    /** The family's own number. */
    public static final int FAMILY = 15;
    /** {@code sum(x)}. */
    public static final int Sum = 0;
    /** {@code max(x)}. */
    public static final int Max = 1;
    /** {@code min(x)}. */
    public static final int Min = 2;
    /** {@code product(x)}. */
    public static final int Prod = 3;
    /** {@code sum(abs(x))}. */
    public static final int ASum = 4;
    /** {@code max(abs(x))}. */
    public static final int AMax = 5;
    /** {@code min(abs(x))}. */
    public static final int AMin = 6;
  }

  /** The family reduce_bool. */
  public static final class ReduceBool {
    private ReduceBool() {}

    /** The family's own number. */
    public static final int FAMILY = 16;
    /** {@code any(x != 0)}. */
    public static final int Any = 0;
    /** {@code all(x != 0)}. */
    public static final int All = 1;
    /** {@code all(not (isinf(x) or isnan(x)))}. */
    public static final int IsFinite = 2;
    /** {@code any(isinf(x) or isnan(x))}. */
    public static final int IsInfOrNan = 3;
    /** {@code any(isnan(x))}. */
    public static final int IsNan = 4;
    /** {@code any(isinf(x))}. */
    public static final int IsInf = 5;
    /** {@code any(x > 0)}. */
    public static final int IsPositive = 6;
    /** {@code any(x < 0)}. */
    public static final int IsNegative = 7;
  }

  /** The family reduce_long. */
  public static final class ReduceLong {
    private ReduceLong() {}

    /** The family's own number. */
    public static final int FAMILY = 17;
    /** {@code count(x != 0)}. */
    public static final int CountNonZero = 0;
    /** {@code count(x == 0)}. */
    public static final int CountZero = 1;
    /** {@code count(cond(x, p0, p1, p2))}; p0 = comparison value, p1 = eps, p2 = mode. */
    public static final int MatchCondition = 2;
  }

  /** The family index_reduce. */
  public static final class IndexReduce {
    private IndexReduce() {}

    /** The family's own number. */
    public static final int FAMILY = 18;
    /** {@code the lowest index of the largest x, or of a NaN}. */
    public static final int IndexMax = 0;
    /** {@code the lowest index of the smallest x, or of a NaN}. */
    public static final int IndexMin = 1;
    /** {@code the lowest index of the largest abs(x), or of a NaN}. */
    public static final int IndexAbsoluteMax = 2;
    /** {@code the lowest index of the smallest abs(x), or of a NaN}. */
    public static final int IndexAbsoluteMin = 3;
    /** {@code the lowest index at which cond(x, p0, p1, p2) holds, or -1}; p0 = comparison value, p1 = eps, p2 = mode. */
    public static final int FirstIndex = 4;
    /** {@code the highest index at which cond(x, p0, p1, p2) holds, or -1}; p0 = comparison value, p1 = eps, p2 = mode. */
    public static final int LastIndex = 5;
  }

  /** The family reduce3. */
  public static final class Reduce3 {
    private Reduce3() {}

    /** The family's own number. */
    public static final int FAMILY = 19;
    /** {@code sum(abs(x - y))}. */
    public static final int ManhattanDistance = 0;
    /** {@code sqrt(sum((x - y)^2))}. */
    public static final int EuclideanDistance = 1;
    /** {@code sum(x * y) / (sqrt(sum(x^2)) * sqrt(sum(y^2)))}. */
    public static final int CosineSimilarity = 2;
    /** {@code sum(x * y)}. */
    public static final int Dot = 3;
    /** {@code the number of mismatches: count(not (x == y or (x and y are finite and abs(x - y) <= abs(p2) * max(1, abs(x), abs(y)))))}; p0, p1 unused, p2 = tolerance, both absolute and relative; default 0. */
    public static final int EqualsWithEps = 4;
    /** {@code 1 - CosineSimilarity}. */
    public static final int CosineDistance = 5;
    /** {@code 1 - sum(min(x, y)) / sum(max(x, y))}. */
    public static final int JaccardDistance = 6;
    /** {@code count(x != y) / n}. */
    public static final int SimpleHammingDistance = 7;
  }

  /** The family summary_stats. */
  public static final class SummaryStats {
    private SummaryStats() {}

    /** The family's own number. */
    public static final int FAMILY = 20;
    /** {@code if n <= 1 then 0 else sum((x - mean)^2) / (n - b), where b is 1 if p0 != 0 and otherwise 0}; p0 = whether to correct the bias; default 1. */
    public static final int SummaryStatsVariance = 0;
    /** {@code sqrt(SummaryStatsVariance)}; p0 = whether to correct the bias; default 1. */
    public static final int SummaryStatsStandardDeviation = 1;
  }

  /** The family random. */
  public static final class Random {
    private Random() {}

    /** The family's own number. */
    public static final int FAMILY = 21;
    /** {@code p0 + u(i) * (p1 - p0), and below p1 also after rounding to z; operands: z}; p0 = lower bound, p1 = upper bound. */
    public static final int UniformDistribution = 0;
    /** {@code if u(i) < p0 then x else 0; operands: x, z}; p0 = probability of keeping an element. */
    public static final int DropOut = 1;
    /** {@code if u(i) < p0 then x / p0 else 0; operands: x, z}; p0 = probability of keeping an element. */
    public static final int DropOutInverted = 2;
    /** {@code if u(i) < p0 then y else x; operands: x, y, z}; p0 = probability of taking y. */
    public static final int ProbablisticMerge = 3;
    /** {@code if p2 != 0 then p0 + i * p2 else p0 + i * (p1 - p0) / max(n - 1, 1); operands: z}; p0 = first value, p1 = last value, p2 = step or 0. */
    public static final int Linspace = 4;
    /** {@code x[k] for the lowest k with u(i) * sum(y) < y[0] + ... + y[k]; NaN if a weight is negative or sum(y) is not positive and finite; z has any length; operands: x, y, z}. */
    public static final int Choice = 5;
    /** {@code p0 + p1 * g(i), y replacing p0 if given; operands: z, or y, z}; p0 = mean, p1 = standard deviation. */
    public static final int GaussianDistribution = 6;
    /** {@code if u(i) < p0 then 1 else 0, x replacing p0 if given; operands: z, or x, z}; p0 = probability of 1, unless x is given. */
    public static final int BernoulliDistribution = 7;
    /** {@code the successes in trunc(p0) trials of probability p1, y[t] replacing p1 in trial t if given; operands: z, or y, z}; p0 = number of trials, p1 = probability of success. */
    public static final int BinomialDistribution = 8;
    /** {@code the successes in trunc(p0) trials of probability p1, y replacing p1 if given; operands: z, or y, z}; p0 = number of trials, p1 = probability of success. */
    public static final int BinomialDistributionEx = 9;
    /** {@code exp(p0 + p1 * g(i)), y replacing p0 if given; operands: z, or y, z}; p0 = mean of the logarithm, p1 = its standard deviation. */
    public static final int LogNormalDistribution = 10;
    /** {@code GaussianDistribution, with g(i) drawn again until abs(g(i)) <= 2; operands: z, or y, z}; p0 = mean, p1 = standard deviation before truncation. */
    public static final int TruncatedNormalDistribution = 11;
    /** {@code if u(i) < p0 then p1 * x + p2 else p1 * p3 + p2; operands: x, z}; p0 = probability of keeping an element, p1 = scale, p2 = shift, p3 = stand-in for a dropped element. */
    public static final int AlphaDropOut = 12;
    /** {@code -ln(1 - u(i)) / p0; given x, if x <= 0 then 0 else x / p0; operands: z, or x, z}; p0 = rate. */
    public static final int ExponentialDistribution = 13;
    /** {@code -ln(1 - u(i)) / p0, x replacing u(i) if given; operands: z, or x, z}; p0 = rate. */
    public static final int ExponentialDistributionInv = 14;
    /** {@code a Poisson sample with mean p0; given x, the probability of a count below floor(x); operands: z, or x, z}; p0 = mean. */
    public static final int PoissonDistribution = 15;
    /** {@code a gamma sample with shape p0 and rate p1; given x, the distribution function at x; operands: z, or x, z}; p0 = shape, p1 = rate. */
    public static final int GammaDistribution = 16;
  }

  /** The family is_max. */
  public static final class IsMax {
    private IsMax() {}

    /** The family's own number. */
    public static final int FAMILY = 22;
    /** {@code the lowest index of the largest x, or of a NaN}. */
    public static final int IndexMax = 0;
    /** {@code the lowest index of the smallest x, or of a NaN}. */
    public static final int IndexMin = 1;
    /** {@code the lowest index of the largest abs(x), or of a NaN}. */
    public static final int IndexAbsoluteMax = 2;
    /** {@code the lowest index of the smallest abs(x), or of a NaN}. */
    public static final int IndexAbsoluteMin = 3;
    /** {@code the lowest index at which cond(x, p0, p1, p2) holds, or -1}; p0 = comparison value, p1 = eps, p2 = mode. */
    public static final int FirstIndex = 4;
    /** {@code the highest index at which cond(x, p0, p1, p2) holds, or -1}; p0 = comparison value, p1 = eps, p2 = mode. */
    public static final int LastIndex = 5;
  }

  /** The family field. */
  public static final class Field {
    private Field() {}

    /** The family's own number. */
    public static final int FAMILY = 23;
    /** {@code p0 + (p1 - p0) * x / (1 + p2 * (1 - x)); inputs: x}; p0 = f_min, p1 = f_max, p2 = q. */
    public static final int RampConvexDown = 0;
    /** {@code g * (p1 - p0) * (1 + p2) / (1 + p2 * (1 - x))^2; inputs: g, x}; p0 = f_min, p1 = f_max, p2 = q. */
    public static final int RampConvexDownBackward = 1;
    /** {@code p0 + (p1 - p0) * (1 + p2) * x / (x + p2); inputs: x}; p0 = f_min, p1 = f_max, p2 = q. */
    public static final int RampConvexUp = 2;
    /** {@code g * (p1 - p0) * p2 * (1 + p2) / (x + p2)^2; inputs: g, x}; p0 = f_min, p1 = f_max, p2 = q. */
    public static final int RampConvexUpBackward = 3;
    /** {@code z_k = -a_k; inputs: a_1..a_gdim}. */
    public static final int OpChSign = 4;
    /** {@code z_k = a_k * c; inputs: a_1..a_gdim, c}. */
    public static final int OpColV = 5;
    /** {@code z_k = b_k * c * p0; inputs: b_1..b_gdim, c}; p0 = d. */
    public static final int OpColV3c = 6;
    /** {@code z_k = a_k + b_k * p0; inputs: a_1..a_gdim, b_1..b_gdim}; p0 = c. */
    public static final int OpAdd2cm = 7;
    /** {@code z_k = a_k + b_k * c; inputs: a_1..a_gdim, b_1..b_gdim, c}. */
    public static final int OpAdd2Col = 8;
    /** {@code p0 + (p1 - p0) * x^p2; inputs: x}; p0 = f_min, p1 = f_max, p2 = exponent. */
    public static final int Simp = 9;
    /** {@code g * (p1 - p0) * p2 * x^(p2 - 1); inputs: g, x}; p0 = f_min, p1 = f_max, p2 = exponent. */
    public static final int SimpBackward = 10;
    /** {@code (tanh(p0 * p1) + tanh(p0 * (x - p1))) / D, where D = tanh(p0 * p1) + tanh(p0 * (1 - p1)); inputs: x}; p0 = beta, p1 = eta. */
    public static final int Heaviside = 11;
    /** {@code g * p0 * (1 - tanh(p0 * (x - p1))^2) / D, with the D of Heaviside; inputs: g, x}; p0 = beta, p1 = eta. */
    public static final int HeavisideBackward = 12;
    /** {@code u_1 * v_1 + u_2 * v_2 + u_3 * v_3; inputs: u_1..u_3, v_1..v_3}. */
    public static final int VDot3 = 13;
    /** {@code the three components of the cross product of u and v; inputs: u_1..u_3, v_1..v_3}. */
    public static final int VCross = 14;
    /** {@code if c != 0 then x else y; inputs: c (of any type), x, y}. */
    public static final int Where = 15;
  }

  /** The family softmax. */
  public static final class Softmax {
    private Softmax() {}

    /** The family's own number. */
    public static final int FAMILY = 24;
    /** {@code exp(x) / sum(exp(x)); z has the shape of x}. */
    public static final int SoftMax = 0;
    /** {@code x - ln(sum(exp(x))); z has the shape of x}. */
    public static final int LogSoftMax = 1;
    /** {@code ln(sum(exp(x))); one value per TAD}. */
    public static final int LogSumExp = 2;
  }
}
