// Instructions that selection emits and later passes expand.

let isPseudo = true, isCodeGenOnly = true in {

// The low and high half of a 32 x 32 bit product: a mul into the accumulator,
// then macl or mach. src0 is a register.
let SchedRW = [WriteProduct] in {
  def MUL_LO : RegionInstruction<true, 2>, Unmodified;
  def MUL_HI : RegionInstruction<true, 2>, Unmodified;
}

// Lane i gets the dword or qword that src0 holds for lane src1[i] modulo the
// kernel's width, even if that lane is disabled. src1 is a register; when it is
// uniform the destination may be too. gen-constrain turns src1 into byte offsets.
let isConvergent = true, Constraints = "@earlyclobber $dst",
    SchedRW = [WriteShuffle], Types = [Integers, Longs] in
def SHUFFLE : RegionInstruction<true, 2>, Unmodified;

// Waits until the message that writes src0 has completed.
let hasSideEffects = true in
def WAIT : RegionInstruction<false, 1>;

// Builds a value from pieces, as one parallel copy. Each piece is three
// operands: a register or immediate, its region, and its region in $dst. A
// piece of a per-lane value covers the enabled lanes, and one of a uniform
// value is a single element. What no piece covers is undefined.
def COLLECT : GenInstruction<(outs AnyReg:$dst), (ins variable_ops)>;

let isTerminator = true, isBranch = true in {
  let isBarrier = true in
  def BR : GenInstruction<(outs), (ins BranchTarget:$target)>;

  // The lanes whose flag is set (or clear, with $invert) go to $target. With
  // $uniform all lanes agree, and so does bit 0 even if its lane is disabled.
  def BR_COND : GenInstruction<(outs),
      (ins Flag:$flag, i1imm:$invert, i1imm:$uniform, BranchTarget:$target)>;
}

// Ends the thread. A kernel has one, which all its lanes reach.
let isTerminator = true, isReturn = true, isBarrier = true,
    hasSideEffects = true in
def END : GenInstruction<(outs), (ins)>;

}
