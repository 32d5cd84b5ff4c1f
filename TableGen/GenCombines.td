// The rules of the two GlobalISel combiners.

include "llvm/Target/GlobalISel/Combine.td"

def Disjoint : MIFlagEnum<"Disjoint">;

// A test that reads more than the root instruction. TableGen would run one that
// several rules share before it has matched the others, so each is made unique.
class DeepTest<string rule, string test> {
  string Code = "/* "#rule#" */ return "#test#";";
}

//===-- Offsets -----------------------------------------------------------===//

// $sum is $base plus a constant.
def plus_constant : GICombinePatFrag<(outs root:$sum), (ins $base), [
  (pattern (G_ADD $sum, $base, $addend), (G_CONSTANT $addend, $value)),
  (pattern (G_OR $sum, $base, $addend, (MIFlags Disjoint)),
           (G_CONSTANT $addend, $value))]>;

def plus_two_constants : GICombinePatFrag<(outs root:$sum), (ins $base),
  !foreach(steps, [
      (pattern (G_ADD $sum, $inner, $outerAddend),
               (G_ADD $inner, $base, $innerAddend)),
      (pattern (G_ADD $sum, $inner, $outerAddend),
               (G_OR $inner, $base, $innerAddend, (MIFlags Disjoint))),
      (pattern (G_OR $sum, $inner, $outerAddend, (MIFlags Disjoint)),
               (G_ADD $inner, $base, $innerAddend))],
    !con(steps, (pattern (G_CONSTANT $outerAddend, $outerValue),
                         (G_CONSTANT $innerAddend, $innerValue))))>;

// The instruction, with the operand names of its record.
class Named<Instruction inst> {
  dag Operands = !con(!setdagop(inst.OutOperandList, inst),
                      !setdagop(inst.InOperandList, inst));
  dag Pattern = !dag(inst, ?, !foreach(n, !range(!size(Operands)),
                                       !getdagname(Operands, n)));
}

def offset_fold : GIDefMatchData<"Gen::OffsetFold">;

// An operand of the message comes from the instructions in source. If the test
// accepts them, it says what that operand and its immediate become.
class OffsetRule<Instruction message, dag source, string test>
    : GICombineRule<
  (defs root:$root, offset_fold:$fold),
  !con((match Named<message>.Pattern:$root), source,
       (match "return Offsets."#test#";")),
  (apply [{ Offsets.apply(*${root}, ${fold}); }])>;

defvar Messages = [G_GEN_LOAD, G_GEN_VOLATILE_LOAD, G_GEN_PREFETCH,
                   G_GEN_STORE, G_GEN_ATOMIC, G_GEN_BLOCK_LOAD,
                   G_GEN_BLOCK_STORE];
defvar BlockMessages = [G_GEN_BLOCK2D_LOAD, G_GEN_BLOCK2D_PREFETCH,
                        G_GEN_BLOCK2D_STORE];

multiclass OffsetRules<list<Instruction> messages, dag source, string test> {
  foreach message = messages in
    def _#message : OffsetRule<message, source, test>;
  def "" : GICombineGroup<!foreach(message, messages,
                                   !cast<GICombine>(NAME#"_"#message))>;
}

// load [base + 16]  ->  load [base] + 16
defm fold_message_offset : OffsetRules<Messages,
  (match (plus_constant $address, $base)),
  "foldWhole(*${root}, ${base}.getReg(), ${fold})">;

// load [base + 19 - 7]  ->  load [base] + 12
defm fold_two_offsets : OffsetRules<Messages,
  (match (plus_two_constants $address, $base)),
  "foldWhole(*${root}, ${base}.getReg(), ${fold})">;

// load [base + 0x100011]  ->  load [base + 0x100001] + 0x10
// Neighbours of this access get the same new address, and share it.
defm split_message_offset : OffsetRules<Messages,
  (match (plus_constant $address, $base)),
  "foldPart(*${root}, ${base}.getReg(), ${fold})">;

// load [64]  ->  load [0] + 64
defm fold_constant_address : OffsetRules<Messages,
  (match (G_CONSTANT $address, $value)),
  "foldPart(*${root}, Register(), ${fold})">;

// block2d.load (x + 16, 8)  ->  block2d.load (x, 0) + (16, 8)
multiclass CoordinateRules<string operand, int axis> {
  defvar coordinate = !dag(ins, ?, [operand]);
  defvar test = "foldCoordinate(*${root}, "#axis;
  foreach sum = [plus_constant, plus_two_constants] in
    defm _#sum : OffsetRules<BlockMessages,
      (match !con(!setdagop(coordinate, sum), (sum $term))),
      test#", ${term}.getReg(), ${fold})">;
  defm _constant : OffsetRules<BlockMessages,
    (match !con(!setdagop(coordinate, G_CONSTANT), (G_CONSTANT $value))),
    test#", Register(), ${fold})">;
  def "" : GICombineGroup<!foreach(kind,
      ["_plus_constant", "_plus_two_constants", "_constant"],
      !cast<GICombine>(NAME#kind))>;
}
defm fold_block_x : CoordinateRules<"x", 0>;
defm fold_block_y : CoordinateRules<"y", 1>;

def offset_folds : GICombineGroup<[fold_message_offset, fold_two_offsets,
                                   split_message_offset, fold_constant_address,
                                   fold_block_x, fold_block_y]>;

//===-- Integers ----------------------------------------------------------===//

// trunc (ext a * ext b >> 32)  ->  mulh a, b
multiclass HighProduct<Instruction mulh, string fits> {
  foreach shift = [G_LSHR, G_ASHR] in
    def _#shift : GICombineRule<
      (defs root:$dst),
      (match (G_TRUNC i32:$dst, $high), (shift i64:$high, $product, 32),
             (G_MUL $product, $a, $b),
             DeepTest<NAME#shift,
                      "MRI.hasOneNonDBGUse(${product}.getReg()) && "#
                      fits#"(${a}, 32) && "#fits#"(${b}, 32)">.Code),
      (apply (G_TRUNC i32:$lowA, $a), (G_TRUNC i32:$lowB, $b),
             (mulh $dst, $lowA, $lowB))>;
  def "" : GICombineGroup<!foreach(shift, ["_G_LSHR", "_G_ASHR"],
                                   !cast<GICombine>(NAME#shift))>;
}
defm form_unsigned_high_product : HighProduct<G_UMULH, "fitsUnsigned">;
defm form_signed_high_product : HighProduct<G_SMULH, "fitsSigned">;

// a | b  ->  a + b, for 64-bit values with no common bit
def wide_or_to_add : GICombineRule<
  (defs root:$dst),
  (match (G_OR i64:$dst, $a, $b, (MIFlags Disjoint))),
  (apply (G_ADD $dst, $a, $b))>;

// (x << 32) | zext y  ->  merge y, (trunc x)
class Halves<dag either> : GICombineRule<
  (defs root:$dst),
  (match either, (G_SHL $high, $x, 32), (G_ZEXT $low, i32:$y)),
  (apply (G_TRUNC i32:$top, $x), (G_MERGE_VALUES $dst, $y, $top))>;
def form_halves : Halves<(G_OR i64:$dst, $high, $low)>;
def form_swapped_halves : Halves<(G_OR i64:$dst, $low, $high)>;

// a - b  ->  a + (0 - b), since negation is a source modifier
def sub_to_negated_add : GICombineRule<
  (defs root:$dst),
  (match (G_SUB $dst, $a, $b),
         [{ return !mi_match(${a}.getReg(), MRI, m_ZeroInt()); }]),
  (apply (G_SUB GITypeOf<"$dst">:$negated, (GITypeOf<"$dst"> 0), $b),
         (G_ADD $dst, $a, $negated))>;

// a * b  ->  mul_u16 a, b  or  mul_s16 a, b, when one side fits in 16 bits
class WordProductRule<dag product, Instruction narrow, string fits>
    : GICombineRule<
  (defs root:$dst),
  (match product, "return "#fits#"(${word}, 16);"),
  (apply (narrow $dst, $other, $word))>;
multiclass WordProductRules<dag product> {
  def _unsigned : WordProductRule<product, G_GEN_MUL_U16, "fitsUnsigned">;
  def _signed : WordProductRule<product, G_GEN_MUL_S16, "fitsSigned">;
}
defm word_on_right : WordProductRules<(G_MUL $dst, $other, $word)>;
defm word_on_left : WordProductRules<(G_MUL $dst, $word, $other)>;
def form_word_product : GICombineGroup<[
  word_on_right_unsigned, word_on_right_signed, word_on_left_unsigned,
  word_on_left_signed]>;

// (a << 2) + b  ->  mul_u16 (a, 4) + b, which is one mad
foreach amount = 1...15 in
  def shift_by_#amount#_to_word_product : GICombineRule<
    (defs root:$dst),
    (match (G_SHL i32:$dst, $a, amount), [{ return isOnlyAdded(${dst}); }]),
    (apply (G_GEN_MUL_U16 $dst, $a, (i32 !shl(1, amount))))>;
def shift_to_word_product : GICombineGroup<!foreach(amount, !range(1, 16),
    !cast<GICombine>("shift_by_"#amount#"_to_word_product"))>;

// unmerge (x << 32)  ->  0, (low half of x), and so for the other long shifts
class LongShift<Instruction shift, dag halves> : GICombineRule<
  (defs root:$root),
  (match (G_UNMERGE_VALUES $low, $high, $wide):$root,
         (shift $wide, $x, $amount), (G_CONSTANT $amount, $value),
         DeepTest<NAME, "${value}.getCImm()->getZExtValue() / 32 == 1">.Code),
  !con((apply (G_UNMERGE_VALUES i32:$xLow, i32:$xHigh, $x),
              (G_ADD i32:$rest, $amount, (i32 -32))), halves)>;
def unmerge_long_shl : LongShift<G_SHL,
  (apply (G_SHL $high, $xLow, $rest), (G_CONSTANT $low, (i32 0)))>;
def unmerge_long_lshr : LongShift<G_LSHR,
  (apply (G_LSHR $low, $xHigh, $rest), (G_CONSTANT $high, (i32 0)))>;
def unmerge_long_ashr : LongShift<G_ASHR,
  (apply (G_ASHR $low, $xHigh, $rest), (G_ASHR $high, $xHigh, (i32 31)))>;

//===-- Floating point ----------------------------------------------------===//

// rcp x  ->  fptrunc (rcp (fpext x)), as the math unit has many rules for halves
defvar MathFunctions = [G_GEN_RCP, G_GEN_RSQRT, G_GEN_SQRT, G_GEN_EXP2,
                        G_GEN_LOG2, G_GEN_SIN, G_GEN_COS];
foreach function = MathFunctions in
  def widen_#function : GICombineRule<
    (defs root:$dst),
    (match (function i16:$dst, $x)),
    (apply (G_FPEXT i32:$wide, $x), (function i32:$result, $wide),
           (G_FPTRUNC $dst, $result))>;
def widen_half_math : GICombineGroup<!foreach(function, MathFunctions,
    !cast<GICombine>("widen_"#function))>;

//===-- The combiners -----------------------------------------------------===//

// This runs at every optimisation level: only it can divide by a constant.
def GenPreLegalizerCombiner : GICombiner<"GenPreLegalizerCombinerImpl", [
  offset_folds, form_unsigned_high_product, form_signed_high_product,
  form_halves, form_swapped_halves, wide_or_to_add, sub_to_add,
  copy_prop, commute_constant_to_rhs, constant_fold_binop,
  constant_fold_cast_op, right_identity_zero, right_identity_one_int,
  binop_right_to_zero, mul_to_shl, mulh_to_lshr, urem_pow2_to_mask,
  intdiv_combines, intrem_combines, funnel_shift_to_rotate,
  combine_insert_vec_elts_build_vector, select_constant_cmp,
  combine_fadd_fmul_to_fmad_or_fma, combine_fsub_fmul_to_fmad_or_fma,
  shl_ashr_to_sext_inreg]>;

def GenPostLegalizerCombiner : GICombiner<"GenPostLegalizerCombinerImpl", [
  copy_prop, commute_constant_to_rhs, constant_fold_binop, right_identity_zero,
  right_identity_one_int, binop_right_to_zero, binop_left_to_zero, mul_to_shl,
  redundant_and, redundant_sext_inreg, overlapping_and, fneg_fneg_fold,
  unmerge_merge, merge_unmerge, unmerge_cst, unmerge_zext_to_zext,
  unmerge_long_shl, unmerge_long_lshr, unmerge_long_ashr, merge_of_x_and_zero,
  sub_to_add, sub_to_negated_add, form_word_product, shift_to_word_product,
  widen_half_math]>;
