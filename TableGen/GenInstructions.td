// The hardware's instructions.

defvar AnyInteger = [Integers, Longs];
defvar AnyFloat = [Floats, Doubles];
defvar Numbers = [Integers, Floats, Doubles];
defvar AnyType = [Integers, Longs, Floats, Doubles];

def MOV : ALU<"mov", 0x61, 1, AnyType>, Signless, Saturating, AnyRegion;
def NOT : Logic<"not", 0x64, 1>;
def FRC : ALU<"frc", 0x43, 1, [Floats]>, Accumulating;
def RNDU : ALU<"rndu", 0x44, 1, [Floats]>, Saturating, Accumulating;
def RNDD : ALU<"rndd", 0x45, 1, [Floats]>, Saturating, Accumulating;
def RNDE : ALU<"rnde", 0x46, 1, [Floats]>, Saturating, Accumulating;
def RNDZ : ALU<"rndz", 0x47, 1, [Floats]>, Saturating, Accumulating;
def LZD : ALU<"lzd", 0x4A, 1>;
def FBH : ALU<"fbh", 0x4B, 1>, Unmodified;
def FBL : ALU<"fbl", 0x4C, 1>, Unmodified;
def CBIT : ALU<"cbit", 0x4D, 1>, Unmodified;
def BFREV : ALU<"bfrev", 0x77, 1>, Unmodified;

def SEL : ALU<"sel", 0x62, 2, Numbers>, Signless, Saturating, AnyRegion,
          Accumulating;
def AND : Logic<"and", 0x65, 2>, Tests<[Integers]>;
def OR : Logic<"or", 0x66, 2>, Tests<[Integers]>;
def XOR : Logic<"xor", 0x67, 2>, Tests<[Integers]>;
def SHR : ALU<"shr", 0x68, 2, AnyInteger>, AnyRegion, Tests<[Integers]>;
def SHL : ALU<"shl", 0x69, 2, AnyInteger>, Signless, AnyRegion;
def ASR : ALU<"asr", 0x6C, 2, AnyInteger>, AnyRegion, Tests<[Integers]>;
def ROR : ALU<"ror", 0x6E, 2, AnyInteger>, Unmodified, AnyRegion;
def ROL : ALU<"rol", 0x6F, 2, AnyInteger>, Unmodified, AnyRegion;
def CMP : ALU<"cmp", 0x70, 2, Numbers>, Accumulating;
// An integer sum may be tested before it is cut to 32 bits.
def ADD : ALU<"add", 0x40, 2, AnyType>, Signless, Saturating, AnyRegion,
          Tests<[Floats]>, Accumulating;
def MUL : ALU<"mul", 0x41, 2, Numbers>, Saturating, AnyRegion, Tests<[Floats]>,
          Accumulating;
def AVG : ALU<"avg", 0x42, 2>, Saturating;
let UsesAccumulator = true in {
  def MACH : ALU<"mach", 0x49, 2>;
  def MACL : ALU<"macl", 0x53, 2>;
  def MAC : ALU<"mac", 0x48, 2, Numbers>, Saturating;
  def ADDC : ALU<"addc", 0x4E, 2>, Unmodified;
  def SUBB : ALU<"subb", 0x4F, 2>, Unmodified;
}
def CMPN : ALU<"cmpn", 0x71, 2, Numbers>;
def BFI1 : ALU<"bfi1", 0x79, 2>, Unmodified;
def MOVI : ALU<"movi", 0x63, 2>;
def SRND : ALU<"srnd", 0x54, 2, [Integers, Floats]>, Unmodified;

def MAD : ALU<"mad", 0x5B, 3, Numbers>, Saturating, AnyRegion, Tests<[Floats]>,
          Accumulating;
def ADD3 : ALU<"add3", 0x52, 3>, Signless, Saturating, AnyRegion;
def BFN : ALU<"bfn", 0x6B, 3>, Signless, Unmodified, AnyRegion;
def CSEL : ALU<"csel", 0x72, 3, [Integers, Floats]>, Saturating;
def BFE : ALU<"bfe", 0x78, 3>, Unmodified;
def BFI2 : ALU<"bfi2", 0x7A, 3>, Unmodified;
def DP4A : ALU<"dp4a", 0x58, 3>, Unmodified, Saturating;
def MADM : ALU<"madm", 0x5D, 3, AnyFloat>;

let IsCompactable = false, Unit = UnitMath, SchedRW = [WriteMath] in {
  def MATH : ALU<"math", 0x38, 1, AnyFloat>, Saturating;
  // math.invm, the only function that takes two sources.
  def MATH2 : ALU<"math", 0x38, 2, AnyFloat>;
}

let isConvergent = true, Unit = UnitToken, SchedRW = [WriteSystolic],
    Types = [Integers, Floats] in
def DPAS : HardwareInstruction<"dpas", 0x59, SystolicFormat, true, 3>,
           Unmodified;

def SEND : Send<"send", 0x31>;
def SENDC : Send<"sendc", 0x32>;

let isBranch = true, isTerminator = true in {
  def JMPI : Branch<"jmpi", 0x20, (ins BranchTarget:$jip)>;
  def GOTO : Branch<"goto", 0x2E, (ins BranchTarget:$jip, BranchTarget:$uip)>;
}
def JOIN : Branch<"join", 0x2F, (ins BranchTarget:$jip)>;

let hasSideEffects = true in {
  def SYNC : HardwareInstruction<"sync", 0x01, SyncFormat, false, 1>;
  def NOP : HardwareInstruction<"nop", 0x60, BareFormat, false, 0>;
}

// The compiler emits none of the rest, but Intel's binaries may hold them.
defvar OneTarget = (ins BranchTarget:$jip);
defvar TwoTargets = (ins BranchTarget:$jip, BranchTarget:$uip);
def IF : Branch<"if", 0x22, TwoTargets>;
def ELSE : Branch<"else", 0x24, TwoTargets>;
def ENDIF : Branch<"endif", 0x25, OneTarget>;
def WHILE : Branch<"while", 0x27, OneTarget>;
def BREAK : Branch<"break", 0x28, TwoTargets>;
def CONT : Branch<"cont", 0x29, TwoTargets>;
def HALT : Branch<"halt", 0x2A, TwoTargets>;

let hasSideEffects = true in {
  def JMPI_REG : HardwareInstruction<"jmpi", 0x20, CallFormat, false, 1>;
  def CALLA : HardwareInstruction<"calla", 0x2B, CallFormat, true, 1>;
  def CALL : HardwareInstruction<"call", 0x2C, CallFormat, true, 1>;
  def RET : HardwareInstruction<"ret", 0x2D, CallFormat, false, 1>;
  def ILLEGAL : HardwareInstruction<"illegal", 0x00, BareFormat, false, 0>;
}
