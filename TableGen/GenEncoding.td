// The bits of an instruction, which are the same on Xe-HPC, Xe2 and Xe3. Only
// the MC layer reads these tables, so Gen.td does not include them.

include "Gen.td"

def InstFormat : GenericEnum { let FilterClass = "Format"; }

def OpcodeTable : GenericTable {
  let FilterClass = "HardwareInstruction";
  let CppTypeName = "OpcodeInfo";
  let Fields = ["Opcode", "AsmString", "HardwareOpcode", "Layout",
                "IsCompactable", "IgnoresSign"];
  string TypeOf_Layout = "InstFormat";
  let PrimaryKey = ["Opcode"];
  let PrimaryKeyName = "getOpcodeInfo";
}

// Ranges are [high, low] or [bit]. The first holds the value's lowest bits.
class Ranges<list<list<int>> ranges> {
  string Code = "{{" # !interleave(!foreach(range, ranges,
      "{" # range[0] # ", " # range[!sub(!size(range), 1)] # "}"), ", ") #
      "}, " # !size(ranges) # "}";
}

class Field<list<list<int>> ranges> {
  Field Id = !cast<Field>(NAME);
  list<list<int>> Bits = ranges;
  string Code = Ranges<ranges>.Code;
}

def FieldId : GenericEnum { let FilterClass = "Field"; }

def FieldTable : GenericTable {
  let FilterClass = "Field";
  let CppTypeName = "FieldInfo";
  let Fields = ["Id", "Code"];
  string TypeOf_Id = "FieldId";
  string TypeOf_Code = "code";
  let PrimaryKey = ["Id"];
  let PrimaryKeyName = "lookUpField";
}

// Stands in for a field that an operand lacks. It can hold only zero.
def Absent : Field<[]>;

//===-- Every format ------------------------------------------------------===//

def OpcodeField : Field<[[6, 0]]>;
def Scoreboard : Field<[[17, 8]]>;
def LogExecSize : Field<[[20, 18]]>;
// Counts 16-bit halves.
def FlagNumber : Field<[[23, 21]]>;
// Counts groups of 8 lanes.
def LaneGroup : Field<[[25, 24]]>;
def Predication : Field<[[27, 26]]>;
def InvertPredicate : Field<[[28]]>;
def Compacted : Field<[[29]]>;
def Breakpoint : Field<[[30]]>;
def NoMask : Field<[[31]]>;
def Atomic : Field<[[32]]>;
def Saturate : Field<[[34]]>;
// A condition, a math or sync function, or an SFID.
def Function : Field<[[95, 92]]>;

// Fourteen bits name a register, or a word of a0 and an offset from it.
multiclass RegisterFields<int low> {
  def IsGRF : Field<[[low]]>;
  def Word : Field<[[!add(low, 5), !add(low, 1)]]>;
  def Reg : Field<[[!add(low, 13), !add(low, 6)]]>;
  def IndirectWord : Field<[[!add(low, 9), low]]>;
  def AddressSub : Field<[[!add(low, 13), !add(low, 10)]]>;
}
defm Dst : RegisterFields<50>;
defm Src0 : RegisterFields<66>;
defm Src1 : RegisterFields<98>;
defm Src2 : RegisterFields<114>;

//===-- One and two sources -----------------------------------------------===//

def DstOddByte : Field<[[33]]>;
def DstIsIndirect : Field<[[35]]>;
def DstType : Field<[[39, 36]]>;
def DstStride : Field<[[49, 48]]>;

def Src0Type : Field<[[43, 40]]>;
// The low bit is (abs), the high one negates.
def Src0Modifier : Field<[[45, 44]]>;
def Src0IsImmediate : Field<[[46]]>;
def Src0HStride : Field<[[65, 64]]>;
def Src0IsIndirect : Field<[[80]]>;
def Src0LogWidth : Field<[[83, 81]]>;
def Src0VStride : Field<[[86, 84]]>;
def Src0OddByte : Field<[[87]]>;

def Src1IsImmediate : Field<[[47]]>;
def Src1Type : Field<[[91, 88]]>;
def Src1HStride : Field<[[97, 96]]>;
def Src1IsIndirect : Field<[[112]]>;
def Src1LogWidth : Field<[[115, 113]]>;
def Src1VStride : Field<[[118, 116]]>;
def Src1Modifier : Field<[[121, 120]]>;

def Immediate32 : Field<[[127, 96]]>;
def Immediate64 : Field<[[127, 96], [95, 64]]>;

//===-- Three sources -----------------------------------------------------===//

// The operands share the top bit of their type codes.
def TernaryIsFloat : Field<[[39]]>;
def TernaryDstType : Field<[[38, 36]]>;
def TernaryDstIsStrided : Field<[[48]]>;

def TernarySrc0Type : Field<[[42, 40]]>;
def TernarySrc0VStride : Field<[[35], [43]]>;
def TernarySrc0Immediate : Field<[[79, 64]]>;

def TernarySrc1Type : Field<[[90, 88]]>;
def TernarySrc1VStride : Field<[[83], [91]]>;
def TernarySrc1Modifier : Field<[[87, 86]]>;

def Src2Type : Field<[[82, 80]]>;
def Src2IsImmediate : Field<[[47]]>;
def Src2Modifier : Field<[[85, 84]]>;
def Src2HStride : Field<[[113, 112]]>;
def Src2Immediate : Field<[[127, 112]]>;

// bfn has these in place of the modifiers and the condition.
def TruthTable : Field<[[87, 84], [95, 92]]>;
def BFNCondition : Field<[[45, 44]]>;

// dpas has these in place of the regions and modifiers. A precision is 1 for
// 4-bit elements and 2 for 2-bit ones.
def RepeatCountLess1 : Field<[[45, 43]]>;
def LogDepth : Field<[[49, 48]]>;
def Src1Precision : Field<[[87, 86]]>;
def Src2Precision : Field<[[85, 84]]>;

//===-- Messages ----------------------------------------------------------===//

def EndOfThread : Field<[[34]]>;
def DescIsRegister : Field<[[48]]>;
def ExDescIsRegister : Field<[[49]]>;
def Descriptor : Field<[[91, 81], [121, 113], [55, 51], [71, 67], [123, 122]]>;
// ExDesc[31:11].
def ExDescriptor : Field<[[47, 35], [65, 64], [97, 96], [127, 124]]>;
// In a gathering send, the word of s0 at which the list of GRFs starts.
def DataLength : Field<[[103, 99]]>;

// With ExDesc in a0: its dword, and whether DataLength is valid.
def ExDescDword : Field<[[42, 40]]>;
def ExBSO : Field<[[39]]>;
// On Xe2, UGM has ExDescImm[15:12] and ExDescImm[31:19], and no ExBSO.
def ExDescImmLow : Field<[[39, 36]]>;
def ExDescImmHigh : Field<[[47, 43], [65, 64], [97, 96], [127, 124]]>;

//===-- Branches ----------------------------------------------------------===//

// JIP and UIP count bytes from the branch itself.
def BranchControl : Field<[[33]]>;
def JIP : Field<[[127, 96]]>;
def UIP : Field<[[95, 64]]>;

include "GenCompaction.td"
