package tadpole.comparison;

import org.nd4j.linalg.api.buffer.DataType;
import tadpole.nd4j.OpCounts;

/** Where a call is meant to run when the jar is there, as docs/nd4j.md has it. */
enum Route {
  TADPOLE,
  /** At least one of its ops is left to ND4J. */
  ND4J,
  /** The values decide. */
  EITHER;

  /** The ops that go to ND4J for some values, such as NaN, the infinities or 0. */
  private static final String SCANNED =
      "A?(Max|Min)(Pairwise)?|NormMax|Index.*|RELU6|FloorMod|SoftSign|ASinh|(Swish|GELU|Mish).*"
          + "|RationalTanhDerivative|.*Entropy|Jaccard.*|EqualsWithEps|SummaryStats.*"
          + "|maximum|minimum|floormod|arg.*|ismax|reduce_(max|min|norm_max|variance|stdev)"
          + "|softplus_bp|rationaltanh_bp";

  boolean allows(OpCounts.Count counts) {
    return switch (this) {
      case TADPOLE -> counts.nd4j() == 0 && counts.tadpole() > 0;
      case ND4J -> counts.nd4j() > 0;
      case EITHER -> true;
    };
  }

  /** {@code wild} says whether the values are {@link Values#WILD}. */
  static Route ofNamed(String op, DataType type, boolean wild) {
    if (isLeft(op, type)) {
      return ND4J;
    }
    // Even plain values can give a maximum that is the type's lowest value, or a division by 0.
    boolean isScanned =
        (wild && op.matches(SCANNED))
            || (type == DataType.BOOL && op.matches("Max|reduce_max"))
            || op.equals("JaccardDistance");
    return isScanned ? EITHER : TADPOLE;
  }

  /** The same for an op that may have params, and a result of another type. */
  static Route ofLegacy(String op, DataType type, DataType result, Object[] params, boolean wild) {
    if (op.equals("Assign")) {
      return ofCast(type, result, wild);
    }
    if (op.matches("CompareAnd.*|MatchCondition.*|(First|Last)Index")) {
      int mode = (Integer) params[params.length - 1];
      boolean isLeft =
          (op.startsWith("CompareAnd") && mode >= 12)
              || (type == DataType.FLOAT16 && (mode == 10 || mode == 11))
              || (type == DataType.BFLOAT16 && mode >= 8);
      return isLeft ? ND4J : TADPOLE;
    }
    return ofNamed(op, type, wild);
  }

  static Route ofCast(DataType from, DataType to, boolean wild) {
    if (!from.isFPType() || !to.isIntType()) {
      return from == DataType.UINT16 && to == DataType.FLOAT16 ? ND4J : TADPOLE;
    }
    if (from.width() == 2 || to == DataType.UINT32 || to == DataType.UINT64) {
      return ND4J;
    }
    return wild || !to.isSigned() ? EITHER : TADPOLE;
  }

  private static boolean isLeft(String op, DataType type) {
    boolean isFloat = type.isFPType();
    boolean fitsInt32 = !isFloat && (type.width() < 4 || type == DataType.INT32);
    return op.matches("IGammac?|argamin")
        || (op.matches("Logical.*") && type != DataType.BOOL)
        || (op.matches("[Mm]od") && isFloat)
        || (op.matches("(?i)(Reverse)?Pow|Remainder|FMod|FloorMod|IndexMax") && !isFloat)
        || (op.matches("(?i)ReverseMod|Truncate.*") && !fitsInt32)
        || (op.equals("softmax_bp") && type == DataType.BFLOAT16)
        || (op.equals("LstmClip") && !type.isSigned())
        || (op.matches("Is(Inf|Nan|Finite).*|ReplaceNans") && type == DataType.BFLOAT16)
        || (isFloat
            && type.width() == 2
            && op.matches(
                "(?i)Floor(Div|Mod)|PreciseGELU.*|SafeDivide|Divide_?No_?Nan|.*RelativeError|And|Or|Xor"
                    + "|Not|(Not_?)?Equal(To|s)|Count.*|Any|All|SimpleHamming.*"));
  }
}
