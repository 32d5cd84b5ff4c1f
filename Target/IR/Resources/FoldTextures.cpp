// gen-fold-textures: specialises kernels for textures whose sizes or contents
// the application knows, and tells it which sizes are worth knowing.

#include "Base/Diagnostics.h"
#include "Base/Options.h"
#include "Base/Remarks.h"
#include "IR/Ops/Images.h"
#include "IR/Passes.h"
#include "IR/Resources/ConstantReads.h"
#include "IR/Resources/Samplers.h"
#include "IR/Resources/ShaderResources.h"
#include "IR/Resources/TextureFacts.h"
#include "IR/Resources/Tracing.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/YAMLParser.h"
#include <cmath>
#include <set>

#define DEBUG_TYPE "gen-fold-textures"

using namespace llvm;
using namespace llvm::Gen;

STATISTIC(NumFolded, "Number of queries and reads folded");

using FactsMap = DenseMap<const Value *, TextureFacts>;

static Argument *findArgument(Function &F, StringRef Name) {
  Argument *Found = find_if(
      F.args(), [&](Argument &A) { return getArgumentName(A) == Name; });
  return Found == F.arg_end() ? nullptr : Found;
}

static bool hasAttribute(const Argument &Arg, StringRef Name) {
  return Arg.getParent()->getAttributes().hasParamAttr(Arg.getArgNo(), Name);
}

/// Adds the facts of one file to \p Known, replacing what they contradict.
static Error readFacts(MemoryBufferRef File, Module &M, FactsMap &Known) {
  auto Refuse = [](const FactsName &Name, const Twine &Message) {
    return createStringError(Name.Place + ": " + Message);
  };
  Expected<std::vector<KernelFacts>> Kernels = parseTextureFacts(File);
  if (!Kernels)
    return Kernels.takeError();
  for (const auto &[Kernel, Textures] : *Kernels) {
    Function *F = M.getFunction(Kernel.Text);
    if (!F || !isKernel(*F))
      return Refuse(Kernel, "there is no kernel '" + Kernel.Text + "'");
    for (const TextureFacts &Facts : Textures) {
      const FactsName &Name = Facts.Argument;
      Argument *Arg = findArgument(*F, Name.Text);
      if (!Arg)
        return Refuse(Name, "kernel '" + Kernel.Text + "' has no argument '" +
                                Name.Text + "'");
      if (Facts.Border && !isSampler(Arg->getType()))
        return Refuse(Name, "'" + Name.Text + "' is not a sampler");
      bool MayHaveFacts = isSampler(Arg->getType())
                              ? Facts.Sizes.empty()
                              : hasAttribute(*Arg, SurfaceAttr);
      if (!ImageType::get(Arg->getType()) && (!MayHaveFacts || Facts.Constant))
        return Refuse(Name, "'" + Name.Text + "' is not an image");
      TextureFacts &Merged = Known[Arg];
      for (auto [Kind, Size] : Facts.Sizes) {
        bool CountsCubes =
            Kind == ArgKind::ImageArraySize && hasAttribute(*Arg, CubeAttr);
        Merged.Sizes[Kind] =
            SaturatingMultiply(Size, CountsCubes ? NumCubeFaces : 1);
      }
      if (Facts.Border)
        Merged.Border = Facts.Border;
      if (Facts.Constant)
        Merged.Constant = Facts.Constant;
    }
  }
  return Error::success();
}

static Error collectFacts(Module &M, FactsMap &Known) {
  if (const NamedMDNode *Nodes = M.getNamedMetadata(TextureFactsMetadata))
    for (const MDNode *Node : Nodes->operands()) {
      SmallVector<StringRef, 2> Strings;
      for (const MDOperand &Operand : Node->operands())
        if (auto *String = dyn_cast_or_null<MDString>(Operand))
          Strings.push_back(String->getString());
      if (Strings.size() != Node->getNumOperands() ||
          !is_contained({1u, 2u}, Strings.size()))
        return createStringError(
            "each node of !" + TextureFactsMetadata +
            " must hold one string, and may name its file in another");
      // The YAML scanner wants a terminator.
      std::string Copy = Strings[0].str();
      StringRef Name = Strings.size() == 2 ? Strings[1] : Nodes->getName();
      if (Error E = readFacts({Copy, Name}, M, Known))
        return E;
    }
  return Error::success();
}

static void writeKey(StringRef Name, raw_ostream &OS) {
  // YAML's special words, such as `null` and `no`, need quotes to be names.
  bool IsPlain = !Name.empty() && !isDigit(Name.front()) &&
                 all_of(Name, [](char C) { return isAlnum(C) || C == '_'; }) &&
                 !yaml::parseBool(Name) && !Name.equals_insensitive("null");
  if (IsPlain)
    OS << Name << ':';
  else
    OS << '"' << yaml::escape(Name, /*EscapePrintable=*/false) << "\":";
}

static void writeQueries(Module &M, raw_ostream &OS) {
  OS << "kernels:";
  bool IsEmpty = true;
  for (Function &F : make_filter_range(M, isKernel)) {
    std::map<unsigned, std::set<ArgKind>> Asked;
    for (CallInst *Call : findBufferWidths(F))
      Asked[cast<Argument>(Call->getArgOperand(0))->getArgNo()].insert(
          ArgKind::ImageWidth);
    for (const ImageCall &C : findImageCalls(F))
      for (const SizeKey &Key : SizeKeys)
        if (is_contained(C.getProperties(), Key.Kind))
          for (Value *Root : findRoots(C.getImage()))
            if (auto *Arg = dyn_cast<Argument>(Root))
              Asked[Arg->getArgNo()].insert(Key.Kind);
    if (Asked.empty())
      continue;

    IsEmpty = false;
    writeKey(F.getName(), OS << "\n  ");
    for (const auto &[Index, Kinds] : Asked) {
      writeKey(getArgumentName(*F.getArg(Index)), OS << "\n    ");
      ListSeparator Comma;
      OS << " {";
      for (const SizeKey &Key : SizeKeys)
        if (Kinds.count(Key.Kind))
          OS << Comma << Key.Name << ": null";
      OS << '}';
    }
  }
  OS << (IsEmpty ? " {}\n" : "\n");
}

/// \p Texel as a read of type \p Ty gives it. An integer read of a fraction has
/// no such value.
static Constant *convertTexel(ArrayRef<double> Texel, llvm::Type *Ty) {
  SmallVector<Constant *, 4> Channels;
  for (double Channel : Texel)
    if (Ty->isFPOrFPVectorTy())
      Channels.push_back(ConstantFP::get(Ty->getScalarType(), Channel));
    else if (Channel == std::trunc(Channel) && Channel >= INT32_MIN &&
             Channel <= UINT32_MAX)
      Channels.push_back(
          ConstantInt::get(Ty->getScalarType(), uint32_t(int64_t(Channel))));
    else
      return nullptr;
  return Ty->isVectorTy() ? ConstantVector::get(Channels) : Channels.front();
}

/// The driver gives CLK_ADDRESS_NONE a border too, which a filter blends in
/// even at coordinates inside the image.
static bool maySeeBorder(Value *Sampler) {
  if (!isa<ConstantInt>(Sampler))
    return true;
  SamplerState State = getSamplerState(Sampler);
  return State.getAddressMode() == SamplerState::Clamp ||
         (State.getAddressMode() == SamplerState::None && State.isLinear());
}

namespace {
class TextureFolder {
  Function &F;
  const FactsMap &Known;
  OptimizationRemarkEmitter ORE;
  SmallPtrSet<Value *, 4> Written;

  const TextureFacts *find(const Value *Root) const {
    auto Found = Known.find(Root);
    return Found == Known.end() ? nullptr : &Found->second;
  }
  Value *getProperty(Value *Image, ArgKind Kind);
  bool lacksBorder(const Value *Sampler) const {
    const TextureFacts *Facts = find(Sampler);
    return Facts && Facts->Border == false;
  }
  Value *foldQuery(const ImageCall &C);
  Value *foldRead(const ImageCall &C);

public:
  TextureFolder(Function &F, const FactsMap &Known)
      : F(F), Known(Known), ORE(&F, nullptr) {}
  bool run();
};
} // namespace

Value *TextureFolder::getProperty(Value *Image, ArgKind Kind) {
  auto Read = [&](IRBuilderBase &B, Value *Root) -> Value * {
    if (const TextureFacts *Facts = find(Root);
        Facts && Facts->Sizes.count(Kind))
      return B.getInt32(Facts->Sizes.at(Kind));
    return readProperty(B, Kind, *cast<Argument>(Root));
  };
  return ResourceMap(F, llvm::Type::getInt32Ty(F.getContext()), Read)
      .get(Image);
}

Value *TextureFolder::foldQuery(const ImageCall &C) {
  IRBuilder<> B(C.Call);
  return C.buildQuery(
      B, [&](ArgKind Kind) { return getProperty(C.getImage(), Kind); });
}

Value *TextureFolder::foldRead(const ImageCall &C) {
  llvm::Type *Ty = C.Call->getType();
  auto GetTexel = [&](Value *Root) -> Constant * {
    const TextureFacts *Facts = find(Root);
    return Facts && Facts->Constant ? convertTexel(*Facts->Constant, Ty)
                                    : nullptr;
  };
  SmallSetVector<Value *, 4> Roots = findRoots(C.getImage());
  if (!all_of(Roots, GetTexel))
    return nullptr;
  bool IsWritten =
      any_of(Roots, [&](Value *Root) { return Written.contains(Root); });
  SmallSetVector<Value *, 4> Samplers;
  if (C.Sampler)
    Samplers = findRoots(C.Sampler);
  // A shader's read allows for the border.
  auto Hinders = [&](Value *Sampler) {
    return C.Op == ImageOp::Read
               ? !lacksBorder(Sampler) && maySeeBorder(Sampler)
               : !isa<Argument>(Sampler);
  };
  if (IsWritten || any_of(Samplers, Hinders)) {
    ORE.emit([&] {
      return Remark<OptimizationRemarkMissed>(DEBUG_TYPE, "NotFolded", C.Call)
             << C.Name << " is not folded: "
             << (IsWritten ? "the kernel writes the image"
                           : "the sampler may return the border colour");
    });
    return nullptr;
  }

  Value *Texel = ResourceMap(F, Ty, [&](IRBuilderBase &, Value *Root) {
                   return GetTexel(Root);
                 }).get(C.getImage());
  if (C.Op == ImageOp::Read)
    return Texel;
  auto GetProperty = [&](ArgKind Kind) {
    return getProperty(C.getImage(), Kind);
  };
  auto AskSampler = [&](Value *(*Ask)(IRBuilderBase &, Value *)) {
    auto Read = [&](IRBuilderBase &B, Value *Root) {
      return lacksBorder(Root) ? B.getFalse() : Ask(B, Root);
    };
    return C.Sampler
               ? ResourceMap(F, llvm::Type::getInt1Ty(F.getContext()), Read)
                     .get(C.Sampler)
               : nullptr;
  };
  return foldConstantRead(
      C, {Texel, GetProperty, AskSampler(hasBorder), AskSampler(needsSnap)});
}

bool TextureFolder::run() {
  bool Changed = false;
  auto Replace = [&](CallInst *Call, StringRef Name, Value *Folded) {
    ORE.emit([&] {
      return Remark<OptimizationRemark>(DEBUG_TYPE, "Folded", Call)
             << Name << " is folded from the texture facts";
    });
    Call->replaceAllUsesWith(Folded);
    Call->eraseFromParent();
    ++NumFolded;
    Changed = true;
  };

  for (CallInst *Call : findBufferWidths(F))
    if (const TextureFacts *Facts = find(Call->getArgOperand(0));
        Facts && Facts->Sizes.count(ArgKind::ImageWidth))
      Replace(Call, "the buffer's size",
              ConstantInt::get(Call->getType(),
                               Facts->Sizes.at(ArgKind::ImageWidth)));

  SmallVector<ImageCall> Calls = findImageCalls(F);
  for (const ImageCall &C : Calls)
    if (C.Texel)
      Written.insert_range(findRoots(C.getImage()));
  for (const ImageCall &Original : Calls) {
    // Its operands may be calls that have been folded since.
    ImageCall C = *ImageCall::match(*Original.Call);
    SmallSetVector<Value *, 4> Roots = findRoots(C.getImage());
    auto Answers = [&](Value *Root) {
      const TextureFacts *Facts = find(Root);
      return Facts && any_of(C.getProperties(), [&](auto Kind) {
               return Kind && Facts->Sizes.count(*Kind);
             });
    };
    if (Roots.empty() || !all_of(Roots, IsaPred<Argument>))
      continue;
    if (Value *Folded = C.isRead()               ? foldRead(C)
                        : any_of(Roots, Answers) ? foldQuery(C)
                                                 : nullptr)
      Replace(C.Call, C.Name, Folded);
  }
  return Changed;
}

PreservedAnalyses FoldTexturesPass::run(Module &M, ModuleAnalysisManager &MAM) {
  getToolOptions().readInputs(M);
  FactsMap Known;
  if (Error Failure = collectFacts(M, Known)) {
    reportError(M, toString(std::move(Failure)));
    return PreservedAnalyses::all();
  }
  if (NamedMDNode *Used = M.getNamedMetadata(TextureFactsMetadata))
    Used->eraseFromParent();
  if (NamedMDNode *Queries = M.getNamedMetadata(TextureQueriesMetadata)) {
    std::string Text;
    raw_string_ostream OS(Text);
    writeQueries(M, OS);
    Queries->clearOperands();
    Queries->addOperand(
        MDNode::get(M.getContext(), MDString::get(M.getContext(), Text)));
    getToolOptions().writeReports(M);
  }
  if (Known.empty())
    return PreservedAnalyses::all();

  FunctionAnalysisManager &FAM =
      MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // Folding adds declarations to the module.
  for (Function *F : to_vector(make_pointer_range(M)))
    if (isKernel(*F) && TextureFolder(*F, Known).run()) {
      FAM.invalidate(*F, PreservedAnalyses::none());
      Cleanup.run(*F, FAM);
    }
  return PreservedAnalyses::none();
}
