// The hardware's instructions.

def MOV : ALU<"mov", 0x61, 1>;
def NOT : ALU<"not", 0x64, 1>;
def FRC : ALU<"frc", 0x43, 1>;
def RNDU : ALU<"rndu", 0x44, 1>;
def RNDD : ALU<"rndd", 0x45, 1>;
def RNDE : ALU<"rnde", 0x46, 1>;
def RNDZ : ALU<"rndz", 0x47, 1>;
def LZD : ALU<"lzd", 0x4A, 1>;
def FBH : ALU<"fbh", 0x4B, 1>;
def FBL : ALU<"fbl", 0x4C, 1>;
def CBIT : ALU<"cbit", 0x4D, 1>;
def BFREV : ALU<"bfrev", 0x77, 1>;

def SEL : ALU<"sel", 0x62, 2>;
def AND : ALU<"and", 0x65, 2>;
def OR : ALU<"or", 0x66, 2>;
def XOR : ALU<"xor", 0x67, 2>;
def SHR : ALU<"shr", 0x68, 2>;
def SHL : ALU<"shl", 0x69, 2>;
def ASR : ALU<"asr", 0x6C, 2>;
def ROR : ALU<"ror", 0x6E, 2>;
def ROL : ALU<"rol", 0x6F, 2>;
def CMP : ALU<"cmp", 0x70, 2>;
def ADD : ALU<"add", 0x40, 2>;
def MUL : ALU<"mul", 0x41, 2>;
def AVG : ALU<"avg", 0x42, 2>;
def MACH : ALU<"mach", 0x49, 2>;
def MACL : ALU<"macl", 0x53, 2>;

def MAD : ALU<"mad", 0x5B, 3>;
def ADD3 : ALU<"add3", 0x52, 3>;
def BFN : ALU<"bfn", 0x6B, 3>;
def CSEL : ALU<"csel", 0x72, 3>;
def BFE : ALU<"bfe", 0x78, 3>;

// The math functions that take one source.
def MATH : ALU<"math", 0x38, 1>;

let isConvergent = true in
def DPAS : ALU<"dpas", 0x59, 3>;

def SEND : Send<"send", 0x31>;

let isBranch = true, isTerminator = true in {
  def JMPI : Branch<"jmpi", 0x20, (ins BranchTarget:$jip)>;
  def GOTO : Branch<"goto", 0x2E, (ins BranchTarget:$jip, BranchTarget:$uip)>;
}
def JOIN : Branch<"join", 0x2F, (ins BranchTarget:$jip)>;

let hasSideEffects = true in {
  def SYNC : HardwareInstruction<"sync", 0x01, false, 1>;
  def NOP : HardwareInstruction<"nop", 0x60, false, 0>;
}
