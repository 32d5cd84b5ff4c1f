// Expands the 64-bit form of an instruction. Its index fields pick rows of
// tables in the hardware, and each row supplies several fields of the full
// form.

#include "Decoder.h"
#include "Error.h"
#include <initializer_list>

using namespace gensim;

namespace {

struct Tables {
  uint32_t Control[32];
  uint32_t Types[32];
  uint32_t Subregisters[16];
  uint32_t Src0[8];
  uint32_t Src1[16];
  uint32_t TernaryControl[16];
  uint32_t TernarySources[16];
  uint32_t TernarySubregisters[32];
};

const Tables XeHPCTables = {
    /*Control=*/{0x4,     0x800,   0x84,    0x0,     0x802,   0x5,     0x803,
                 0x804,   0x14802, 0x10802, 0x801,   0x10800, 0x14800, 0x14803,
                 0x14004, 0x10803, 0x10004, 0x8000,  0x14005, 0xC000,  0x10005,
                 0xC800,  0x4800,  0x884,   0x38800, 0x3,     0x4004,  0x104,
                 0x125,   0x2,     0x14025, 0x14015},
    /*Types=*/{0xBE8EE, 0x800,   0x6844,  0xD6954, 0x2ECEE, 0x6954,  0x6866,
               0x2B54,  0x36CCE, 0xB68CC, 0xDE976, 0x7044,  0x2ECCC, 0x68CC,
               0x2A44,  0x2AAC,  0x2CCCC, 0x36CEE, 0x68EE,  0xA40,   0xD4954,
               0x8C44,  0x968EE, 0x4844,  0x8C8CC, 0x7844,  0x695A,  0x2EC4E,
               0x36CCC, 0xEC44,  0x2ECCE, 0x16C44},
    /*Subregisters=*/
    {0x0, 0x400, 0x80, 0x200, 0x100, 0x4, 0x8, 0x20, 0x180, 0x10, 0x600, 0x108,
     0x500, 0x300, 0xC, 0x210},
    /*Src0=*/{0x100, 0x0, 0x200, 0x300, 0x710, 0x102, 0x2, 0x110},
    /*Src1=*/
    {0x0, 0x800, 0x10, 0x50, 0x1000, 0x8800, 0x40, 0x20, 0x18, 0x8, 0x30, 0x60,
     0x70, 0x840, 0x820, 0x1808},
    /*TernaryControl=*/
    {0x1B8EC004, 0x1B8EC084, 0x1B0EC004, 0x128A8005, 0x120A8005, 0x1B0EC084,
     0x128A8004, 0x36998005, 0x2A8A8004, 0x1B8EC800, 0x1B0EC003, 0x120A8004,
     0x2A0A8004, 0x36998004, 0x2A8B4004, 0x36998800},
    /*TernarySources=*/
    {0x160B01, 0x160301, 0x120201, 0x160A01, 0x160201, 0x16E142, 0x14C142,
     0x122201, 0x120100, 0x120301, 0x160001, 0x160101, 0x16C142, 0x120300,
     0x122301, 0x140300},
    /*TernarySubregisters=*/{0x0,     0x80000, 0x4000,  0xE0000, 0x40000,
                             0xA0000, 0x20000, 0x60000, 0xC0000, 0x2101,
                             0x2102,  0xA103,  0x20806, 0x4E8,   0x20C27,
                             0x3A101, 0x22105, 0x29880, 0x804,   0x300,
                             0x1000,  0x280,   0x2000,  0x10000, 0x800,
                             0xB0000, 0x90000, 0x30000, 0x50000, 0xD0000,
                             0x70000, 0xF0000}};

const Tables Xe2Tables = {
    /*Control=*/{0x4,    0x800,   0x84,    0x0,     0x804,   0x10004, 0x14004,
                 0x802,  0x5,     0x803,   0xC800,  0x2004,  0x4004,  0x801,
                 0xC004, 0x4800,  0x14802, 0x10800, 0x10802, 0x14800, 0x8004,
                 0x124,  0x14803, 0x11C,   0x10803, 0x10C,   0x114,   0x134,
                 0x13C,  0x12C,   0x104,   0x14024},
    /*Types=*/{0xD6954, 0xD4954, 0x6954,  0x6844,  0x56D54, 0xD2954, 0xBE8EE,
               0x800,   0x56954, 0x2A44,  0x2ECCC, 0xD0954, 0x54954, 0x54D54,
               0x2B54,  0x68CC,  0x2ECEE, 0x6866,  0x50954, 0xB68CC, 0x52954,
               0x7044,  0x36CCE, 0x2CCCC, 0xDE976, 0x52D54, 0x96844, 0x2844,
               0xEC44,  0x2AAC,  0x50D54, 0x4844},
    /*Subregisters=*/
    {0x0, 0x80, 0x4, 0x400, 0x200, 0x8, 0x100, 0x500, 0x600, 0x180, 0x10, 0x680,
     0x300, 0x700, 0x580, 0x480},
    /*Src0=*/{0x100, 0x0, 0x200, 0x102, 0x300, 0x101, 0x2, 0x240},
    /*Src1=*/
    {0x800, 0x0, 0x8800, 0x10, 0x8, 0x18, 0x50, 0x40, 0x20, 0x78, 0x38, 0x28,
     0x58, 0x48, 0x70, 0x30},
    /*TernaryControl=*/
    {0x128A8004, 0x120A8004, 0x128A8804, 0x120A8804, 0x1B8EC004, 0x1B8EC084,
     0x1B0EC004, 0x128A8005, 0x120A8005, 0x120AA004, 0x128AA004, 0x1B0EC084,
     0x128A8800, 0x12888004, 0x36998005, 0x1B0EC003},
    /*TernarySources=*/
    {0x160301, 0x160201, 0x120300, 0x120201, 0x120301, 0x100300, 0x100301,
     0x160B01, 0x140301, 0x140201, 0x100201, 0x120100, 0x120101, 0x160A01,
     0x122301, 0x122201},
    /*TernarySubregisters=*/{0x0,     0x20000, 0x80000, 0x10000, 0xE0000,
                             0x50000, 0xB0000, 0x400C0, 0x60000, 0xA0000,
                             0xC0000, 0x40000, 0x70180, 0xA0240, 0xD0300,
                             0x70000, 0xF0000, 0x90000, 0x30000, 0x20080,
                             0x10040, 0x300C0, 0xD0000, 0x40,    0x5800,
                             0x4000,  0x80,    0x300,   0x340,   0x6800,
                             0x200,   0x3C0}};

const uint32_t DpasControl[16] = {
    0xF99004,   0x4F99004,  0x20F99004, 0x24F99004, 0xF98004,   0x24F98004,
    0x2DEA9004, 0x2DF69004, 0x2DEB5004, 0x2DF75004, 0x2DEA8004, 0x9EA9004,
    0x9E69004,  0x9EA5004,  0x9E65004,  0x9EA8004};
const uint32_t DpasSources[16] = {0x120100, 0x120500, 0x120900, 0x121100,
                                  0x121500, 0x121900, 0x122100, 0x122500,
                                  0x122900, 0x120102, 0x120502, 0x121102,
                                  0x121502, 0x122902, 0x12010E, 0x12150E};

struct Field {
  unsigned High, Low;
};

} // namespace

/// Deals the bits of \p Row out to \p Fields, the lowest first.
static void scatter(Encoding &Full, uint64_t Row,
                    std::initializer_list<Field> Fields) {
  for (Field F : Fields) {
    Full.fill(F.High, F.Low, Row);
    Row >>= F.High - F.Low + 1;
  }
}

static uint32_t expandImmediate(uint32_t Bits, Type Ty) {
  uint32_t Extended = int32_t(Bits << 20) >> 20;
  switch (Ty) {
  case Type::UW:
    return Bits * 0x10001;
  case Type::W:
    return (Extended & 0xFFFF) * 0x10001;
  case Type::D:
    return Extended;
  case Type::HF:
    return (Bits << 4) * 0x10001;
  case Type::F:
    return Bits << 20;
  default:
    require(sizeOf(Ty) != 8, "unknown encoding: a compacted 64-bit immediate");
    return Bits;
  }
}

/// Returns the five-bit index that bit 29 splits in two.
static unsigned getSplitIndex(const Encoding &Short) {
  return Short.get(28, 26) | Short.get(31, 30) << 3;
}

static void expandTernary(Encoding &Full, const Encoding &Short,
                          const Tables &T, bool IsDpas) {
  scatter(Full, (IsDpas ? DpasControl : T.TernaryControl)[Short.get(21, 18)],
          {{28, 18},
           {32, 31},
           {34, 34},
           {42, 36},
           {50, 48},
           {82, 80},
           {90, 88},
           {95, 92}});
  scatter(
      Full, (IsDpas ? DpasSources : T.TernarySources)[Short.get(25, 22)],
      {{35, 35}, {47, 43}, {66, 64}, {87, 83}, {91, 91}, {98, 96}, {114, 112}});
  scatter(Full, T.TernarySubregisters[getSplitIndex(Short)],
          {{55, 51}, {71, 67}, {103, 99}, {119, 115}});
  Full.fill(79, 72, Short.get(47, 40));
  Full.fill(111, 104, Short.get(63, 56));
  Full.fill(127, 120, Short.get(55, 48));
}

static void expandBasic(Encoding &Full, const Encoding &Short,
                        const Tables &T) {
  uint32_t Types = T.Types[getSplitIndex(Short)];
  scatter(Full, T.Control[Short.get(22, 18)],
          {{28, 18}, {32, 31}, {34, 34}, {95, 92}});
  scatter(Full, Types, {{43, 35}, {50, 46}, {66, 66}, {91, 88}});
  scatter(Full, T.Subregisters[Short.get(51, 48)],
          {{33, 33}, {55, 51}, {71, 67}, {87, 87}});
  scatter(Full, T.Src0[Short.get(25, 23)], {{45, 44}, {65, 64}, {86, 80}});
  Full.fill(79, 72, Short.get(47, 40));
  if (Full.get(47, 46)) {
    Type Ty = Type(Full.get(46) ? Full.get(43, 40) : Full.get(91, 88));
    Full.fill(127, 96, expandImmediate(Short.get(63, 52), Ty));
    return;
  }
  Full.fill(98, 98, Types >> 19);
  scatter(Full, T.Src1[Short.get(55, 52)],
          {{97, 96}, {103, 99}, {118, 112}, {121, 120}});
  Full.fill(111, 104, Short.get(63, 56));
}

Encoding gensim::expandCompacted(uint64_t Bits, Generation Gen) {
  Encoding Short(Bits), Full;
  Opcode Op = Opcode(Short.get(6, 0));
  const OpcodeInfo &Info = getOpcodeInfo(Op);
  require((Info.Form == Format::ALU && Op != Opcode::Math) ||
              Info.Form == Format::Dpas || Info.Form == Format::Sync,
          "unknown encoding: this opcode has no compacted form");
  Full.fill(6, 0, Short.get(6, 0));
  Full.fill(17, 8, Short.get(17, 8));
  Full.fill(63, 56, Short.get(39, 32));
  const Tables &T = Gen == Generation::XeHPC ? XeHPCTables : Xe2Tables;
  if (Info.NumSources == 3)
    expandTernary(Full, Short, T, Op == Opcode::Dpas);
  else
    expandBasic(Full, Short, T);
  return Full;
}
