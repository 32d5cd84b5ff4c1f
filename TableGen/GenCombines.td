// The rules of the two GlobalISel combiners.

include "llvm/Target/GlobalISel/Combine.td"

//===-- Offsets -----------------------------------------------------------===//

def offset_fold_info : GIDefMatchData<"Gen::OffsetFold">;

class OffsetRule<dag opcodes, string matcher> : GICombineRule<
  (defs root:$root, offset_fold_info:$fold),
  !con((match opcodes:$root),
       (match "return Offsets."#matcher#"(*${root}, ${fold});")),
  (apply [{ Offsets.apply(*${root}, ${fold}); }])>;

defvar Messages = (wip_match_opcode G_GEN_LOAD, G_GEN_VOLATILE_LOAD,
                   G_GEN_PREFETCH, G_GEN_STORE, G_GEN_ATOMIC);
defvar BlockMessages = (wip_match_opcode G_GEN_BLOCK2D_LOAD,
                        G_GEN_BLOCK2D_PREFETCH, G_GEN_BLOCK2D_STORE);

// load [base + 16 - 4]  ->  load [base] + 12
def fold_message_offset : OffsetRule<Messages, "matchWholeOffset">;

// load [base + 0x100011]  ->  load [base + 0x100001] + 0x10
// Neighbours of this access get the same new address, and share it.
def split_message_offset : OffsetRule<Messages, "matchSplitOffset">;

// load [64]  ->  load [0] + 64
def fold_constant_address : OffsetRule<Messages, "matchConstantAddress">;

// block2d.load (x + 16, y + 8)  ->  block2d.load (x, y) + (16, 8)
def fold_block_x : OffsetRule<BlockMessages, "matchBlockX">;
def fold_block_y : OffsetRule<BlockMessages, "matchBlockY">;

def offset_folds : GICombineGroup<[fold_message_offset, split_message_offset,
                                   fold_constant_address, fold_block_x,
                                   fold_block_y]>;

//===-- Integers ----------------------------------------------------------===//

class RewriteRule<dag opcodes, string matcher> : GICombineRule<
  (defs root:$root, build_fn_matchinfo:$build),
  !con((match opcodes:$root),
       (match "return Integers."#matcher#"(*${root}, ${build});")),
  (apply [{ Helper.applyBuildFn(*${root}, ${build}); }])>;

// trunc (ext a * ext b >> 32)  ->  mulh a, b
def form_high_product
    : RewriteRule<(wip_match_opcode G_TRUNC), "matchHighProduct">;

// a | b  ->  a + b, for 64-bit values with no common bit
def wide_or_to_add : RewriteRule<(wip_match_opcode G_OR), "matchWideOr">;

// (x << 32) | zext y  ->  merge y, (trunc x)
def form_halves : RewriteRule<(wip_match_opcode G_OR), "matchHalves">;

// a - b  ->  a + (0 - b), since negation is a source modifier
def sub_to_negated_add : RewriteRule<(wip_match_opcode G_SUB), "matchSub">;

// a * b  ->  mul_u16 a, b  or  mul_s16 a, b, when one side fits in 16 bits
def form_word_product
    : RewriteRule<(wip_match_opcode G_MUL), "matchWordProduct">;

// (a << 2) + b  ->  mul_u16 (a, 4) + b, which is one mad
def shift_to_word_product
    : RewriteRule<(wip_match_opcode G_SHL), "matchScaledAddend">;

// unmerge (x << 32)  ->  0, (low half of x), and so for the other long shifts
def unmerge_long_shift
    : RewriteRule<(wip_match_opcode G_UNMERGE_VALUES), "matchShiftedHalves">;

//===-- The combiners -----------------------------------------------------===//

// This runs at every optimisation level: only it can divide by a constant.
def GenPreLegalizerCombiner : GICombiner<"GenPreLegalizerCombinerImpl", [
  offset_folds, form_high_product, form_halves, wide_or_to_add,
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
  unmerge_long_shift, merge_of_x_and_zero, sub_to_add, sub_to_negated_add,
  form_word_product, shift_to_word_product]>;
