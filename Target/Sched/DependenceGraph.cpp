// Finds the dependences through registers and through memory.

#include "Sched/DependenceGraph.h"
#include "Core/Footprint.h"
#include "Core/GenMachineFunctionInfo.h"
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
  std::optional<std::tuple<Register, int, unsigned, AddressModel, AddressSize,
                           bool, unsigned>>
      Base;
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
    /// The pseudo-instructions that have overwritten it since it was last
    /// filled.
    SmallVector<unsigned, 0> Clobberers;
    unsigned Version = 0;
  };
  SmallDenseMap<unsigned, UnitState, 16> Units;
  DenseMap<Register, unsigned> Definitions;
  DenseMap<Register, SmallVector<unsigned, 2>> Readers;
  std::array<SmallVector<MemoryAccess>, NumMemories> Accesses;
  SmallVector<unsigned> Loads;

  unsigned getCurrent() const { return Graph.size() - 1; }
  void addEdge(unsigned From, unsigned Latency);
  void addVirtualRegisters(const MachineInstr &MI);
  void replace(Register Old);
  void addReplacements(const MachineInstr &MI);
  void addClobber(const MachineInstr &MI);
  void addPhysicalRegisters(const MachineInstr &MI);
  MemoryAccess describe(const MachineInstr &Send, bool Writes);
  void addAccess(Memory M, MemoryAccess New);
  void addMemory(const MachineInstr &MI);
  void addToken(const MachineInstr &MI);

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

/// The unit that \p MI overwrites once it is expanded.
static std::optional<unsigned> getClobberedUnit(const MachineInstr &MI) {
  if (MI.getOpcode() == MUL_LO || MI.getOpcode() == MUL_HI)
    return FirstAccUnit;
  bool LoadsSurface = getForm(MI).isSend() &&
                      MI.getOperand(SendOperand::ExDesc).isReg() &&
                      MI.getOperand(SendOperand::ExDesc).getReg() != A0;
  if (LoadsSurface || MI.getOpcode() == SHUFFLE)
    return AddressUnit;
  return std::nullopt;
}

/// A clobber stays out of the life of every value in its unit, but may pass
/// another clobber.
void GraphBuilder::addClobber(const MachineInstr &MI) {
  std::optional<unsigned> Clobbered = getClobberedUnit(MI);
  if (!Clobbered)
    return;
  UnitState &Unit = Units[*Clobbered];
  for (const Use &Earlier : concat<Use>(Unit.Writers, Unit.Readers))
    addEdge(Earlier.Node, 0);
  Unit.Clobberers.push_back(getCurrent());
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
    for (unsigned Clobberer : Unit.Clobberers)
      addEdge(Clobberer, 0);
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
      if (Access.Bytes == ~uint64_t(0))
        Unit.Clobberers.clear();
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
  LSCDescriptor Desc = getLSCDescriptor(Send);
  bool InRegister = Send.getOperand(SendOperand::ExDesc).isReg();
  if (!isLSC(Send) || (InRegister && Desc.Model != AddressModel::SS) ||
      (Desc.Op != LSCOp::Load && Desc.Op != LSCOp::Store))
    return Access;

  auto ExDesc = ExtendedDescriptor::decode(
      Desc,
      Send.getOperand(InRegister ? SendOperand::ExDescImm : SendOperand::ExDesc)
          .getImm());
  Access.Offset = ExDesc.Offset;
  Access.Size = Desc.getElementBytes() * Desc.VectorLength;

  uint32_t Version = 0;
  for (const RegisterAccess &Read : getFootprint(Send, SendOperand::Address))
    Version += Units[Read.Unit].Version;
  Operand Address(Send, SendOperand::Address);
  Access.Base = {Address.getReg(), Address.Rgn.Offset, Version,    Desc.Model,
                 Desc.Address,     Desc.Transposed,    ExDesc.Slot};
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
    LSCDescriptor Desc = getLSCDescriptor(MI);
    if (getSFID(MI) == SFID::UGM && Desc.Model == AddressModel::SS)
      return addAccess(Scratch, describe(MI, Desc.Op != LSCOp::Load));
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

/// With every token in use, a load waits for the oldest one.
void GraphBuilder::addToken(const MachineInstr &MI) {
  if (!getForm(MI).isSend() || MI.getOperand(0).getReg() == NULLREG)
    return;
  const MachineFunction &MF = *MI.getMF();
  unsigned NumTokens = getDevice(MF).getNumTokens(getInfo(MF).GRFCount);
  if (Loads.size() >= NumTokens) {
    unsigned Oldest = Loads[Loads.size() - NumTokens];
    addEdge(Oldest, Graph[Oldest].Time.Result);
  }
  Loads.push_back(getCurrent());
}

DependenceGraph GraphBuilder::build(ArrayRef<MachineInstr *> Run) {
  Graph.reserve(Run.size());
  std::optional<unsigned> SetsModes;
  for (MachineInstr *MI : Run) {
    Graph.push_back({MI, getTiming(*MI), {}, {}});
    addVirtualRegisters(*MI);
    addReplacements(*MI);
    // An address is described before the message's result can replace it.
    addMemory(*MI);
    addPhysicalRegisters(*MI);
    addClobber(*MI);
    addToken(*MI);
    // A write of cr0 drains the pipes, so it stays behind the message before
    // it.
    if (getCurrent() && MI->definesRegister(CR0, nullptr))
      addEdge(getCurrent() - 1, 0);
    // The prologue's also stays ahead of whatever may wait for the payload.
    if (SetsModes)
      addEdge(*SetsModes, 0);
    else if (MI->definesRegister(CR0, nullptr) &&
             MI->getFlag(MachineInstr::FrameSetup))
      SetsModes = getCurrent();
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
  assert(Order.size() == Graph.size() && "an instruction is not scheduled");
  MachineBasicBlock &MBB = *Graph.back().MI->getParent();
  auto End = std::next(MachineBasicBlock::iterator(Graph.back().MI));
  for (unsigned Node : Order)
    MBB.splice(End, &MBB, Graph[Node].MI);
}
