// The operand lists of hardware instructions, the same in MIR and in MCInst.
//
// The destination and each source is a pair: a register (or an immediate
// source) and a packed Gen::Region. Every instruction ends with the four
// operands of `Tail`. Base/Operands.h has the accessors.

let OperandType = "OPERAND_IMMEDIATE" in {
  def RegionOp : Operand<i64>;
  def ControlOp : Operand<i64>;
  def SWSBOp : OperandWithDefaultOps<i64, (ops (i64 0))>;
}

// A register, an immediate, or a symbol's address.
def Source : Operand<i64>;
def BranchTarget : Operand<OtherVT>;

// The flag that predicates the instruction, and the flag that its condition
// writes. The hardware has one field for both, so they must end up equal.
def PredicateOp : OperandWithDefaultOps<i1, (ops (i1 zero_reg))>;
def CondFlagOp : OptionalDefOperand<i1, (ops Flag), (ops (i1 zero_reg))>;

defvar Tail = (ins ControlOp:$control, PredicateOp:$predicate,
                   CondFlagOp:$condFlag, SWSBOp:$swsb);

defvar SourceLists = [
  (ins),
  (ins Source:$src0, RegionOp:$src0Region),
  (ins Source:$src0, RegionOp:$src0Region, Source:$src1, RegionOp:$src1Region),
  (ins Source:$src0, RegionOp:$src0Region, Source:$src1, RegionOp:$src1Region,
       Source:$src2, RegionOp:$src2Region)];

class GenInstruction<dag outs, dag ins> : Instruction {
  let Namespace = "Gen";
  let OutOperandList = outs;
  let InOperandList = ins;
  let hasSideEffects = false;
  let mayLoad = false;
  let mayStore = false;
}

class Mask<list<TypeSet> sets> {
  int Value = !foldl(0, sets, all, set, !or(all, set.Value));
}

// Gen::Form reads these properties.
class RegionInstruction<bit hasDst, int numSources, dag extra = (ins)>
    : GenInstruction<!if(hasDst, (outs AnyReg:$dst), (outs)),
                     !con(!if(hasDst, (ins RegionOp:$dstRegion), (ins)),
                          SourceLists[numSources], extra, Tail)> {
  bit IsSend = false;
  UnitCode Unit = !if(hasDst, UnitByDestination, UnitNone);
  let SchedRW = [!if(hasDst, WriteALU, WriteControl)];
  // What the destination and the sources may be.
  list<TypeSet> Types = [Integers];
  // The results on which a condition acts as a compare with zero would.
  list<TypeSet> TestedTypes = [];
  ModifierCode Modifiers = ModifiersArithmetic;
  bit Saturates = false;
  // An integer result may go to any region of dwords.
  bit WritesAnyRegion = false;
  // It reads and writes acc0 without naming it.
  bit UsesAccumulator = false;
  // With floats, any operand may be an accumulator.
  bit TakesAccumulators = false;

  let TSFlags = !or(!shl(1, FormHasRegions.Value),
                    !shl(hasDst, FormHasDst.Value),
                    !shl(numSources, FormNumSources.Value),
                    !shl(IsSend, FormIsSend.Value),
                    !shl(Unit.Value, FormUnit.Value),
                    !shl(Mask<Types>.Value, FormTypes.Value),
                    !shl(Mask<TestedTypes>.Value, FormTestedTypes.Value),
                    !shl(Modifiers.Value, FormModifiers.Value),
                    !shl(Saturates, FormSaturates.Value),
                    !shl(WritesAnyRegion, FormWritesAnyRegion.Value),
                    !shl(UsesAccumulator, FormUsesAccumulator.Value),
                    !shl(TakesAccumulators, FormTakesAccumulators.Value));
}

// Which fields of GenEncoding.td an instruction has.
class Format;
def BasicFormat : Format;
def TernaryFormat : Format;
def SystolicFormat : Format;
def MessageFormat : Format;
// With one or two labels.
def JumpFormat : Format;
// With a source that holds the target.
def CallFormat : Format;
def SyncFormat : Format;
def BareFormat : Format;

class HardwareInstruction<string mnemonic, bits<7> opcode, Format format,
                          bit hasDst, int numSources, dag extra = (ins)>
    : RegionInstruction<hasDst, numSources, extra> {
  let AsmString = mnemonic;
  let Size = 16;
  Instruction Opcode = !cast<Instruction>(NAME);
  bits<7> HardwareOpcode = opcode;
  Format Layout = format;
  bit IsCompactable = !or(!eq(format, BasicFormat), !eq(format, TernaryFormat),
                          !eq(format, SystolicFormat), !eq(format, SyncFormat));
  // The low bits of the result are the same for signed and unsigned operands.
  bit IgnoresSign = false;
}

class ALU<string mnemonic, bits<7> opcode, int numSources,
          list<TypeSet> types = [Integers]>
    : HardwareInstruction<mnemonic, opcode,
                          !if(!eq(numSources, 3), TernaryFormat, BasicFormat),
                          true, numSources> {
  let Types = types;
}

// What an instruction can do, to be listed after its class.
class Saturating { bit Saturates = true; }
class Signless { bit IgnoresSign = true; }
class AnyRegion { bit WritesAnyRegion = true; }
class Accumulating { bit TakesAccumulators = true; }
class Unmodified { ModifierCode Modifiers = ModifiersNone; }
class Tests<list<TypeSet> types> { list<TypeSet> TestedTypes = types; }

class Logic<string mnemonic, bits<7> opcode, int numSources>
    : ALU<mnemonic, opcode, numSources>, Signless, AnyRegion {
  let Modifiers = ModifiersInvert;
}

// The regions of a send give only each payload's offset; the descriptor and
// $dataLength give the sizes. $exDesc is an immediate, or a register with the
// byte offset $exDescSub. With a register, $exDescImm holds the immediate part.
class Send<string mnemonic, bits<7> opcode>
    : HardwareInstruction<mnemonic, opcode, MessageFormat, true, 2,
          (ins Source:$exDesc, i32imm:$exDescSub, i32imm:$exDescImm,
               Source:$desc, i32imm:$dataLength)> {
  let IsSend = true;
  let Unit = UnitToken;
  let SchedRW = [WriteMessage];
  let hasSideEffects = true;
  let mayLoad = true;
  let mayStore = true;
}

class Branch<string mnemonic, bits<7> opcode, dag targets>
    : HardwareInstruction<mnemonic, opcode, JumpFormat, false, 0, targets> {
  let hasSideEffects = true;
}
