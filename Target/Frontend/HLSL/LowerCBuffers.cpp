// Turns the members of cbuffers, which Clang without gen-dxc emits as globals,
// into offsets from their buffer's handle:
//
//   load @member  =>  load (ptradd (getpointer (handlefrombinding ...), 0), N)
//
// Creating a handle has no effect, so each function that reads a cbuffer makes
// its own, and no global is left to carry one.

#include "Base/Diagnostics.h"
#include "IR/Passes.h"
#include "IR/Resources/Shader.h"
#include "llvm/Frontend/HLSL/CBuffer.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

/// hlsl::CBufferMetadata trusts its input.
static bool isWellFormed(const NamedMDNode &List) {
  SmallPtrSet<const GlobalVariable *, 16> Seen;
  auto GetNewGlobal = [&](const MDOperand &Op) -> const GlobalVariable * {
    auto *Global = mdconst::dyn_extract_or_null<GlobalVariable>(Op);
    return Global && Seen.insert(Global).second ? Global : nullptr;
  };
  return all_of(List.operands(), [&](const MDNode *Node) {
    if (!Node->getNumOperands())
      return false;
    if (!Node->getOperand(0))
      return true;
    const GlobalVariable *Handle = GetNewGlobal(Node->getOperand(0));
    auto Type =
        Handle ? Gen::ResourceType::get(Handle->getValueType()) : std::nullopt;
    if (!Type || Type->Kind != Gen::ResourceType::Constant)
      return false;
    unsigned NumMembers =
        count_if(Type->Element->subtypes(), std::not_fn(Gen::isPadding));
    return Node->getNumOperands() - 1 <= NumMembers &&
           all_of(drop_begin(Node->operands()),
                  [&](const MDOperand &Op) { return !Op || GetNewGlobal(Op); });
  });
}

/// The call whose result is stored to \p Handle, if it can be repeated.
static CallInst *findCreation(GlobalVariable &Handle) {
  for (User *U : Handle.users())
    if (auto *Store = dyn_cast<StoreInst>(U))
      if (auto *Call = dyn_cast<CallInst>(Store->getValueOperand());
          Call && Call->getType() == Handle.getValueType() &&
          Gen::isBindingCall(Call) && all_of(Call->args(), IsaPred<Constant>))
        return Call;
  return nullptr;
}

static void lowerCBuffer(const hlsl::CBufferMapping &Buffer,
                         CallInst &Creation) {
  DenseMap<Function *, Instruction *> Handles;
  auto GetHandle = [&](Function *F) {
    Instruction *&Handle = Handles[F];
    if (!Handle) {
      Handle = Creation.clone();
      Handle->setDebugLoc(DebugLoc());
      Handle->insertBefore(F->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    }
    return Handle;
  };

  for (const hlsl::CBufferMember &Member : Buffer.Members) {
    convertUsersOfConstantsToInstructions(Member.GV);
    DenseMap<Function *, Value *> Pointers;
    for (Use &U : make_early_inc_range(Member.GV->uses())) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      if (!I)
        continue;
      Value *&Pointer = Pointers[I->getFunction()];
      if (!Pointer) {
        Instruction *Handle = GetHandle(I->getFunction());
        IRBuilder<> B(Handle->getNextNode());
        Value *Start = Gen::createElementPointer(B, Handle, B.getInt32(0),
                                                 Member.GV->getAddressSpace());
        Pointer = B.CreatePtrAdd(Start, B.getInt32(Member.Offset),
                                 Member.GV->getName());
      }
      U.set(Pointer);
    }
  }

  SmallVector<WeakTrackingVH> Stored;
  for (User *U : make_early_inc_range(Buffer.Handle->users())) {
    if (auto *Load = dyn_cast<LoadInst>(U);
        Load && Load->getType() == Creation.getType()) {
      Load->replaceAllUsesWith(GetHandle(Load->getFunction()));
      Load->eraseFromParent();
    } else if (auto *Store = dyn_cast<StoreInst>(U);
               Store && Store->getValueOperand() != Buffer.Handle) {
      Stored.push_back(Store->getValueOperand());
      Store->eraseFromParent();
    }
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Stored);
}

PreservedAnalyses Gen::LowerCBuffersPass::run(Module &M,
                                              ModuleAnalysisManager &) {
  const NamedMDNode *List = M.getNamedMetadata("hlsl.cbs");
  if (!List)
    return PreservedAnalyses::all();
  if (!isWellFormed(*List)) {
    reportError(M, "!hlsl.cbs must list, for each cbuffer, its "
                   "handle and the globals of its members");
    return PreservedAnalyses::all();
  }

  auto Buffers = hlsl::CBufferMetadata::get(M, isPadding);
  SmallSetVector<Constant *, 16> Globals;
  for (const hlsl::CBufferMapping &Buffer : *Buffers) {
    CallInst *Creation = findCreation(*Buffer.Handle);
    if (!Creation) {
      StringRef Name = Buffer.Handle->getName();
      Name.consume_back(".cb");
      reportError(M, "the handle of cbuffer '" + Name +
                         "' is never created from a binding");
      return PreservedAnalyses::none();
    }
    lowerCBuffer(Buffer, *Creation);
    Globals.insert(Buffer.Handle);
    for (const hlsl::CBufferMember &Member : Buffer.Members)
      Globals.insert(Member.GV);
  }

  Buffers->eraseFromModule();
  removeFromUsedLists(M, [&](Constant *C) { return Globals.contains(C); });
  for (Constant *Global : Globals) {
    Global->removeDeadConstantUsers();
    if (Global->use_empty())
      cast<GlobalVariable>(Global)->eraseFromParent();
    else
      reportError(M, "the address of '" + Global->getName() +
                         "', which belongs to a cbuffer, escapes");
  }
  return PreservedAnalyses::none();
}
