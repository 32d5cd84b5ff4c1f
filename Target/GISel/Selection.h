// The part of selection that patterns cannot express.
//
// Every value already has its class, which gives an instruction its lanes: the
// kernel's width for a per-lane result, and one NoMask lane for a uniform one.
// Instructions are selected from the last to the first, so the definition of an
// operand is still generic, and a source region can take its place.

#ifndef GEN_GISEL_SELECTION_H
#define GEN_GISEL_SELECTION_H

#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Core/GenericMessages.h"
#include "GISel/LaneConstants.h"
#include "llvm/CodeGen/MachinePostDominators.h"

namespace llvm {
class GAnyCmp;
class GBuildVector;

namespace Gen {

/// What a source may fold.
enum Fold : unsigned {
  FoldImm = 1,
  /// Only an immediate that fits in 16 bits.
  FoldImm16 = 2,
  FoldNegate = 4,
  FoldAbs = 8,
  /// A bitwise not, in a logic instruction.
  FoldInvert = 16,
  /// An extension of a word or of a byte. A signed one needs a signed source.
  FoldWords = 32,
  FoldBytes = 64,
  /// An extension to 64 bits. For a 32-bit source: give it a qword's stride.
  FoldWiden = 128,
  /// The lanes must lie as in a register of their own, as conversions need.
  KeepAligned = 256,
  /// Fold even what other users make dearer to fold than to compute.
  FoldAlways = 512,
  /// FoldBytes, if the value is per-lane.
  FoldLaneBytes = 1024,
};

/// Whether the only user of \p MI is in its block. A uniform operand of \p MI
/// may have another value elsewhere.
bool canAbsorb(const MachineInstr &MI);

/// A flag that holds a boolean or its inverse.
struct Predicate {
  Register Flag;
  bool Inverted = false;
};

class Selection : Builder {
public:
  explicit Selection(MachineFunction &MF);

  /// False, with \p MI untouched, if it is left to the patterns.
  bool select(MachineInstr &MI);

  /// \p Reg as a source of type \p Ty. \p Folds is a mask of Fold.
  Operand getSource(Register Reg, Type Ty, unsigned Folds = 0);

  /// Gives an instruction from a pattern its lanes and destination region.
  void complete(MachineInstr &MI) const;

private:
  MachineFunction &MF;
  MachineRegisterInfo &MRI;
  const GenMachineFunctionInfo &Info;
  const Device &TheDevice;
  const unsigned GRFBytes = TheDevice.GRFBytes;
  unsigned Width;

  // Values that are built once, in the entry block.
  DenseMap<unsigned, Register> PayloadGRFs;
  Register LaneIDs, BarrierPayload;
  /// By the number of channels.
  std::array<Register, 5> SamplerHeaders;
  DenseMap<Register, Operand> Spread;
  bool HasDivergentBranch;
  /// The blocks of the loops that have a divergent branch.
  SmallPtrSet<const MachineBasicBlock *, 8> InDivergentLoop;
  std::optional<MachinePostDominatorTree> PostDominators;

  /// The instructions that compute a flag in the current block.
  struct FlagDefinition {
    Predicate Result;
    MachineInstr *First, *Last;
  };
  DenseMap<std::pair<Register, unsigned>, FlagDefinition> Flags;
  /// The second of the two moves that make each row in the current block.
  DenseMap<std::pair<Register, Register>, MachineInstr *> Rows;
  LaneConstants Constants{MRI, Width};

  // Selection.cpp
  bool isPerLane(Register Reg) const { return getShape(Reg, MRI).PerLane; }
  unsigned getBytes(Register Reg) const;
  Control getLanes(Register Dst) const;
  Register createRegister(Shape S);
  Register createLike(Register Reg, unsigned Bytes = 4);
  Operand getDst(Register Reg, Type Ty, unsigned Offset = 0) const;
  Operand getWhole(Register Reg, Type Ty, unsigned Offset = 0) const;
  MachineInstr &emit(unsigned Opcode, const Operand &Dst,
                     ArrayRef<Operand> Sources);
  MachineInstrBuilder emitPseudo(unsigned Opcode);
  void emitCopy(Register Dst, Register Src);
  void emitVectorCopy(Register Dst, Register Src);
  Register getInClass(Register Reg, bool PerLane);
  Builder atEntry();
  bool selectInstruction(MachineInstr &MI);
  bool selectAsSource(MachineInstr &MI);
  void selectGlobal(MachineInstr &MI);
  void selectPair(Register Dst, const Operand &Low, const Operand &High);

  // SelectSources.cpp
  std::optional<Operand> getImmediate(Register Reg, Type Ty, unsigned Folds);
  Operand getPayload(unsigned Byte, Type Ty);
  Operand getLaneIDs();
  Operand locate(Register Reg, Type Ty, unsigned Offset, unsigned Folds);
  std::optional<Operand> getExtended(Register Reg, bool Signed, unsigned Folds);
  bool hasByteStride(const Operand &Source, unsigned Stride) const;
  Operand spread(Register Key, const Operand &Source);
  std::optional<Operand> getWidened(Register Reg);

  // SelectArithmetic.cpp
  bool selectWideConversion(MachineInstr &MI);
  bool selectWideSign(MachineInstr &MI);
  void selectWideBitwise(Register Dst, ArrayRef<Register> Leaves,
                         uint8_t Table);
  bool selectBitwise(MachineInstr &MI);
  Operand getHalves(Register Reg, unsigned Folds);
  void selectHalves(MachineInstr &MI);

  // SelectConditions.cpp
  const GAnyCmp *getCompare(Register Cond) const;
  MachineInstr &emitCompare(const GAnyCmp &Compare, bool Invert, Control Lanes,
                            Register Dst, Register Flag, Register Enable);
  bool findCompares(Register Cond, unsigned Opcode,
                    SmallVectorImpl<Register> &Leaves) const;
  Predicate extendChain(Predicate P, Register Last, bool IsAnd, Control Lanes);
  std::optional<Predicate> emitChain(const MachineInstr &Logic, Control Lanes);
  Predicate emitPredicate(Register Cond, Control Lanes);
  Predicate getPredicate(Register Cond, bool ForAllLanes);
  void selectCompare(MachineInstr &MI);
  void selectSelect(MachineInstr &MI);
  void selectBranch(MachineInstr &MI);

  // SelectMessages.cpp
  Register getPlanes(ArrayRef<Register> Elements, Shape S);
  Register getMessageData(Register Data, bool PerLane, bool Packed = false);
  std::optional<Operand> findSlice(const GBuildVector &Build) const;
  Operand getPackedData(Register Data);
  Register getUnmaskedDst(Register Dst);
  Register getPackedDst(Register Dst);
  void unpack(Register Dst, Register Packed);
  void send(MachineInstr &MI, Control Lanes, Message M,
            Register Surface = Register());
  void setSurface(Control &C, Message &M, Register Index);
  void selectMemory(MachineInstr &MI);
  void selectRows(MachineInstr &MI);
  void selectBlockPayload(MachineInstr &MI);
  void selectBlockMessage(MachineInstr &MI);
  void selectMatrix(MachineInstr &MI);
  Register getThreadHeader();
  void signalBarrier();
  void selectBarrier(unsigned Opcode);
  void selectFence(MachineInstr &MI);
  void selectTrap();

  // SelectImages.cpp
  Register getSamplerHeader(unsigned Channels);
  Register getSamplerHeader(unsigned Channels, Register Fields);
  void selectImage(MachineInstr &MI);
  Message getImageBlockMessage(MachineInstr &MI, unsigned FirstByte,
                               unsigned RowBytes, unsigned Rows);
  void gatherGRFs(Register Dst, ArrayRef<std::pair<Register, unsigned>> GRFs);
  void selectImageBlock(MachineInstr &MI);

  // SelectShuffles.cpp
  /// The register and the lane that each lane reads.
  using Permutation = SmallVector<std::pair<Register, unsigned>, 32>;
  Permutation getPermutation(Register Reg);
  Register getRow(Register Low, Register High);
  bool selectShift(Register Dst, const Permutation &Lanes);
  bool selectPermutation(Register Dst, const Permutation &Lanes);
  bool selectShufflePair(MachineInstr &MI);
  void selectShuffle(MachineInstr &MI);

  // SelectAcrossLanes.cpp
  Register emitBallot(Register Cond);
  Operand getUniform(Register Reg, Type Ty, unsigned Folds = 0);
  bool areAllLanesEnabled();
  Register fillDisabledLanes(Register Src, ReduceOp Op);
  void selectReduce(MachineInstr &MI);
  void selectScan(MachineInstr &MI);
};

} // namespace Gen
} // namespace llvm

#endif
