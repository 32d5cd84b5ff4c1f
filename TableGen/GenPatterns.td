// Selection patterns for arithmetic. They name types and options; the selector
// adds the lanes and the destination's stride, which follow from its class.

// The parts of a packed Gen::Control.
class With<ConditionCode cond = CondNone, bit saturate = false,
           int function = 0> {
  int Bits = !or(!shl(function, ControlFunction.Value),
                 !shl(cond.Value, ControlCond.Value),
                 !shl(saturate, ControlSaturate.Value));
}
defvar GE = With<CondGE>.Bits;
defvar LT = With<CondLT>.Bits;
defvar Saturated = With<saturate = true>.Bits;

// A type alone is also the packed region of a destination or an immediate.
defvar UD = !cast<int>(TypeUD.Value);
defvar D = !cast<int>(TypeD.Value);
defvar UW = !cast<int>(TypeUW.Value);
defvar W = !cast<int>(TypeW.Value);
defvar UQ = !cast<int>(TypeUQ.Value);
defvar Q = !cast<int>(TypeQ.Value);
defvar HF = !cast<int>(TypeHF.Value);
defvar F = !cast<int>(TypeF.Value);
defvar DF = !cast<int>(TypeDF.Value);

//===-- Sources -----------------------------------------------------------===//

// What may be folded into a source. Selection.h explains each.
defvar Imm = "FoldImm";
defvar Imm16 = "FoldImm16";
defvar Negate = "FoldNegate";
defvar Abs = "FoldAbs";
defvar Invert = "FoldInvert";
defvar Words = "FoldWords";
defvar Bytes = "FoldBytes";
defvar LaneBytes = "FoldLaneBytes";
defvar Widen = "FoldWiden";
defvar Aligned = "KeepAligned";

// Matches any value, and gives a register or immediate and its region.
multiclass SourceKind<ElementType type, list<string> folds = []> {
  defvar mask = !foldl("0", folds, all, fold, all#" | Gen::"#fold);
  def "" : ComplexPattern<untyped, 2, NAME>;
  def Matcher
      : GIComplexOperandMatcher<s32,
            "selectSource<Gen::Type::"#type.Name#", "#mask#">">,
        GIComplexPatternEquiv<!cast<ComplexPattern>(NAME)>;
}

// Only src0 may be a byte, and only the last source an immediate.
defm Int0 : SourceKind<TypeD, [Negate, Abs, Words, Bytes]>;
defm Int1 : SourceKind<TypeD, [Negate, Abs, Words, Imm]>;
defm Signed0 : SourceKind<TypeD, [Words, Bytes]>;
defm Signed1 : SourceKind<TypeD, [Words, Imm]>;
defm Unsigned0 : SourceKind<TypeUD, [Words, Bytes]>;
defm Unsigned1 : SourceKind<TypeUD, [Words, Imm]>;
defm Logic0 : SourceKind<TypeUD, [Invert, Words, Bytes]>;
defm Logic1 : SourceKind<TypeUD, [Invert, Words, Imm]>;
defm Dword : SourceKind<TypeUD>;
defm DwordOrImm : SourceKind<TypeUD, [Imm]>;
defm SignedDword : SourceKind<TypeD>;
defm SignedDwordOrImm : SourceKind<TypeD, [Imm]>;
defm Addend : SourceKind<TypeD, [Negate, Words]>;
defm AddendOrImm : SourceKind<TypeD, [Negate, Words, Imm16]>;
// The lanes of src2 must lie as the destination's do.
defm LastAddend : SourceKind<TypeD, [Negate, Words, Imm16, Aligned]>;
// No factor of a product with a word takes a modifier.
defm Multiplicand : SourceKind<TypeD, [Words]>;
defm UnsignedFactor : SourceKind<TypeUW, [Imm, Aligned]>;
defm SignedFactor : SourceKind<TypeW, [Imm, Aligned]>;
defm UnsignedWord : SourceKind<TypeUW, [Imm]>;
defm SignedWord : SourceKind<TypeW, [Imm]>;
defm Word : SourceKind<TypeUW>;
// Only f is converted from a byte or word, and not from a scalar byte.
defm SignedForFloat : SourceKind<TypeD, [Words, LaneBytes, Aligned]>;
defm UnsignedForFloat : SourceKind<TypeUD, [Words, LaneBytes, Aligned]>;
defm AlignedSigned : SourceKind<TypeD, [Aligned]>;
defm AlignedUnsigned : SourceKind<TypeUD, [Aligned]>;
defm Long0 : SourceKind<TypeQ, [Negate, Widen]>;
defm Long1 : SourceKind<TypeQ, [Negate, Widen, Imm]>;
defm LongShifted : SourceKind<TypeQ, [Widen]>;
defm SignedLong : SourceKind<TypeQ>;
defm UnsignedLong : SourceKind<TypeUQ>;
// A dword beside qwords, which must have their stride.
defm LongAmount : SourceKind<TypeUD, [Widen, Imm]>;
defm Half : SourceKind<TypeHF, [Negate, Abs]>;
defm HalfOrImm : SourceKind<TypeHF, [Negate, Abs, Imm]>;
defm Float : SourceKind<TypeF, [Negate, Abs]>;
defm FloatOrImm : SourceKind<TypeF, [Negate, Abs, Imm]>;
defm Double : SourceKind<TypeDF, [Negate, Abs]>;

//===-- Operators ---------------------------------------------------------===//

multiclass Node<Instruction generic, SDTypeProfile profile> {
  def "" : SDNode<"GenISD::"#NAME, profile>;
  def : GINodeEquiv<generic, !cast<SDNode>(NAME)>;
}

defm mul_u16 : Node<G_GEN_MUL_U16, SDTIntBinOp>;
defm mul_s16 : Node<G_GEN_MUL_S16, SDTIntBinOp>;
defm gen_rcp : Node<G_GEN_RCP, SDTFPUnaryOp>;
defm gen_log2 : Node<G_GEN_LOG2, SDTFPUnaryOp>;
defm gen_exp2 : Node<G_GEN_EXP2, SDTFPUnaryOp>;
defm gen_sqrt : Node<G_GEN_SQRT, SDTFPUnaryOp>;
defm gen_rsqrt : Node<G_GEN_RSQRT, SDTFPUnaryOp>;
defm gen_sin : Node<G_GEN_SIN, SDTFPUnaryOp>;
defm gen_cos : Node<G_GEN_COS, SDTFPUnaryOp>;

// An operation that its only user may absorb.
class Absorbed<SDNode op> : PatFrag<(ops node:$a, node:$b),
                                    (op node:$a, node:$b), [{ return true; }]> {
  let GISelPredicateCode = [{ return Gen::canAbsorb(MI); }];
}
def inner_add : Absorbed<add>;
def inner_fmaxnum : Absorbed<fmaxnum>;
def inner_mul_u16 : Absorbed<mul_u16>;
def inner_mul_s16 : Absorbed<mul_s16>;

class Unary<SDPatternOperator op, ValueType vt, Instruction inst, int type,
            ComplexPattern a, int control = 0, ValueType aType = vt>
    : Pat<(vt (op (aType (a i64:$a, i64:$aRegion)))),
          (inst type, $a, $aRegion, control)>;

class Binary<SDPatternOperator op, ValueType vt, Instruction inst, int type,
             ComplexPattern a, ComplexPattern b, int control = 0,
             ValueType bType = vt>
    : Pat<(vt (op (vt (a i64:$a, i64:$aRegion)),
                  (bType (b i64:$b, i64:$bRegion)))),
          (inst type, $a, $aRegion, $b, $bRegion, control)>;

//===-- Integers ----------------------------------------------------------===//

def : Binary<add, i32, ADD, D, Int0, Int1>;
def : Binary<uaddsat, i32, ADD, UD, Unsigned0, Unsigned1, Saturated>;
def : Binary<saddsat, i32, ADD, D, Signed0, Signed1, Saturated>;
def : Binary<mul, i32, MUL_LO, UD, Dword, DwordOrImm>;
def : Binary<mulhu, i32, MUL_HI, UD, Dword, DwordOrImm>;
def : Binary<mulhs, i32, MUL_HI, D, SignedDword, SignedDwordOrImm>;
def : Binary<smin, i32, SEL, D, Signed0, Signed1, LT>;
def : Binary<smax, i32, SEL, D, Signed0, Signed1, GE>;
def : Binary<umin, i32, SEL, UD, Unsigned0, Unsigned1, LT>;
def : Binary<umax, i32, SEL, UD, Unsigned0, Unsigned1, GE>;
def : Binary<shl, i32, SHL, D, Signed0, Unsigned1>;
def : Binary<srl, i32, SHR, UD, Unsigned0, Unsigned1>;
def : Binary<sra, i32, ASR, D, SignedDword, Unsigned1>;
def : Binary<rotl, i32, ROL, UD, Dword, DwordOrImm>;
def : Binary<rotr, i32, ROR, UD, Dword, DwordOrImm>;
def : Unary<ctlz, i32, LZD, UD, Dword>;
def : Unary<cttz_zero_undef, i32, FBL, UD, Dword>;
def : Unary<ctpop, i32, CBIT, UD, Dword>;
def : Unary<bitreverse, i32, BFREV, UD, Dword>;

// A boolean in a register is a dword of zeros or of ones.
foreach vt = [i1, i32] in {
  def : Binary<and, vt, AND, UD, Logic0, Logic1>;
  def : Binary<or, vt, OR, UD, Logic0, Logic1>;
  def : Binary<xor, vt, XOR, UD, Logic0, Logic1>;
}

def : Pat<(i32 (add (inner_add (i32 (AddendOrImm i64:$a, i64:$aRegion)),
                               (i32 (Addend i64:$b, i64:$bRegion))),
                    (i32 (LastAddend i64:$c, i64:$cRegion)))),
          (ADD3 D, $a, $aRegion, $b, $bRegion, $c, $cRegion, 0)>;

multiclass WordProduct<SDNode op, PatFrag inner, ComplexPattern word,
                       ComplexPattern factor> {
  def : Binary<op, i32, MUL, D, Multiplicand, word>;
  def : Pat<(i32 (add (inner (i32 (Multiplicand i64:$a, i64:$aRegion)),
                             (i32 (factor i64:$b, i64:$bRegion))),
                      (i32 (AddendOrImm i64:$c, i64:$cRegion)))),
            (MAD D, $c, $cRegion, $a, $aRegion, $b, $bRegion, 0)>;
}
defm : WordProduct<mul_u16, inner_mul_u16, UnsignedWord, UnsignedFactor>;
defm : WordProduct<mul_s16, inner_mul_s16, SignedWord, SignedFactor>;

// dp4a takes in the sum that its result goes to.
multiclass ByteDot<Instruction generic, ComplexPattern left,
                   ComplexPattern right, int type, int zeroType,
                   SDNode saturatingAdd> {
  defm _dot : Node<generic, SDTIntBinOp>;
  defvar dot = !cast<SDNode>(NAME#"_dot");
  def _inner : Absorbed<dot>;
  defvar inner = !cast<PatFrag>(NAME#"_inner");
  def : Pat<(i32 (dot (i32 (left i64:$a, i64:$aRegion)),
                      (i32 (right i64:$b, i64:$bRegion)))),
            (DP4A type, 0, zeroType, $a, $aRegion, $b, $bRegion, 0)>;
  let AddedComplexity = 10 in
  foreach sum = [add, saturatingAdd] in
    def : Pat<(i32 (sum (inner (i32 (left i64:$a, i64:$aRegion)),
                               (i32 (right i64:$b, i64:$bRegion))),
                        (i32 (right i64:$c, i64:$cRegion)))),
              (DP4A type, $c, $cRegion, $a, $aRegion, $b, $bRegion,
                    !if(!eq(sum, add), 0, Saturated))>;
}
defm uu : ByteDot<G_GEN_DOT_UU, Dword, AlignedUnsigned, UD, UW, uaddsat>;
defm us : ByteDot<G_GEN_DOT_US, Dword, AlignedSigned, D, W, saddsat>;
defm ss : ByteDot<G_GEN_DOT_SS, SignedDword, AlignedSigned, D, W, saddsat>;

def : Binary<add, i64, ADD, Q, Long0, Long1>;
def : Binary<shl, i64, SHL, Q, LongShifted, LongAmount, 0, i32>;
def : Binary<srl, i64, SHR, UQ, UnsignedLong, LongAmount, 0, i32>;
def : Binary<rotl, i64, ROL, UQ, UnsignedLong, LongAmount, 0, i32>;
def : Binary<rotr, i64, ROR, UQ, UnsignedLong, LongAmount, 0, i32>;
def : Binary<sra, i64, ASR, Q, SignedLong, LongAmount, 0, i32>;

//===-- Floating point ----------------------------------------------------===//

def fp_zero : FPImmLeaf<fAny, [{ return Imm.isExactlyValue(0.0); }]>;
def fp_one : FPImmLeaf<fAny, [{ return Imm.isExactlyValue(1.0); }]>;

multiclass FloatArithmetic<ValueType vt, int type, ComplexPattern reg,
                           ComplexPattern last> {
  def : Binary<fadd, vt, ADD, type, reg, last>;
  def : Binary<fmul, vt, MUL, type, reg, last>;
  // With a condition, sel prefers a number to a NaN.
  def : Binary<fminnum, vt, SEL, type, reg, last, LT>;
  def : Binary<fmaxnum, vt, SEL, type, reg, last, GE>;
  def : Pat<(vt (fma (vt (reg i64:$a, i64:$aRegion)),
                     (vt (reg i64:$b, i64:$bRegion)),
                     (vt (reg i64:$c, i64:$cRegion)))),
            (MAD type, $c, $cRegion, $a, $aRegion, $b, $bRegion, 0)>;
  // Saturation too makes zero of a NaN.
  def : Pat<(vt (fminnum (inner_fmaxnum (vt (reg i64:$a, i64:$aRegion)),
                                        (vt fp_zero)), (vt fp_one))),
            (MOV type, $a, $aRegion, Saturated)>;
}
defm : FloatArithmetic<f16, HF, Half, HalfOrImm>;
defm : FloatArithmetic<f32, F, Float, FloatOrImm>;
defm : FloatArithmetic<f64, DF, Double, Double>;

def : Unary<ffloor, f32, RNDD, F, Float>;
def : Unary<fceil, f32, RNDU, F, Float>;
def : Unary<ftrunc, f32, RNDZ, F, Float>;
def : Unary<frint, f32, RNDE, F, Float>;
def : Unary<froundeven, f32, RNDE, F, Float>;

// Integer logic leaves denormals and NaNs as they are, whatever the mode.
multiclass SignBit<ValueType vt, ComplexPattern raw, int sign> {
  def : Pat<(vt (fneg (vt (raw i64:$a, i64:$aRegion)))),
            (XOR UD, $a, $aRegion, sign, UD, 0)>;
  def : Pat<(vt (fabs (vt (raw i64:$a, i64:$aRegion)))),
            (AND UD, $a, $aRegion, !xor(sign, 0xFFFFFFFF), UD, 0)>;
}
defm : SignBit<f16, Word, 0x8000>;
defm : SignBit<f32, Dword, 0x80000000>;

class MathUnit<SDNode op, MathCode function>
    : Unary<op, f32, MATH, F, Float, With<function = function.Value>.Bits>;
def : MathUnit<gen_rcp, MathInv>;
def : MathUnit<gen_log2, MathLog>;
def : MathUnit<gen_exp2, MathExp>;
def : MathUnit<gen_sqrt, MathSqrt>;
def : MathUnit<gen_rsqrt, MathRsqrt>;
def : MathUnit<gen_sin, MathSin>;
def : MathUnit<gen_cos, MathCos>;

//===-- Conversions -------------------------------------------------------===//

// Those with 64 bits on one side alone need a second move, and are in C++.
class Convert<SDPatternOperator op, ValueType to, int type, ValueType from,
              ComplexPattern source>
    : Unary<op, to, MOV, type, source, 0, from>;

def : Convert<fpextend, f32, F, f16, Half>;
def : Convert<fpround, f16, HF, f32, Float>;
def : Convert<sint_to_fp, f16, HF, i32, AlignedSigned>;
def : Convert<uint_to_fp, f16, HF, i32, AlignedUnsigned>;
def : Convert<sint_to_fp, f32, F, i32, SignedForFloat>;
def : Convert<uint_to_fp, f32, F, i32, UnsignedForFloat>;
def : Convert<sint_to_fp, f64, DF, i64, SignedLong>;
def : Convert<uint_to_fp, f64, DF, i64, UnsignedLong>;

// A conversion to an integer saturates, and makes zero of a NaN.
defm gen_fptosi_sat : Node<G_FPTOSI_SAT, SDTFPToIntOp>;
defm gen_fptoui_sat : Node<G_FPTOUI_SAT, SDTFPToIntOp>;
foreach op = [fp_to_sint, gen_fptosi_sat] in {
  def : Convert<op, i32, D, f32, Float>;
  def : Convert<op, i64, Q, f64, Double>;
}
foreach op = [fp_to_uint, gen_fptoui_sat] in {
  def : Convert<op, i32, UD, f32, Float>;
  def : Convert<op, i64, UQ, f64, Double>;
}

//===-- Branches ----------------------------------------------------------===//

def : Pat<(br bb:$target), (BR bb:$target)>;
