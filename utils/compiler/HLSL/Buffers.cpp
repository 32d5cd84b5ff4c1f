// Finds the pointers into buffers in Clang's IR, and has their accesses moved
// to DXC's layout.

#include "Globals.h"
#include "IR/Resources/Shader.h"
#include "Modifiers.h"
#include "MoveAccesses.h"
#include "Repair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/AST/HLSLResource.h"
#include "clang/Basic/SourceManager.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace llvm::Gen;
using clang::QualType;

namespace llvm::Gen {
TagRepair measureType;
ExprRepair measureOperand, checkMatrixOrder;
DeclRepair checkElementOrder;
ModuleRepair layOutBuffers, readBoolsAsNonzero, markCoherentResources;
} // namespace llvm::Gen

/// The first argument of the template of which \p D is an instance, if \p D is
/// one of HLSL's own and its name ends in \p Suffix.
static QualType getArgument(const clang::Decl *D, StringRef Suffix) {
  const clang::TemplateArgumentList *Arguments = nullptr;
  if (const auto *F = dyn_cast_if_present<clang::FunctionDecl>(D))
    Arguments = F->getTemplateSpecializationArgs();
  if (const auto *Record =
          dyn_cast_if_present<clang::ClassTemplateSpecializationDecl>(D))
    Arguments = &Record->getTemplateArgs();
  if (!Arguments)
    return {};
  const auto *Scope = dyn_cast<clang::NamespaceDecl>(
      D->getDeclContext()->getEnclosingNamespaceContext());
  const clang::IdentifierInfo *Name =
      cast<clang::NamedDecl>(D)->getIdentifier();
  if (!Scope || Scope->getName() != "hlsl" || !Name ||
      !Name->getName().ends_with(Suffix))
    return {};
  return Arguments->get(0).getAsType();
}

bool Gen::isStructuredBuffer(const clang::CXXRecordDecl *Record) {
  return !getArgument(Record, "StructuredBuffer").isNull();
}

//===-- The source --------------------------------------------------------===//

/// hlsl.h turns sizeof(x) into the enumerator of a __size_of<T>.
void Gen::measureType(Shader &S, clang::TagDecl &Tag) {
  QualType T = getArgument(&Tag, "__size_of");
  if (T.isNull() || Tag.isDependentType())
    return;
  for (clang::Decl *Member : Tag.decls())
    if (auto *Enum = dyn_cast<clang::EnumDecl>(Member))
      Enum->enumerator_begin()->setInitVal(
          S.AST, APSInt(APInt(32, getSizeOf(S, T)), /*isUnsigned=*/true));
}

/// That macro misses a sizeof that has no parentheses.
clang::Expr *Gen::measureOperand(Shader &S, clang::Expr &E) {
  auto *Query = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&E);
  if (Query && Query->getKind() == clang::UETT_SizeOf &&
      !S.AST.getSourceManager().isInSystemHeader(E.getExprLoc())) {
    QualType T = Query->getTypeOfArgument();
    if (int64_t(getSizeOf(S, T)) != S.AST.getTypeSizeInChars(T).getQuantity())
      S.refuse(E.getExprLoc(), "a sizeof without parentheses");
  }
  return &E;
}

/// DXC heeds the order of a template's argument in some places and not others.
static void checkOrder(Shader &S, clang::TypeLoc Argument,
                       clang::SourceLocation Name, clang::SourceLocation Use) {
  if (S.AST.getBaseElementType(Argument.getType())->isMatrixType() &&
      isRowMajor(S, Argument, Name) != S.get<Modifiers>().IsRowMajorByDefault)
    S.refuse(Use, "a buffer of matrices that are in no struct and whose order "
                  "is not the command line's");
}

void Gen::checkElementOrder(Shader &S, clang::Decl &D) {
  const clang::TypeSourceInfo *Info = nullptr;
  if (const auto *Variable = dyn_cast<clang::DeclaratorDecl>(&D))
    Info = Variable->getTypeSourceInfo();
  else if (const auto *Alias = dyn_cast<clang::TypedefNameDecl>(&D))
    Info = Alias->getTypeSourceInfo();
  if (isa<clang::NamespaceDecl, clang::HLSLBufferDecl, clang::RecordDecl>(D))
    for (clang::Decl *Member : cast<clang::DeclContext>(D).decls())
      checkElementOrder(S, *Member);
  if (!Info ||
      !isStructuredBuffer(
          S.AST.getBaseElementType(Info->getType())->getAsCXXRecordDecl()))
    return;
  for (clang::TypeLoc T = Info->getTypeLoc(); T; T = T.getNextTypeLoc())
    if (auto Instance = T.getAs<clang::TemplateSpecializationTypeLoc>();
        Instance && Instance.getNumArgs())
      if (const auto *Argument = Instance.getArgLoc(0).getTypeSourceInfo())
        checkOrder(S, Argument->getTypeLoc(), {}, D.getLocation());
}

clang::Expr *Gen::checkMatrixOrder(Shader &S, clang::Expr &E) {
  auto *Call = dyn_cast<clang::CXXMemberCallExpr>(&E);
  if (!Call || S.isVulkan() ||
      !Call->getRecordDecl()->getName().ends_with("ByteAddressBuffer"))
    return &E;
  auto *Method = cast<clang::MemberExpr>(Call->getCallee()->IgnoreParens());
  for (const clang::TemplateArgumentLoc &Argument :
       Method->template_arguments())
    checkOrder(S, Argument.getTypeSourceInfo()->getTypeLoc(), {},
               E.getExprLoc());
  if (!Method->hasExplicitTemplateArgs() && Call->getNumArgs() == 2)
    if (const auto *Stored = dyn_cast_if_present<clang::DeclaratorDecl>(
            Call->getArg(1)->getReferencedDeclOfCallee());
        Stored && Stored->getTypeSourceInfo())
      checkOrder(S, Stored->getTypeSourceInfo()->getTypeLoc(),
                 Stored->getLocation(), E.getExprLoc());
  return &E;
}

//===-- The IR ------------------------------------------------------------===//

static Type *getBytes(LLVMContext &Ctx, uint64_t Size) {
  return ArrayType::get(Type::getInt8Ty(Ctx), Size);
}

/// Has the accesses through \p Pointer moved, unless they are right already and
/// Clang has seen to it that none writes a constant.
static void addPointer(AccessMover &Mover, Instruction &Pointer,
                       const AccessMover::Object &What) {
  if (What.Type->DenseSize == What.Type->ClangSize &&
      (!What.IsConstant || What.Type->Members.empty()))
    return;
  IRBuilder<> B(Pointer.getNextNode());
  Instruction *Seen = Mover.addObject(B, &Pointer, Pointer.getType(), What);
  Pointer.replaceUsesWithIf(Seen, [&](Use &U) { return U.getUser() != Seen; });
}

/// \p F gives a pointer, and claims of it what holds in Clang's layout.
static void addResults(AccessMover &Mover, Function &F,
                       const AccessMover::Object &What) {
  AttributeMask Claims;
  Claims.addAttribute(Attribute::Alignment)
      .addAttribute(Attribute::Dereferenceable);
  F.removeRetAttrs(Claims);
  for (User *U : F.users()) {
    cast<CallInst>(U)->removeRetAttrs(Claims);
    addPointer(Mover, *cast<CallInst>(U), What);
  }
}

/// The stride of a buffer is in the type with which its handle is created.
static void setStride(CallInst &Binding, uint64_t Stride) {
  auto *Old = cast<TargetExtType>(Binding.getType());
  Type *Element = ResourceType::get(Old)->Element;
  if (Binding.getDataLayout().getTypeAllocSize(Element) == Stride)
    return;
  LLVMContext &Ctx = Binding.getContext();
  Element = getBytes(Ctx, Stride);
  if (Binding.getModule()->getTargetTriple().isSPIRV())
    Element = ArrayType::get(Element, 0);
  IRBuilder<> B(&Binding);
  Value *Handle = B.CreateIntrinsic(
      TargetExtType::get(Ctx, Old->getName(), Element, Old->int_params()),
      Binding.getIntrinsicID(), to_vector_of<Value *>(Binding.args()));
  CallInst *Cast =
      B.CreateIntrinsic(Old, Intrinsic::dx_resource_casthandle, Handle);
  Cast->setDoesNotAccessMemory();
  Cast->addFnAttr(Attribute::WillReturn);
  Binding.replaceAllUsesWith(Cast);
  Binding.eraseFromParent();
}

static void layOutStructuredMethod(AccessMover &Mover, Function &F,
                                   const clang::FunctionDecl &Method,
                                   const Layout &Element, bool IsConstant) {
  uint64_t Stride = Element.getPaddedSize();
  AccessMover::Object What = {&Element, commonAlignment(Align(8), Stride),
                              IsConstant};
  if (Method.getOverloadedOperator() == clang::OO_Subscript)
    return addResults(Mover, F, What);
  bool IsSizeQuery =
      Method.getIdentifier() && Method.getName() == "GetDimensions";
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isBindingCall(&I))
      setStride(cast<CallInst>(I), Stride);
    else if (isElementPointer(&I))
      addPointer(Mover, I, What);
    else if (IsSizeQuery && isa<StoreInst>(I) &&
             isa<ConstantInt>(I.getOperand(0)))
      I.setOperand(0, ConstantInt::get(F.getContext(), APInt(32, Stride)));
  }
}

/// Creates a handle of \p Buffer, and gives the address of its first byte.
static Value *openCBuffer(IRBuilderBase &B, const clang::HLSLBufferDecl &Buffer,
                          Constant *Name, uint64_t Size, bool IsVulkan) {
  constexpr unsigned UniformClass = 2, DirectXSpace = 2, VulkanSpace = 12;
  LLVMContext &Ctx = B.getContext();
  Type *Contents = StructType::get(getBytes(Ctx, Size));
  Type *Ty = IsVulkan ? TargetExtType::get(Ctx, "spirv.VulkanBuffer", Contents,
                                           {UniformClass, 0})
                      : TargetExtType::get(Ctx, "dx.CBuffer", Contents);
  clang::hlsl::ResourceBindingAttrs Binding(&Buffer);
  Value *Space = B.getInt32(Binding.getSpace());
  Value *One = B.getInt32(1), *Zero = B.getInt32(0);
  Value *Handle =
      Binding.isExplicit()
          ? B.CreateIntrinsic(
                Ty, Intrinsic::dx_resource_handlefrombinding,
                {Space, B.getInt32(Binding.getSlot()), One, Zero, Name})
          : B.CreateIntrinsic(Ty,
                              Intrinsic::dx_resource_handlefromimplicitbinding,
                              {B.getInt32(Binding.getImplicitOrderID()), Space,
                               One, Zero, Name});
  return createElementPointer(B, Handle, Zero,
                              IsVulkan ? VulkanSpace : DirectXSpace);
}

static void layOutCBuffer(Shader &S, AccessMover &Mover, Module &M,
                          const clang::HLSLBufferDecl &Buffer,
                          ArrayRef<clang::VarDecl *> Vars) {
  auto Members = layOutConstants(S, Vars, &Buffer == S.get<Globals>().Default);
  uint64_t Size = 0;
  for (const Layout::Member &Member : Members)
    Size = std::max(Size, Member.Offset + Member.Type->Size);

  IRBuilder<> B(M.getContext());
  Constant *Name = nullptr;
  DenseMap<Function *, Instruction *> Starts;
  for (auto [Var, Member] : zip(Vars, Members)) {
    GlobalVariable *Global = M.getNamedGlobal(S.Generator->GetMangledName(Var));
    if (!Global)
      continue;
    convertUsersOfConstantsToInstructions(Global);
    DenseMap<Function *, Value *> Pointers;
    for (Use &U : make_early_inc_range(Global->uses())) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      if (!I)
        continue;
      Function *F = I->getFunction();
      Instruction *&Start = Starts[F];
      if (!Start) {
        B.SetInsertPoint(F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        Name = Name ? Name : B.CreateGlobalString(Buffer.getName());
        Start =
            cast<Instruction>(openCBuffer(B, Buffer, Name, Size, S.isVulkan()));
      }
      Value *&Pointer = Pointers[F];
      if (!Pointer) {
        B.SetInsertPoint(Start->getNextNode());
        Pointer = Mover.addObject(
            B, B.CreatePtrAdd(Start, B.getInt32(Member.Offset)),
            Global->getType(),
            {Member.Type, commonAlignment(Align(8), Member.Offset),
             /*IsConstant=*/true});
      }
      U.set(Pointer);
    }
    Global->removeDeadConstantUsers();
    if (Global->use_empty())
      Global->eraseFromParent();
  }
}

void Gen::layOutBuffers(Shader &S, Module &M) {
  M.setTargetTriple(getRepairedTriple(M.getTargetTriple()));
  DenseSet<const Function *> Failed;
  auto Fail = [&](Instruction &I, bool WritesConstant) {
    if (!Failed.insert(I.getFunction()).second)
      return;
    const clang::Decl *D =
        S.Generator->GetDeclForMangledName(I.getFunction()->getName());
    clang::SourceLocation Loc = D ? D->getLocation() : clang::SourceLocation();
    if (WritesConstant)
      S.reject(Loc, "this function writes to a buffer that is read-only");
    else
      S.refuse(Loc, Twine("this function's use of a buffer (") +
                        I.getOpcodeName() + ")");
  };
  AccessMover Mover(M, Fail);

  for (auto &[Buffer, Vars] : S.get<Globals>().CBuffers)
    layOutCBuffer(S, Mover, M, *Buffer, Vars);
  for (Function &F : M) {
    const auto *D = dyn_cast_if_present<clang::FunctionDecl>(
        S.Generator->GetDeclForMangledName(F.getName()));
    if (!D || F.isDeclaration())
      continue;
    const auto *Parent = dyn_cast<clang::CXXRecordDecl>(D->getParent());
    if (QualType T = getArgument(Parent, "StructuredBuffer"); !T.isNull()) {
      layOutStructuredMethod(Mover, F, *D,
                             getLayout(S, T, BufferKind::Structured),
                             Parent->getName() == "StructuredBuffer");
    } else if (T = getArgument(Parent, "ConstantBuffer");
               !T.isNull() && F.getReturnType()->isPointerTy() &&
               D->getIdentifier()) {
      addResults(Mover, F,
                 {&getLayout(S, T, BufferKind::Constant), Align(8),
                  /*IsConstant=*/true});
    } else if (T = getArgument(D, "__at"); !T.isNull()) {
      addResults(Mover, F,
                 {&getLayout(S, T, BufferKind::ByteAddress),
                  std::min(getScalarAlignment(S, T), Align(4)),
                  /*IsConstant=*/false});
    }
  }
  Mover.run();
}

/// Nothing else makes Clang cut an integer to one bit.
void Gen::readBoolsAsNonzero(Shader &, Module &M) {
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      if (!isa<TruncInst>(I) || !I.getType()->isIntOrIntVectorTy(1))
        continue;
      if (auto *Load = dyn_cast<LoadInst>(I.getOperand(0)))
        Load->setMetadata(LLVMContext::MD_range, nullptr);
      I.replaceAllUsesWith(IRBuilder<>(&I).CreateIsNotNull(I.getOperand(0)));
      I.eraseFromParent();
    }
}

void Gen::markCoherentResources(Shader &S, Module &M) {
  const auto &Said = S.get<Modifiers>().Coherent;
  // On a parameter, a member or a typedef, the word may mean any resource.
  auto Elsewhere = Said;
  for (const clang::VarDecl *Var : S.get<Globals>().Resources)
    Elsewhere.erase(Var->getTypeSpecStartLoc());
  for (const clang::VarDecl *Var : S.get<Globals>().Resources)
    if (Said.contains(Var->getTypeSpecStartLoc()) || !Elsewhere.empty())
      markCoherent(M, Var->getName());
}
