// Finds the dependences through registers and through memory.

#include "Late/DependenceGraph.h"
#include "Core/Footprint.h"
#include "Core/GenSubtarget.h"

using namespace llvm;
using namespace llvm::Gen;

/// A memory with more accesses than this to compare with orders the next one
/// after them all, which keeps the graph linear in size.
static constexpr unsigned MaxUnorderedAccesses = 64;

namespace {
/// Images count as global memory, since one can be made from a buffer.
enum Memory : unsigned { Global, Local, Scratch, NumMemories };

struct MemoryAccess {
  unsigned Node;
  bool Writes;
  /// Accesses with the same base differ only in their immediate offsets.
  std::optional<std::array<uint32_t, 4>> Base;
  int Offset = 0, Size = 0;

  bool conflictsWith(const MemoryAccess &Other) const {
    bool Disjoint =
        Base && Base == Other.Base &&
        (Offset + Size <= Other.Offset || Other.Offset + Other.Size <= Offset);
    return (Writes || Other.Writes) && !Disjoint;
  }
};

class GraphBuilder {
  DependenceGraph Graph;

  struct Use {
    uint64_t Bytes;
    unsigned Node;
  };
  struct UnitState {
    SmallVector<Use, 1> Writers, Readers;
    unsigned Version = 0;
  };
  SmallDenseMap<unsigned, UnitState, 16> Units;
  DenseMap<Register, unsigned> Definitions;
  DenseMap<Register, SmallVector<unsigned, 2>> Readers;
  std::array<SmallVector<MemoryAccess>, NumMemories> Accesses;

  unsigned getCurrent() const { return Graph.size() - 1; }
  void addEdge(unsigned From, unsigned Latency);
  void addVirtualRegisters(const MachineInstr &MI);
  void replace(Register Old);
  void addReplacements(const MachineInstr &MI);
  void addPhysicalRegisters(const MachineInstr &MI);
  MemoryAccess describe(const MachineInstr &Send, bool Writes);
  void addAccess(Memory M, MemoryAccess New);
  void addMemory(const MachineInstr &MI);

public:
  DependenceGraph build(ArrayRef<MachineInstr *> Run);
};
} // namespace

void GraphBuilder::addEdge(unsigned From, unsigned Latency) {
  SmallVectorImpl<Dependence> &Out = Graph[From].Successors;
  if (!Out.empty() && Out.back().Node == getCurrent()) {
    Out.back().Latency = std::max(Out.back().Latency, Latency);
  } else if (From != getCurrent()) {
    Out.push_back({getCurrent(), Latency});
    Graph.back().Predecessors.push_back(From);
  }
}

void GraphBuilder::addVirtualRegisters(const MachineInstr &MI) {
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.getReg().isVirtual())
      continue;
    if (MO.isDef())
      Definitions[MO.getReg()] = getCurrent();
    else if (auto Def = Definitions.find(MO.getReg()); Def != Definitions.end())
      addEdge(Def->second, MO.isTied() ? 0 : Graph[Def->second].Time.Result);
  }
}

void GraphBuilder::replace(Register Old) {
  auto Found = Readers.find(Old);
  if (Found == Readers.end())
    return;
  for (unsigned Reader : Found->second)
    addEdge(Reader, 0);
  Readers.erase(Found);
}

/// A partial write, or the next value of a phi, can take the old value's
/// registers only if it stays behind that value's readers.
void GraphBuilder::addReplacements(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  for (const MachineOperand &MO : MI.operands()) {
    if (!MO.isReg() || !MO.getReg().isVirtual())
      continue;
    if (MO.isDef()) {
      for (const MachineInstr &User : MRI.use_instructions(MO.getReg()))
        if (User.isPHI())
          replace(User.getOperand(0).getReg());
    } else if (MO.isTied()) {
      replace(MO.getReg());
    } else {
      Readers[MO.getReg()].push_back(getCurrent());
    }
  }
}

void GraphBuilder::addPhysicalRegisters(const MachineInstr &MI) {
  Footprint Touched = getFootprint(MI);
  // Float arithmetic follows the modes in cr0.
  if (getDenormalBits(MI))
    Touched.push_back({~uint64_t(0), StateUnit, /*IsWrite=*/false});
  std::optional<Pipe> Own = getPipe(MI);
  auto InSamePipe = [&](unsigned Node) {
    return Own && getPipe(*Graph[Node].MI) == Own;
  };

  for (const RegisterAccess &Access : Touched) {
    UnitState &Unit = Units[Access.Unit];
    for (const Use &Writer : Unit.Writers)
      if (Writer.Bytes & Access.Bytes)
        addEdge(Writer.Node, Access.IsWrite && InSamePipe(Writer.Node)
                                 ? 0
                                 : Graph[Writer.Node].Time.Result);
    if (!Access.IsWrite)
      continue;
    for (const Use &Reader : Unit.Readers) {
      if (!(Reader.Bytes & Access.Bytes))
        continue;
      const GraphNode &N = Graph[Reader.Node];
      addEdge(Reader.Node, usesToken(*N.MI)          ? N.Time.Sources
                           : InSamePipe(Reader.Node) ? 0
                                                     : N.Time.Result);
    }
  }

  for (const RegisterAccess &Access : Touched) {
    UnitState &Unit = Units[Access.Unit];
    if (Access.IsWrite) {
      ++Unit.Version;
      for (SmallVector<Use, 1> *Uses : {&Unit.Writers, &Unit.Readers}) {
        for (Use &Earlier : *Uses)
          Earlier.Bytes &= ~Access.Bytes;
        erase_if(*Uses, [](const Use &Earlier) { return !Earlier.Bytes; });
      }
    }
    (Access.IsWrite ? Unit.Writers : Unit.Readers)
        .push_back({Access.Bytes, getCurrent()});
  }
}

MemoryAccess GraphBuilder::describe(const MachineInstr &Send, bool Writes) {
  MemoryAccess Access = {getCurrent(), Writes, std::nullopt};
  uint32_t Desc = getDescriptor(Send);
  AddressModel Model = getAddressModel(Desc);
  const MachineOperand &ExDesc = Send.getOperand(SendOperand::ExDesc);
  if (!isLSC(Send) || (ExDesc.isReg() && Model != AddressModel::SS) ||
      (getLSCOp(Desc) != LSCOp::Load && getLSCOp(Desc) != LSCOp::Store))
    return Access;

  uint32_t Bits = ExDesc.isImm()
                      ? ExDesc.getImm()
                      : Send.getOperand(SendOperand::ExDescImm).getImm();
  uint32_t Field =
      ExDesc.isImm() ? Bits >> 12 : Bits >> 19 << 4 | (Bits >> 12 & 15);
  Access.Offset = SignExtend32(Field, getOffsetBits(Model));
  unsigned Data = Desc >> 9 & 7, Length = Desc >> 12 & 7;
  unsigned ElementBytes = Data <= unsigned(DataSize::D64)     ? 1 << Data
                          : Data == unsigned(DataSize::D8U32) ? 1
                                                              : 2;
  Access.Size = ElementBytes * (Length < 4 ? Length + 1 : 1 << (Length - 1));

  uint32_t Version = 0;
  for (const RegisterAccess &Read : getFootprint(Send, SendOperand::Address))
    Version += Units[Read.Unit].Version;
  constexpr uint32_t AddressFields = 3 << 29 | 1 << 15 | 3 << 7;
  uint32_t Slot = Model == AddressModel::BTI ? Bits >> 24 : 0;
  Operand Address(Send, SendOperand::Address);
  Access.Base = {{Address.getReg().id(), uint32_t(Address.Rgn.Offset), Version,
                  (Desc & AddressFields) | Slot << 16}};
  return Access;
}

void GraphBuilder::addAccess(Memory M, MemoryAccess New) {
  SmallVectorImpl<MemoryAccess> &Earlier = Accesses[M];
  if (Earlier.size() >= MaxUnorderedAccesses)
    New = {New.Node, /*Writes=*/true, std::nullopt};
  for (const MemoryAccess &Old : Earlier)
    if (New.conflictsWith(Old))
      addEdge(Old.Node, 0);
  if (New.Writes && !New.Base)
    Earlier.clear();
  Earlier.push_back(New);
}

void GraphBuilder::addMemory(const MachineInstr &MI) {
  if (!MI.hasUnmodeledSideEffects())
    return;
  if (getForm(MI).isSend() && !isFence(MI)) {
    uint32_t Desc = getDescriptor(MI);
    if (getSFID(MI) == SFID::UGM && getAddressModel(Desc) == AddressModel::SS)
      return addAccess(Scratch, describe(MI, getLSCOp(Desc) != LSCOp::Load));
    if (MI.hasOneMemOperand() && !MI.memoperands()[0]->isVolatile()) {
      const MachineMemOperand &MMO = *MI.memoperands()[0];
      if (MMO.isStore() || !MMO.isInvariant())
        addAccess(getSFID(MI) == SFID::SLM ? Local : Global,
                  describe(MI, MMO.isStore()));
      return;
    }
  }
  for (Memory M : {Global, Local, Scratch})
    addAccess(M, {getCurrent(), /*Writes=*/true, std::nullopt});
}

bool Gen::mustBeLast(const MachineInstr &MI) {
  return MI.isTerminator() || MI.getOpcode() == JOIN ||
         (getForm(MI).isSend() && getControl(MI).EndOfThread);
}

DependenceGraph GraphBuilder::build(ArrayRef<MachineInstr *> Run) {
  const Device &D = getDevice(*Run.front()->getMF());
  Graph.reserve(Run.size());
  for (MachineInstr *MI : Run) {
    Graph.push_back({MI, getTiming(*MI, D), {}, {}});
    addVirtualRegisters(*MI);
    addReplacements(*MI);
    // An address is described before the message's result can replace it.
    addMemory(*MI);
    addPhysicalRegisters(*MI);
    // A write of cr0 drains the pipes, so it stays behind the message before
    // it.
    if (getCurrent() && MI->definesRegister(CR0, nullptr))
      addEdge(getCurrent() - 1, 0);
    if (mustBeLast(*MI))
      for (unsigned Node = 0; Node != getCurrent(); ++Node)
        if (Graph[Node].Successors.empty())
          addEdge(Node, 0);
  }
  return std::move(Graph);
}

DependenceGraph Gen::buildGraph(ArrayRef<MachineInstr *> Run) {
  return GraphBuilder().build(Run);
}

void Gen::reorder(const DependenceGraph &Graph, ArrayRef<unsigned> Order) {
  MachineBasicBlock &MBB = *Graph.back().MI->getParent();
  auto End = std::next(MachineBasicBlock::iterator(Graph.back().MI));
  for (unsigned Node : Order)
    MBB.splice(End, &MBB, Graph[Node].MI);
}
