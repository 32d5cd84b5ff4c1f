// Streams each kernel, and then the variables that the kernels or the host use.
//
// AsmPrinter's own framing of functions and modules emits sections that the
// driver refuses and directives that IGA cannot read, so none of it runs.

#include "Emit/GenAsmPrinter.h"
#include "Base/Diagnostics.h"
#include "Base/Intrinsics.h"
#include "Base/Program.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "MC/GenTargetStreamer.h"
#include "MC/Syntax.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/AsmPrinter.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetLoweringObjectFile.h"

using namespace llvm;
using namespace llvm::Gen;

namespace {
class GenAsmPrinter final : public AsmPrinter {
  struct Line {
    MCInst Inst;
    const DILocation *Loc;
  };
  /// The current kernel's code, and the index at which each block starts.
  std::vector<Line> Code;
  SmallVector<std::pair<size_t, const MachineBasicBlock *>> BlockStarts;
  DenseMap<const MachineBasicBlock *, MCSymbol *> Labels;
  /// The variables that code or another variable refers to.
  SetVector<const GlobalVariable *> Variables;
  SmallPtrSet<const GlobalVariable *, 8> Exported;

  GenTargetStreamer &getStreamer() {
    return GenTargetStreamer::get(*OutStreamer);
  }
  void fail(const Twine &Message) { reportError(*MMI->getModule(), Message); }

  const MCExpr *refer(const GlobalValue &GV);
  MCOperand lowerOperand(const MachineOperand &MO);
  bool lower(const MachineInstr &MI);
  unsigned alignCode(Align Alignment);
  void emitCode();
  void emitVariable(const GlobalVariable &GV);

public:
  static char ID;
  GenAsmPrinter(TargetMachine &TM, std::unique_ptr<MCStreamer> Streamer)
      : AsmPrinter(TM, std::move(Streamer), ID) {}

  StringRef getPassName() const override { return "Gen Assembly Printer"; }
  void getAnalysisUsage(AnalysisUsage &AU) const override {
    AU.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(AU);
  }
  bool doInitialization(Module &M) override;
  bool runOnMachineFunction(MachineFunction &Kernel) override;
  bool doFinalization(Module &M) override;
  const MCExpr *lowerConstant(const Constant *C, const Constant *Base,
                              uint64_t Offset) override;
};
} // namespace

char GenAsmPrinter::ID = 0;

const MCExpr *GenAsmPrinter::refer(const GlobalValue &GV) {
  auto *Variable = dyn_cast<GlobalVariable>(&GV);
  if (!Variable || !Variable->hasInitializer() ||
      Variable->getAddressSpace() == AddressSpace::Local)
    fail("'" + GV.getName() + "' is not a variable that the program defines");
  else
    Variables.insert(Variable);
  return MCSymbolRefExpr::create(getSymbol(&GV), OutContext);
}

const MCExpr *GenAsmPrinter::lowerConstant(const Constant *C,
                                           const Constant *Base,
                                           uint64_t Offset) {
  if (auto *GV = dyn_cast<GlobalValue>(C))
    return refer(*GV);
  // Global, constant and generic pointers to a variable have the same bits.
  if (isa<AddrSpaceCastOperator>(C))
    return lowerConstant(cast<Constant>(C->getOperand(0)), Base, Offset);
  return AsmPrinter::lowerConstant(C, Base, Offset);
}

MCOperand GenAsmPrinter::lowerOperand(const MachineOperand &MO) {
  if (MO.isReg() && !MO.getReg().isVirtual())
    return MCOperand::createReg(MO.getReg());
  if (MO.isImm())
    return MCOperand::createImm(MO.getImm());
  if (MO.isMBB()) {
    MCSymbol *&Label = Labels[MO.getMBB()];
    if (!Label)
      Label = MO.getMBB()->getSymbol();
    return MCOperand::createExpr(MCSymbolRefExpr::create(Label, OutContext));
  }
  if (!MO.isGlobal() || !MO.getTargetFlags())
    return MCOperand();
  const MCExpr *Address = refer(*MO.getGlobal());
  if (MO.getOffset())
    Address = MCBinaryExpr::createAdd(
        Address, MCConstantExpr::create(MO.getOffset(), OutContext),
        OutContext);
  return MCOperand::createExpr(
      MCSpecifierExpr::create(Address, MO.getTargetFlags(), OutContext));
}

bool GenAsmPrinter::lower(const MachineInstr &MI) {
  auto Refuse = [&](const Twine &Reason) {
    std::string Text;
    raw_string_ostream OS(Text);
    MI.print(OS, /*IsStandalone=*/false, /*SkipOpers=*/false,
             /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
    reportError(MF->getFunction(), "cannot encode '" + Text + "': " + Reason);
    return false;
  };
  if (!getOpcodeInfo(MI.getOpcode()))
    return Refuse("the hardware has no such instruction");

  MCInst I;
  I.setOpcode(MI.getOpcode());
  for (const MachineOperand &MO : MI.explicit_operands()) {
    MCOperand Op = lowerOperand(MO);
    if (!Op.isValid())
      return Refuse("an operand is not a physical one");
    I.addOperand(Op);
  }
  if (I.getOpcode() == JMPI) {
    // A jump moves the whole thread, and IGA always encodes it so.
    Control C = getControl(I);
    C.NoMask = true;
    setControl(I, C);
  }
  chooseRegionForms(I);
  const Device &D = getDevice(*MF);
  if (!compact(I, D))
    if (Error E = encode(I, D).takeError())
      return Refuse(toString(std::move(E)));
  Code.push_back({std::move(I), MI.getDebugLoc().get()});
  return true;
}

/// Pads the code so far, and returns its size. Long forms cost nothing to run,
/// so they are used before nops are.
unsigned GenAsmPrinter::alignCode(Align Alignment) {
  unsigned Size = 0;
  for (const Line &L : Code)
    Size += getEncodedSize(L.Inst);
  auto IsShort = [](const Line &L) { return getEncodedSize(L.Inst) == 8; };
  unsigned Missing = offsetToAlignment(Size, Alignment) / 8;
  unsigned Widened = std::min<unsigned>(Missing, count_if(Code, IsShort));
  // A nop has only a long form.
  Widened -= (Missing - Widened) % 2;
  for (unsigned N = 0; N != (Missing - Widened) / 2; ++N)
    Code.push_back({createNop(), nullptr});
  for (Line &L : reverse(Code))
    if (Widened && IsShort(L)) {
      Control C = getControl(L.Inst);
      C.Options &= ~Option::Compacted;
      setControl(L.Inst, C);
      --Widened;
    }
  return alignTo(Size, Alignment);
}

void GenAsmPrinter::emitCode() {
  const DILocation *Last = nullptr;
  auto *Block = BlockStarts.begin();
  for (size_t Index = 0; Index <= Code.size(); ++Index) {
    for (; Block != BlockStarts.end() && Block->first == Index; ++Block)
      if (MCSymbol *Label = Labels.lookup(Block->second))
        OutStreamer->emitLabel(Label);
    if (Index == Code.size())
      break;

    const DILocation *Loc = Code[Index].Loc;
    if (Loc && Loc->getLine() &&
        (!Last || Loc->getLine() != Last->getLine() ||
         Loc->getColumn() != Last->getColumn() ||
         Loc->getFile() != Last->getFile())) {
      SmallString<128> File = Loc->getFilename();
      if (sys::path::is_relative(File))
        sys::path::append(File = Loc->getDirectory(), Loc->getFilename());
      getStreamer().emitLocation(File, Loc->getLine(), Loc->getColumn());
      Last = Loc;
    }
    OutStreamer->emitInstruction(Code[Index].Inst, MF->getSubtarget());
  }
}

/// The options from which the driver learns whether groups may be non-uniform.
static std::string getBuildOptions(const Module &M) {
  const NamedMDNode *Versions = M.getNamedMetadata("opencl.ocl.version");
  if (!Versions || !Versions->getNumOperands())
    return "";
  uint64_t Major = getMetadataInteger(Versions->getOperand(0), 0);
  uint64_t Minor = getMetadataInteger(Versions->getOperand(0), 1);
  std::string Options = "-cl-std=CL" + utostr(Major) + "." + utostr(Minor);
  if (Major >= 2 && any_of(M, [](const Function &F) {
        return isKernel(F) && hasUniformGroups(F);
      }))
    Options += " -cl-uniform-work-group-size";
  return Options;
}

bool GenAsmPrinter::doInitialization(Module &M) {
  MMI = &getAnalysisIfAvailable<MachineModuleInfoWrapperPass>()->getMMI();
  // The assembler's errors have no line to name here.
  OutContext.setDiagnosticHandler([&M](const SMDiagnostic &D, auto &&...) {
    reportError(M, D.getMessage());
  });
  TM.getObjFileLowering()->Initialize(OutContext, TM);
  getStreamer().beginProgram(*findDevice(TM.getTargetCPU()));
  if (std::string Options = getBuildOptions(M); !Options.empty())
    getStreamer().emitBuildOptions(Options);
  return false;
}

bool GenAsmPrinter::runOnMachineFunction(MachineFunction &Kernel) {
  const Function &F = Kernel.getFunction();
  if (hasErrors(F) || Kernel.empty())
    return false;
  MF = &Kernel;
  Code.clear();
  BlockStarts.clear();
  Labels.clear();

  unsigned SecondEntry = 0;
  for (const MachineBasicBlock &MBB : Kernel) {
    if (&MBB == getInfo(Kernel).SecondEntry)
      SecondEntry = alignCode(Align(64));
    BlockStarts.push_back({Code.size(), &MBB});
    for (const MachineInstr &MI : MBB)
      if (!MI.isMetaInstruction() && !lower(MI))
        return false;
  }

  KernelInfo Description = describeKernel(Kernel, SecondEntry);
  if (Error E = Description.verify()) {
    reportError(F, toString(std::move(E)));
    return false;
  }
  getStreamer().beginKernel(Description);
  emitCode();
  getStreamer().endKernel();
  return false;
}

static Segment chooseSegment(const GlobalVariable &GV, uint64_t Size) {
  if (GV.getSection() == Segments[unsigned(Segment::String)].Section)
    return Segment::String;
  // A small variable does not repay a section.
  constexpr uint64_t MinZeroBytes = 4096;
  const Constant *Initial = GV.getInitializer();
  bool IsZero = Size >= MinZeroBytes &&
                (Initial->isNullValue() || isa<UndefValue>(Initial));
  if (GV.isConstant() || GV.getAddressSpace() == AddressSpace::Constant)
    return IsZero ? Segment::ZeroConstant : Segment::Constant;
  return IsZero ? Segment::ZeroGlobal : Segment::Global;
}

void GenAsmPrinter::emitVariable(const GlobalVariable &GV) {
  const DataLayout &DL = GV.getDataLayout();
  uint64_t Size = DL.getTypeAllocSize(GV.getValueType());
  if (Size > MaxObjectBytes)
    return fail("'" + GV.getName() + "' has " + Twine(Size) +
                " bytes; the limit is " + Twine(MaxObjectBytes));
  // Loads of whole dwords may reach past the end of a small object.
  Align Alignment = std::max(DL.getPreferredAlign(&GV), Align(4));
  getStreamer().beginObject(getSymbol(&GV), chooseSegment(GV, Size), Alignment,
                            Exported.contains(&GV));
  emitGlobalConstant(DL, GV.getInitializer());
  OutStreamer->emitZeros(Size ? offsetToAlignment(Size, Align(4)) : 4);
  getStreamer().endObject();
  if (!GV.hasAttribute(HostNameAttr))
    return;
  HostName Entry = {getSymbol(&GV)->getName().str(),
                    GV.getAttribute(HostNameAttr).getValueAsString().str()};
  if (Error E = Entry.verify())
    return fail(toString(std::move(E)));
  getStreamer().emitHostName(Entry);
}

bool GenAsmPrinter::doFinalization(Module &M) {
  MF = nullptr;
  if (const GlobalVariable *List = M.getNamedGlobal(ExportListName);
      List && List->hasAppendingLinkage())
    for (const Value *Address : List->getInitializer()->operands())
      if (auto *GV = dyn_cast<GlobalVariable>(Address->stripPointerCasts())) {
        refer(*GV);
        Exported.insert(GV);
      }
  // Each variable may add others.
  for (size_t I = 0; I != Variables.size() && !hasErrors(M); ++I)
    emitVariable(*Variables[I]);
  if (!hasErrors(M))
    OutStreamer->finish();
  return false;
}

void LLVMInitializeGenAsmPrinter() {
  RegisterAsmPrinter<GenAsmPrinter> Printer(getTheGenTarget());
}
