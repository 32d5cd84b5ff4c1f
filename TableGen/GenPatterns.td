// Selection patterns for arithmetic. They name types and options; the selector
// adds the lanes and the destination's stride, which follow from its class.

// The values of Gen::Type.
defvar UW = 2;
defvar W = 3;
defvar UD = 4;
defvar D = 5;
defvar UQ = 6;
defvar Q = 7;
defvar HF = 8;
defvar F = 9;
defvar DF = 10;

// Parts of a packed Gen::Control.
defvar GE = !shl(4, 8);
defvar LT = !shl(5, 8);
defvar Saturate = !shl(1, 12);

//===-- Sources -----------------------------------------------------------===//

// What may be folded into a source: the values of Gen::Fold.
defvar Imm = 1;
defvar Imm16 = 2;
defvar Negate = 4;
defvar Abs = 8;
defvar Invert = 16;
defvar Words = 32;
defvar Bytes = 64;
defvar Widen = 128;
defvar Aligned = 256;

// Matches any value, and gives a register or immediate and its region.
multiclass SourceKind<int type, list<int> folds = []> {
  defvar mask = !foldl(0, folds, all, fold, !or(all, fold));
  def "" : ComplexPattern<untyped, 2, NAME>;
  def Matcher
      : GIComplexOperandMatcher<s32, "selectSource<"#type#", "#mask#">">,
        GIComplexPatternEquiv<!cast<ComplexPattern>(NAME)>;
}

// Only src0 may be a byte, and only the last source an immediate.
defm Int0 : SourceKind<D, [Negate, Abs, Words, Bytes]>;
defm Int1 : SourceKind<D, [Negate, Abs, Words, Imm]>;
defm Signed0 : SourceKind<D, [Words, Bytes]>;
defm Signed1 : SourceKind<D, [Words, Imm]>;
defm Unsigned0 : SourceKind<UD, [Words, Bytes]>;
defm Unsigned1 : SourceKind<UD, [Words, Imm]>;
defm Logic0 : SourceKind<UD, [Invert, Words, Bytes]>;
defm Logic1 : SourceKind<UD, [Invert, Words, Imm]>;
defm Dword : SourceKind<UD>;
defm DwordOrImm : SourceKind<UD, [Imm]>;
defm SignedDword : SourceKind<D>;
defm SignedDwordOrImm : SourceKind<D, [Imm]>;
defm Addend : SourceKind<D, [Negate, Words]>;
defm AddendOrImm : SourceKind<D, [Negate, Words, Imm16]>;
// The lanes of src2 must lie as the destination's do.
defm LastAddend : SourceKind<D, [Negate, Words, Imm16, Aligned]>;
// No factor of a product with a word takes a modifier.
defm Multiplicand : SourceKind<D, [Words]>;
defm UnsignedFactor : SourceKind<UW, [Imm, Aligned]>;
defm SignedFactor : SourceKind<W, [Imm, Aligned]>;
defm UnsignedWord : SourceKind<UW, [Imm]>;
defm SignedWord : SourceKind<W, [Imm]>;
defm Long0 : SourceKind<Q, [Negate, Widen]>;
defm Long1 : SourceKind<Q, [Negate, Widen, Imm]>;
defm LongShifted : SourceKind<Q, [Widen]>;
defm SignedLong : SourceKind<Q>;
defm UnsignedLong : SourceKind<UQ>;
// A dword beside qwords, which must have their stride.
defm LongAmount : SourceKind<UD, [Widen, Imm]>;
defm Half : SourceKind<HF, [Negate, Abs]>;
defm HalfOrImm : SourceKind<HF, [Negate, Abs, Imm]>;
defm Float : SourceKind<F, [Negate, Abs]>;
defm FloatOrImm : SourceKind<F, [Negate, Abs, Imm]>;
defm Double : SourceKind<DF, [Negate, Abs]>;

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
def inner_mul_u16 : Absorbed<mul_u16>;
def inner_mul_s16 : Absorbed<mul_s16>;

class Unary<SDPatternOperator op, ValueType vt, Instruction inst, int type,
            ComplexPattern a, int control = 0>
    : Pat<(vt (op (vt (a untyped:$a, i64:$aRegion)))),
          (inst type, $a, $aRegion, control)>;

class Binary<SDPatternOperator op, ValueType vt, Instruction inst, int type,
             ComplexPattern a, ComplexPattern b, int control = 0,
             ValueType bType = vt>
    : Pat<(vt (op (vt (a untyped:$a, i64:$aRegion)),
                  (bType (b untyped:$b, i64:$bRegion)))),
          (inst type, $a, $aRegion, $b, $bRegion, control)>;

//===-- Integers ----------------------------------------------------------===//

def : Binary<add, i32, ADD, D, Int0, Int1>;
def : Binary<uaddsat, i32, ADD, UD, Unsigned0, Unsigned1, Saturate>;
def : Binary<saddsat, i32, ADD, D, Signed0, Signed1, Saturate>;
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

def : Pat<(i32 (add (inner_add (i32 (AddendOrImm untyped:$a, i64:$aRegion)),
                               (i32 (Addend untyped:$b, i64:$bRegion))),
                    (i32 (LastAddend untyped:$c, i64:$cRegion)))),
          (ADD3 D, $a, $aRegion, $b, $bRegion, $c, $cRegion, 0)>;

multiclass WordProduct<SDNode op, PatFrag inner, ComplexPattern word,
                       ComplexPattern factor> {
  def : Binary<op, i32, MUL, D, Multiplicand, word>;
  def : Pat<(i32 (add (inner (i32 (Multiplicand untyped:$a, i64:$aRegion)),
                             (i32 (factor untyped:$b, i64:$bRegion))),
                      (i32 (AddendOrImm untyped:$c, i64:$cRegion)))),
            (MAD D, $c, $cRegion, $a, $aRegion, $b, $bRegion, 0)>;
}
defm : WordProduct<mul_u16, inner_mul_u16, UnsignedWord, UnsignedFactor>;
defm : WordProduct<mul_s16, inner_mul_s16, SignedWord, SignedFactor>;

def : Binary<add, i64, ADD, Q, Long0, Long1>;
def : Binary<shl, i64, SHL, Q, LongShifted, LongAmount, 0, i32>;
def : Binary<srl, i64, SHR, UQ, UnsignedLong, LongAmount, 0, i32>;
def : Binary<rotl, i64, ROL, UQ, UnsignedLong, LongAmount, 0, i32>;
def : Binary<rotr, i64, ROR, UQ, UnsignedLong, LongAmount, 0, i32>;
def : Binary<sra, i64, ASR, Q, SignedLong, LongAmount, 0, i32>;

//===-- Floating point ----------------------------------------------------===//

multiclass FloatArithmetic<ValueType vt, int type, ComplexPattern reg,
                           ComplexPattern last> {
  def : Binary<fadd, vt, ADD, type, reg, last>;
  def : Binary<fmul, vt, MUL, type, reg, last>;
  // With a condition, sel prefers a number to a NaN.
  def : Binary<fminnum, vt, SEL, type, reg, last, LT>;
  def : Binary<fmaxnum, vt, SEL, type, reg, last, GE>;
  def : Pat<(vt (fma (vt (reg untyped:$a, i64:$aRegion)),
                     (vt (reg untyped:$b, i64:$bRegion)),
                     (vt (reg untyped:$c, i64:$cRegion)))),
            (MAD type, $c, $cRegion, $a, $aRegion, $b, $bRegion, 0)>;
}
defm : FloatArithmetic<f16, HF, Half, HalfOrImm>;
defm : FloatArithmetic<f32, F, Float, FloatOrImm>;
defm : FloatArithmetic<f64, DF, Double, Double>;

def : Unary<ffloor, f32, RNDD, F, Float>;
def : Unary<fceil, f32, RNDU, F, Float>;
def : Unary<ftrunc, f32, RNDZ, F, Float>;
def : Unary<frint, f32, RNDE, F, Float>;
def : Unary<froundeven, f32, RNDE, F, Float>;

// The last argument is a Gen::MathFunction.
def : Unary<gen_rcp, f32, MATH, F, Float, 1>;
def : Unary<gen_log2, f32, MATH, F, Float, 2>;
def : Unary<gen_exp2, f32, MATH, F, Float, 3>;
def : Unary<gen_sqrt, f32, MATH, F, Float, 4>;
def : Unary<gen_rsqrt, f32, MATH, F, Float, 5>;
def : Unary<gen_sin, f32, MATH, F, Float, 6>;
def : Unary<gen_cos, f32, MATH, F, Float, 7>;
