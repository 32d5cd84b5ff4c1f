// Physical registers, and the classes that give virtual registers a shape.

// Encoding[7:0] is the hardware's register number and Encoding[8] marks a GRF.
// Encoding[9] is the subregister of a flag.
class GenReg<string name, int number, bit isGRF = false, bit sub = false>
    : Register<name> {
  let Namespace = "Gen";
  let HWEncoding{7-0} = number;
  let HWEncoding{8} = isGRF;
  let HWEncoding{9} = sub;
}

// A register operand names the GRF that holds its first byte; the region beside
// it says where the operand starts and how far it reaches.
foreach n = 0...255 in
  def R#n : GenReg<"r"#n, n, true>;

// A flag has 16 lanes. SIMD32 code uses an even one, and its neighbour with it.
foreach n = 0...3 in
  foreach sub = 0...1 in
    def F#n#_#sub : GenReg<"f"#n#"."#sub, !add(0x30, n), false, sub>;

foreach n = 0...7 in {
  def ACC#n : GenReg<"acc"#n, !add(0x20, n)>;
  def MME#n : GenReg<"mme"#n, !add(0x28, n)>;
}

def NULLREG : GenReg<"null", 0x00>;
def A0 : GenReg<"a0", 0x10>;
def CE0 : GenReg<"ce", 0x40>;
def MSG0 : GenReg<"msg0", 0x50>;
def S0 : GenReg<"s0", 0x60>;
def SR0 : GenReg<"sr0", 0x70>;
def SR1 : GenReg<"sr1", 0x71>;
def CR0 : GenReg<"cr0", 0x80>;
def N0 : GenReg<"n0", 0x90>;
def IP : GenReg<"ip", 0xA0>;
def TDR0 : GenReg<"tdr0", 0xB0>;
def TM0 : GenReg<"tm0", 0xC0>;
def DBG0 : GenReg<"dbg0", 0xF0>;

defvar GRFs = (sequence "R%u", 0, 255);
defvar Flags = (add F0_0, F0_1, F1_0, F1_1, F2_0, F2_1, F3_0, F3_1);

// What any operand may be. Its size is the smallest, so that every other class
// is a subclass.
def AnyReg : RegisterClass<"Gen", [i32, i16, i64, f16, f32, f64, i1], 8,
    (add GRFs, Flags, (sequence "ACC%u", 0, 7), (sequence "MME%u", 0, 7),
         NULLREG, A0, CE0, MSG0, S0, SR0, SR1, CR0, N0, IP, TDR0, TM0, DBG0)> {
  let Size = 8;
}

def Flag : RegisterClass<"Gen", [i1], 8, Flags> {
  let Size = 32;
}

// Base/Shape.h explains shapes, and reads them back from TSFlags.
class ShapeClass<bit perLane, int elementBytes, int count>
    : RegisterClass<"Gen", [untyped], 8, GRFs> {
  let Size = !mul(8, elementBytes, count);
  let TSFlags{0} = perLane;
  let TSFlags{2-1} = !logtwo(elementBytes);
}

foreach size = [32, 64, 128, 256, 512, 1024, 2048] in
  def Uniform#size : ShapeClass<false, 4, !div(size, 32)>;

def Lane32 : ShapeClass<true, 4, 1>;
def Lane64 : ShapeClass<true, 8, 1>;
foreach count = [4, 8, 16, 32, 64, 128] in
  def Lane8x#count : ShapeClass<true, 1, count>;
foreach count = [2, 4, 8, 16, 32, 64] in
  def Lane16x#count : ShapeClass<true, 2, count>;
foreach count = [2, 3, 4, 5, 6, 8, 16, 32] in
  def Lane32x#count : ShapeClass<true, 4, count>;
foreach count = [2, 3, 4, 8, 16] in
  def Lane64x#count : ShapeClass<true, 8, count>;

// Uniform and per-lane values share one register file and one instruction set,
// so their class tells them apart, not their bank.
def GenRegBank : RegisterBank<"Gen", [AnyReg]>;
