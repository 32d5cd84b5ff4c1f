// A function as the allocator sees it: numbered instructions, and the bytes of
// virtual registers that each reads and writes.

#ifndef GEN_REGALLOC_CODE_H
#define GEN_REGALLOC_CODE_H

#include "Core/GenInstrInfo.h"
#include "Core/PhysicalCFG.h"
#include "RegAlloc/Range.h"

namespace llvm::Gen {

/// The operands of a piece of COLLECT, after the first.
constexpr unsigned CollectPieceOperands = 3;

/// One read or write of a virtual register.
struct Access {
  Register Reg;
  /// Each piece of a COLLECT has its own write, which has the index of the
  /// piece's source.
  uint16_t Operand = 0;
  /// The bytes from Begin up to End.
  uint16_t Begin = 0;
  uint16_t End = 0;
  bool IsWrite = false;
  /// A read that may happen after part of the destination is written.
  bool IsLate = false;
  /// A read that stands for what a partial write leaves as it was.
  bool IsKept = false;
  /// Each enabled lane touches only its own elements, and no other lane does.
  bool IsMasked = false;
  /// A write of the very bytes that the access before this one reads. There is
  /// nothing to do if both have the same address.
  bool IsCopy = false;
};

/// Liveness follows each part of a register on its own. A part is a dword of a
/// uniform value, and a plane of a per-lane one, but at least a GRF.
struct RegisterLayout {
  unsigned FirstPart = 0;
  uint16_t NumParts = 0;
  uint16_t PartBytes = 0;
  /// In bytes.
  uint16_t Alignment = 0;
  /// 0 if the value is uniform.
  uint8_t ElementBytes = 0;
  /// Whether every access is masked. Such a register can share its bytes with
  /// one that is live in other lanes.
  bool IsMasked = true;
  /// Whether several blocks write it.
  bool IsPhi = false;
  /// The payload GRF in which the value arrives.
  Register Fixed;

  unsigned getBytes() const { return NumParts * PartBytes; }
  bool isUniform() const { return ElementBytes == 0; }
};

/// It describes the function as it was at construction.
class Code {
public:
  Code(MachineFunction &MF, const PhysicalCFG &CFG);

  const unsigned GRFBytes;

  MachineFunction &getFunction() const { return MF; }
  const PhysicalCFG &getCFG() const { return CFG; }

  /// Each block starts with an index that has no instruction.
  unsigned size() const { return Instrs.size(); }
  MachineInstr *getInstr(unsigned Index) const { return Instrs[Index]; }
  ArrayRef<Access> getAccesses(unsigned Index) const {
    return ArrayRef(Accesses).slice(FirstAccess[Index], FirstAccess[Index + 1] -
                                                            FirstAccess[Index]);
  }
  unsigned getNumAccesses() const { return Accesses.size(); }
  unsigned getNumber(const Access &A) const { return &A - Accesses.data(); }
  unsigned getBlock(unsigned Index) const {
    return upper_bound(BlockStarts, Index) - BlockStarts.begin() - 1;
  }
  auto getIndices(unsigned Block) const {
    return seq(BlockStarts[Block] + 1, BlockStarts[Block + 1]);
  }
  unsigned getStartSlot(unsigned Block) const {
    return getReadSlot(BlockStarts[Block]);
  }
  unsigned getEndSlot(unsigned Block) const { return getStartSlot(Block + 1); }

  /// Those that are in use.
  ArrayRef<Register> getRegisters() const { return Registers; }
  unsigned getNumVirtRegs() const { return Layouts.size(); }
  const RegisterLayout &operator[](Register Reg) const {
    return Layouts[Reg.virtRegIndex()];
  }
  /// The GRFs that instructions name directly.
  ArrayRef<unsigned> getReservedGRFs() const { return ReservedGRFs; }

  unsigned getNumParts() const { return NumParts; }
  auto getParts(Register Reg) const {
    const RegisterLayout &L = (*this)[Reg];
    return seq(L.FirstPart, L.FirstPart + L.NumParts);
  }
  auto getParts(const Access &A) const {
    const RegisterLayout &L = (*this)[A.Reg];
    return seq(L.FirstPart + A.Begin / L.PartBytes,
               L.FirstPart + (A.End + L.PartBytes - 1) / L.PartBytes);
  }

private:
  class Describer;

  MachineFunction &MF;
  const PhysicalCFG &CFG;
  std::vector<MachineInstr *> Instrs;
  std::vector<unsigned> BlockStarts;
  std::vector<Access> Accesses;
  std::vector<unsigned> FirstAccess;
  std::vector<RegisterLayout> Layouts;
  std::vector<Register> Registers;
  SmallVector<unsigned> ReservedGRFs;
  unsigned NumParts = 0;
};

/// The read that the copy \p Write belongs to.
inline const Access &getCopySource(const Access &Write) { return (&Write)[-1]; }

/// Whether \p MI is a mov that always writes, and does nothing else.
bool isPlainMove(const MachineInstr &MI);

/// The one definition of \p Reg if that is a plain move of a constant.
MachineInstr *getConstantDef(Register Reg, const MachineRegisterInfo &MRI);

/// The move of a constant that can take the place of the copy \p Write.
const MachineInstr *getRepeatedConstant(const Code &C, const Access &Write);

} // namespace llvm::Gen

#endif
