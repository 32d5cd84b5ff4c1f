// The numbers that both the descriptions and the C++ code use.

include "llvm/TableGen/SearchableTable.td"

// The record PREFIXNAME is the enumerator NAME.
class Enumerator<string prefix, int value> {
  string Name = !substr(NAME, !size(prefix));
  bits<8> Value = value;
}

class Enumeration<string members> : GenericEnum {
  let FilterClass = members;
  let NameField = "Name";
  let ValueField = "Value";
}

class ElementType<int value> : Enumerator<"Type", value>;
def Type : Enumeration<"ElementType">;

// Each signed integer follows the unsigned one of its size.
defvar TypeNames = [
  "UB", "B", "UW", "W", "UD", "D", "UQ", "Q", "HF", "F", "DF", "BF",
  // Immediates that pack a short vector.
  "UV", "V", "VF",
  // Only dpas reads these.
  "TF32", "U4", "S4", "U2", "S2", "BF8", "HF8",
  // Two halves in each lane, until gen-expand makes them lanes of their own.
  "HF2"];
foreach n = !range(TypeNames) in
  def !strconcat("Type", TypeNames[n]) : ElementType<n>;

// These two have the hardware's values.
class ConditionCode<int value> : Enumerator<"Cond", value>;
def Condition : Enumeration<"ConditionCode">;
def CondNone : ConditionCode<0>;
def CondEQ : ConditionCode<1>;
def CondNE : ConditionCode<2>;
def CondGT : ConditionCode<3>;
def CondGE : ConditionCode<4>;
def CondLT : ConditionCode<5>;
def CondLE : ConditionCode<6>;
def CondOV : ConditionCode<8>;
def CondUN : ConditionCode<9>;

class MathCode<int value> : Enumerator<"Math", value>;
def MathFunction : Enumeration<"MathCode">;
def MathInv : MathCode<1>;
def MathLog : MathCode<2>;
def MathExp : MathCode<3>;
def MathSqrt : MathCode<4>;
def MathRsqrt : MathCode<5>;
def MathSin : MathCode<6>;
def MathCos : MathCode<7>;
def MathInvM : MathCode<14>;
def MathRsqrtM : MathCode<15>;

// Where a packed Gen::Control has the fields that patterns set.
class ControlPlace<int value> : Enumerator<"Control", value>;
def ControlShift : Enumeration<"ControlPlace">;
def ControlFunction : ControlPlace<0>;
def ControlCond : ControlPlace<8>;
def ControlSaturate : ControlPlace<12>;

// Where TSFlags has each property of a RegionInstruction.
class FormPlace<int value> : Enumerator<"Form", value>;
def FormShift : Enumeration<"FormPlace">;
def FormHasRegions : FormPlace<0>;
def FormHasDst : FormPlace<1>;
def FormNumSources : FormPlace<2>;
def FormIsSend : FormPlace<4>;
def FormUnit : FormPlace<5>;
def FormTypes : FormPlace<7>;
def FormTestedTypes : FormPlace<11>;
def FormModifiers : FormPlace<15>;
def FormSaturates : FormPlace<17>;
def FormWritesAnyRegion : FormPlace<18>;
def FormUsesAccumulator : FormPlace<19>;
def FormTakesAccumulators : FormPlace<20>;

// What executes an instruction.
class UnitCode<int value> : Enumerator<"Unit", value>;
def ExecutionUnit : Enumeration<"UnitCode">;
// Branches, sync and nop count in no pipe.
def UnitNone : UnitCode<0>;
// The in-order pipe of the destination's type.
def UnitByDestination : UnitCode<1>;
def UnitMath : UnitCode<2>;
// It completes out of order, and is tracked with a token.
def UnitToken : UnitCode<3>;

// Sets of element types, as bits.
class TypeSet<int value> : Enumerator<"", value>;
def TypeClass : Enumeration<"TypeSet">;
def Integers : TypeSet<1>;
def Longs : TypeSet<2>;
def Floats : TypeSet<4>;
def Doubles : TypeSet<8>;

// What Region::Negate and Region::Abs do to a source.
class ModifierCode<int value> : Enumerator<"Modifiers", value>;
def SourceModifiers : Enumeration<"ModifierCode">;
def ModifiersNone : ModifierCode<0>;
def ModifiersArithmetic : ModifierCode<1>;
// A negated source has its bits inverted.
def ModifiersInvert : ModifierCode<2>;
