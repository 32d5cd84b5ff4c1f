// The llvm.gen.* functions. A plugin cannot add intrinsic IDs, so these arrive
// as calls, and call lowering turns each into the G_GEN_* opcode defined here.
// A name may end in type suffixes, as in llvm.gen.rcp.f32. An untyped_imm_0
// operand must be a constant; Base/Intrinsics.h has the enumerations.

class Uniformity<int value> { bits<8> Value = value; }
def FollowsOperands : Uniformity<0>;
def AlwaysUniform : Uniformity<1>;
def NeverUniform : Uniformity<2>;

def UniformityKind : GenericEnum {
  let FilterClass = "Uniformity";
  let ValueField = "Value";
}

// What a result or an operand may be, as a Gen::OperandRule. gen-check-input
// refuses a call that fits none of its record's Signatures.
class Rule<list<string> kinds, string min = "1", string max = min> {
  string Code = "{" # !interleave(!foreach(k, kinds, "OperandRule::" # k), "|")
      # ", unsigned(" # min # "), unsigned(" # max # ")}";
}
class Scalar<list<string> kinds> : Rule<kinds>;
// A scalar counts as a vector of one.
class Vector<list<string> kinds, int max> : Rule<kinds, "1", "" # max>;
// The bounds are C++ expressions.
class Within<string min, string max = min> : Rule<["Constant"], min, max>;

def AnyValue : Rule<["Any"]>;
def NoValue : Rule<["Any"]>;
def LikeResult : Rule<["LikeResult"]>;
def Int32 : Scalar<["I32"]>;
def Int64 : Scalar<["I64"]>;
class Dwords<int max> : Vector<["I32", "F32"], max>;

class GenGenericInstruction<dag outs, dag ins> : GenericInstruction {
  let Namespace = "Gen";
  let OutOperandList = outs;
  let InOperandList = ins;
  let hasSideEffects = false;
}

class GenIntrinsic<string name, dag outs, dag ins,
                   Uniformity uniformity = FollowsOperands>
    : GenGenericInstruction<outs, ins> {
  string Name = name;
  Instruction Opcode = !cast<Instruction>(NAME);
  Uniformity Result = uniformity;
  bits<8> NumArgs = !size(ins);
  bit HasResult = !not(!empty(outs));
  // Bit N is set when argument N must be a constant.
  bits<32> ConstantArgs = !foldl(0, !range(!size(ins)), mask, n,
      !if(!eq(!getdagarg<DAGOperand>(ins, n), untyped_imm_0),
          !or(mask, !shl(1, n)), mask));
  // Each is the result and then the operands, less the last ones that need no
  // rule. Without any, the types are free.
  list<list<Rule>> Signatures = [];
  string SignatureCode = "{" # !interleave(!foreach(rules, Signatures,
      "{" # !interleave(!foreach(r, rules, r.Code), ", ") # "}"), ", ") # "}";
  let mayLoad = false;
  let mayStore = false;
}

def IntrinsicTable : GenericTable {
  let FilterClass = "GenIntrinsic";
  let CppTypeName = "IntrinsicInfo";
  let Fields = ["Name", "Opcode", "Result", "NumArgs", "HasResult",
                "ConstantArgs", "mayLoad", "mayStore", "hasSideEffects",
                "isConvergent", "SignatureCode"];
  string TypeOf_SignatureCode = "code";
  string TypeOf_Result = "UniformityKind";
  let PrimaryKey = ["Opcode"];
  let PrimaryKeyName = "getIntrinsicInfo";
}

defvar Value = (outs type0:$dst);

//===-- The launch --------------------------------------------------------===//

// The scalar at byte $offset of a payload argument of this Gen::ArgKind. $index
// is the kernel argument that it belongs to, or 0.
def G_GEN_ARGUMENT : GenIntrinsic<"argument", Value,
    (ins untyped_imm_0:$kind, untyped_imm_0:$index, untyped_imm_0:$offset),
    AlwaysUniform>;

let Signatures = [[Int32, Within<"0", "2">]] in {
  def G_GEN_LOCAL_ID : GenIntrinsic<"local.id", Value,
      (ins untyped_imm_0:$dim), NeverUniform>;
  def G_GEN_GROUP_ID : GenIntrinsic<"group.id", Value,
      (ins untyped_imm_0:$dim), AlwaysUniform>;
}

// A thread is a sub-group.
class ThreadIntrinsic<string name, Uniformity uniformity = AlwaysUniform>
    : GenIntrinsic<name, Value, (ins), uniformity> {
  let Signatures = [[Int32]];
}
def G_GEN_LANE_ID : ThreadIntrinsic<"lane.id", NeverUniform>;
def G_GEN_THREAD_ID : ThreadIntrinsic<"thread.id">;
def G_GEN_THREAD_COUNT : ThreadIntrinsic<"thread.count">;
def G_GEN_SIMD_WIDTH : ThreadIntrinsic<"simd.width">;

//===-- Arithmetic --------------------------------------------------------===//

// The math unit's approximations.
class MathIntrinsic<string name> : GenIntrinsic<name, Value, (ins type0:$src)> {
  let Signatures = [[Scalar<["F16", "F32"]>, LikeResult]];
}
def G_GEN_RCP : MathIntrinsic<"rcp">;
def G_GEN_RSQRT : MathIntrinsic<"rsqrt">;
def G_GEN_SQRT : MathIntrinsic<"sqrt">;
def G_GEN_EXP2 : MathIntrinsic<"exp2">;
def G_GEN_LOG2 : MathIntrinsic<"log2">;
def G_GEN_SIN : MathIntrinsic<"sin">;
def G_GEN_COS : MathIntrinsic<"cos">;

// The sum of the products of the four bytes of $a and of $b, each of which has
// unsigned or signed bytes.
class DotIntrinsic<string name>
    : GenIntrinsic<name, Value, (ins type0:$a, type0:$b)> {
  let Signatures = [[Int32, Int32, Int32]];
}
def G_GEN_DOT_UU : DotIntrinsic<"dot.uu">;
def G_GEN_DOT_US : DotIntrinsic<"dot.us">;
def G_GEN_DOT_SS : DotIntrinsic<"dot.ss">;

// A Gen::Half2Op on both halves of each dword. An operand that is one half goes
// with both, and those that the operation does not take are poison.
defvar Halves = Scalar<["I32", "F16"]>;
let Signatures = [[Int32, Halves, Halves, Halves,
                   Within<"0", "Half2Op::Saturate">]] in
def G_GEN_HALF2 : GenIntrinsic<"half2", Value,
    (ins type1:$a, type2:$b, type3:$c, untyped_imm_0:$op), NeverUniform>;

//===-- Across lanes ------------------------------------------------------===//

defvar Movable = ["I32", "I64", "F32", "F64"];
defvar Combining = [
  [Int32, LikeResult, Within<"ReduceOp::Add", "ReduceOp::Xor">],
  [Int64, LikeResult, Within<"ReduceOp::Add">],
  [Scalar<["F16", "F32", "F64"]>, LikeResult,
   Within<"ReduceOp::FAdd", "ReduceOp::FMax">]];

let isConvergent = true in {
  // An i32 with a bit for each enabled lane whose i1 is true.
  let Signatures = [[Int32, Scalar<["I1"]>]] in
  def G_GEN_BALLOT
      : GenIntrinsic<"ballot", Value, (ins type1:$src), AlwaysUniform>;
  // $src of the i32 lane $lane.
  let Signatures = [[Scalar<Movable>, LikeResult, Int32]] in
  def G_GEN_SHUFFLE
      : GenIntrinsic<"shuffle", Value, (ins type0:$src, type1:$lane)>;
  // The same, where all enabled lanes name one lane.
  let Signatures = [[Scalar<Movable>, LikeResult, Int32]] in
  def G_GEN_BROADCAST : GenIntrinsic<"broadcast", Value,
      (ins type0:$src, type1:$lane), AlwaysUniform>;
  // $src of the lowest enabled lane.
  let Signatures = [[Scalar<Movable # ["I16", "F16"]>, LikeResult]] in
  def G_GEN_READ_FIRST
      : GenIntrinsic<"read.first", Value, (ins type0:$src), AlwaysUniform>;
  // A Gen::ReduceOp over the enabled lanes, or those up to and including this
  // one.
  let Signatures = Combining in
  def G_GEN_REDUCE : GenIntrinsic<"reduce", Value,
      (ins type0:$src, untyped_imm_0:$op), AlwaysUniform>;
  let Signatures = Combining in
  def G_GEN_SCAN : GenIntrinsic<"scan", Value,
      (ins type0:$src, untyped_imm_0:$op), NeverUniform>;

  // $acc + $a * $b. The element types are Gen::Type values.
  let Signatures = [[AnyValue, LikeResult]] in
  def G_GEN_DPAS : GenIntrinsic<"dpas", Value,
      (ins type0:$acc, type1:$b, type2:$a, untyped_imm_0:$accType,
           untyped_imm_0:$bType, untyped_imm_0:$aType), NeverUniform>;
}

//===-- Synchronisation ---------------------------------------------------===//

let hasSideEffects = true, mayLoad = true, mayStore = true,
    isConvergent = true in {
  // Waits for the group's other threads. It is no fence.
  def G_GEN_BARRIER : GenIntrinsic<"barrier", (outs), (ins)>;
  // The two halves of a barrier.
  def G_GEN_BARRIER_ARRIVE : GenIntrinsic<"barrier.arrive", (outs), (ins)>;
  def G_GEN_BARRIER_WAIT : GenIntrinsic<"barrier.wait", (outs), (ins)>;
  // A fence on a Gen::FenceMemory mask, in a Gen::Scope.
  let Signatures = [[NoValue, AnyValue, Within<"0", "Scope::System">]] in
  def G_GEN_FENCE : GenIntrinsic<"fence", (outs),
      (ins untyped_imm_0:$memory, untyped_imm_0:$scope)>;
  // Raises the software exception.
  def G_GEN_TRAP : GenIntrinsic<"trap", (outs), (ins)>;
}

//===-- Memory ------------------------------------------------------------===//

// A pointer, in the Surface address space, to byte 0 of a binding-table slot.
def G_GEN_SURFACE_POINTER
    : GenIntrinsic<"surface.pointer", Value, (ins type1:$slot)>;

// What gen-lower-pointers makes of every access. $address is an i64 in the flat
// Gen::Memory and an i32 in the others. $slot is uniform, and matters only for
// surfaces. The combiner moves constants from $address to $offset. $access is a
// mask of Gen::Access.
defvar Address = (ins type1:$address, type2:$slot, untyped_imm_0:$memory,
                      untyped_imm_0:$offset, untyped_imm_0:$access);

let mayLoad = true in
def G_GEN_LOAD : GenIntrinsic<"load", Value, Address>;
let mayLoad = true, hasSideEffects = true in
def G_GEN_VOLATILE_LOAD : GenIntrinsic<"volatile.load", Value, Address>;
let mayLoad = true, hasSideEffects = true in
def G_GEN_PREFETCH : GenIntrinsic<"prefetch", (outs),
    !con(Address, (ins untyped_imm_0:$dwords))>;
let mayStore = true in
def G_GEN_STORE
    : GenIntrinsic<"store", (outs), !con(Address, (ins type0:$data))>;
// $op is a Gen::LSCOp. Operands that it does not take are poison.
let mayLoad = true, mayStore = true in
def G_GEN_ATOMIC : GenIntrinsic<"atomic", Value,
    !con(Address, (ins untyped_imm_0:$op, type0:$first, type0:$second)),
    NeverUniform>;

// Consecutive rows of one element for each lane, enabled or not, from a multiple
// of 4 that all lanes share. gen-lower-blocks turns the first two, which take a
// pointer, into messages of at most 256 bytes.
defvar Rows = Vector<["I8", "I16", "I32", "I64"], 16>;
let isConvergent = true in {
  let mayLoad = true, Signatures = [[Rows]] in {
    def G_GEN_BLOCK_READ
        : GenIntrinsic<"block.read", Value, (ins type1:$pointer), NeverUniform>;
    def G_GEN_BLOCK_LOAD
        : GenIntrinsic<"block.load", Value, Address, NeverUniform>;
  }
  let mayStore = true in {
    let Signatures = [[NoValue, AnyValue, Rows]] in
    def G_GEN_BLOCK_WRITE : GenIntrinsic<"block.write", (outs),
        (ins type1:$pointer, type0:$data)>;
    def G_GEN_BLOCK_STORE
        : GenIntrinsic<"block.store", (outs), !con(Address, (ins type0:$data))>;
  }
}

// A 2D block of a surface, whose operands all lanes share. $base is an i64;
// $width and $pitch count bytes, $height and $y rows, and $x elements. $shape is
// a packed Gen::BlockShape. The data is the message's register image, read as a
// value for each of 16 lanes.
defvar Block = (ins type1:$base, type2:$width, type2:$height, type2:$pitch,
                    type2:$x, type2:$y, untyped_imm_0:$shape);

// Three operands follow those of the call. The combiner moves constants from $x
// and $y to the offsets, and gen-share-payloads then puts what precedes
// $shape into $payload.
class BlockIntrinsic<string name, dag outs, dag data = (ins)>
    : GenIntrinsic<name, outs, !con(Block, data), NeverUniform> {
  let InOperandList = !con(Block, data,
      (ins untyped_imm_0:$xOffset, untyped_imm_0:$yOffset, type3:$payload));
  let Signatures = [[AnyValue, Int64, Int32, Int32, Int32, Int32, Int32]];
  let isConvergent = true;
}

let mayLoad = true in
def G_GEN_BLOCK2D_LOAD : BlockIntrinsic<"block2d.load", Value>;
let mayLoad = true, hasSideEffects = true in
def G_GEN_BLOCK2D_PREFETCH : BlockIntrinsic<"block2d.prefetch", (outs)>;
let mayStore = true in
def G_GEN_BLOCK2D_STORE
    : BlockIntrinsic<"block2d.store", (outs), (ins type0:$data)>;

//===-- Images ------------------------------------------------------------===//

// Coordinates and texels have 32-bit elements, and a read may leave out the
// last channels. $op is a Gen::SamplerOp, and $access a mask of Gen::Access.
// $control is uniform, and has the offset and the gathered channel as dword 2 of
// the header does.
let mayLoad = true in {
  let Signatures = [[Dwords<4>, Dwords<5>, Within<"0", "NumSurfaceSlots - 1">,
      Within<"0", "NumSamplerSlots - 1">,
      Within<"0", "SamplerOp::LoadLevel0">, Int32, Int32]] in
  def G_GEN_IMAGE_SAMPLE : GenIntrinsic<"image.sample", Value,
      (ins type1:$params, untyped_imm_0:$slot, untyped_imm_0:$sampler,
           untyped_imm_0:$op, untyped_imm_0:$access, type2:$control),
      NeverUniform>;
}

// The coordinates are u, v, r and the level. $slot is uniform.
defvar Texel = (ins type1:$coords, type2:$slot);
let mayLoad = true, Signatures = [[Dwords<4>, Dwords<4>, Int32]] in {
  def G_GEN_IMAGE_LOAD : GenIntrinsic<"image.load", Value, Texel, NeverUniform>;
  let hasSideEffects = true in
  def G_GEN_IMAGE_VOLATILE_LOAD
      : GenIntrinsic<"image.volatile.load", Value, Texel, NeverUniform>;
}
let mayStore = true, Signatures = [[NoValue, Dwords<4>, Int32, Dwords<4>]] in {
  def G_GEN_IMAGE_STORE
      : GenIntrinsic<"image.store", (outs), !con(Texel, (ins type0:$texel))>;
  let hasSideEffects = true in
  def G_GEN_IMAGE_VOLATILE_STORE : GenIntrinsic<"image.volatile.store", (outs),
      !con(Texel, (ins type0:$texel))>;
}
// $op is a Gen::LSCOp, and $data has its one or two operands.
let mayLoad = true, mayStore = true,
    Signatures = [[Int32, Dwords<4>, Int32, Dwords<2>,
                   Within<"LSCOp::AtomicStore", "LSCOp::AtomicXor">]] in
def G_GEN_IMAGE_ATOMIC : GenIntrinsic<"image.atomic", Value,
    !con(Texel, (ins type3:$data, untyped_imm_0:$op)), NeverUniform>;

// Raw bytes of a 2D image, from byte $x of row $y on, which all lanes share.
// Each lane has one integer of each row.
defvar ImageBlock = (ins type1:$x, type1:$y, type1:$slot);
defvar ImageRows = [
  Rule<["I8", "PowerOfTwo"], "1", "getMaxImageBlockRows(8)">,
  Rule<["I16", "I32", "I64", "PowerOfTwo"], "1", "getMaxImageBlockRows(16)">];
let isConvergent = true in {
  let mayLoad = true,
      Signatures = !foreach(r, ImageRows, [r, Int32, Int32, Int32]) in
  def G_GEN_IMAGE_BLOCK_LOAD
      : GenIntrinsic<"image.block.load", Value, ImageBlock, NeverUniform>;
  let mayStore = true,
      Signatures = !foreach(r, ImageRows, [NoValue, Int32, Int32, Int32, r]) in
  def G_GEN_IMAGE_BLOCK_STORE : GenIntrinsic<"image.block.store", (outs),
      !con(ImageBlock, (ins type0:$data))>;
}

//===-- Generic instructions that no call names ---------------------------===//

// A product whose second operand fits in 16 bits, which is one instruction.
def G_GEN_MUL_U16 : GenGenericInstruction<Value, (ins type0:$a, type0:$b)>;
def G_GEN_MUL_S16 : GenGenericInstruction<Value, (ins type0:$a, type0:$b)>;

// The address GRF of a block-2D message, with the operands as it holds them.
def G_GEN_BLOCK2D_PAYLOAD : GenGenericInstruction<Value,
    (ins type1:$base, type2:$lastByte, type2:$lastRow, type2:$pitchLess1,
         type2:$x, type2:$y, untyped_imm_0:$shape)>;
// $payload with dword $dword replaced.
def G_GEN_BLOCK2D_MOVE : GenGenericInstruction<Value,
    (ins type0:$payload, type1:$value, untyped_imm_0:$dword)>;
