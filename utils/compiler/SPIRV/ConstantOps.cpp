#include "SPIRV/ConstantOps.h"
#include "SPIRV/Words.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Endian.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::Gen;

using WordList = ArrayRef<uint32_t>;

/// With its terminator, this fills one word.
static constexpr StringLiteral FunctionName = "?op";

/// The instructions that can move, by their results. An ID may be any word,
/// even one that a map of words keeps for itself.
static DenseMap<uint64_t, WordList> findMovable(ArrayRef<WordList> Globals) {
  DenseSet<uint64_t> NumberTypes;
  DenseMap<uint64_t, WordList> Movable;
  SmallVector<uint32_t> Needed;
  for (WordList Words : Globals) {
    uint16_t Op = getOpcode(Words[0]);
    if (Op >= OpTypeBool && Op <= OpTypeVector && Words.size() > 1)
      NumberTypes.insert(Words[1]);
    bool Derives = is_contained(
        {OpConstantComposite, OpSpecConstantComposite, OpSpecConstantOp}, Op);
    if (Derives && Words.size() > 3 && NumberTypes.contains(Words[1]))
      Movable[Words[2]] = Words;
    else if (Derives ||
             is_contained({OpExtInst, OpTypeArray, OpVariable, OpDecorateId,
                           OpExecutionModeId, OpTypeCooperativeMatrixKHR},
                          Op))
      append_range(Needed,
                   Words.take_back(std::max<size_t>(Words.size(), 3) - 3));
  }
  // A literal that looks like an ID only keeps more where it is.
  while (!Needed.empty())
    if (auto Found = Movable.find(Needed.pop_back_val());
        Found != Movable.end()) {
      append_range(Needed, Found->second.drop_front(3));
      Movable.erase(Found);
    }
  return Movable;
}

std::vector<uint32_t> Gen::gatherConstantOps(WordList Module) {
  std::vector<WordList> Instructions = getInstructions(Module);
  ArrayRef<WordList> Globals =
      ArrayRef(Instructions).take_until([](WordList Words) {
        return getOpcode(Words[0]) == OpFunction;
      });
  DenseMap<uint64_t, WordList> Movable = findMovable(Globals);
  auto Moves = [&](WordList Words) {
    return Words.size() > 3 &&
           Movable.lookup(Words[2]).data() == Words.data() &&
           (getOpcode(Words[0]) == OpSpecConstantOp ||
            any_of(Words.drop_front(3),
                   [&](uint32_t ID) { return Movable.contains(ID); }));
  };
  if (none_of(Globals, Moves))
    return Module;

  std::vector<uint32_t> Result = Module.take_front(HeaderWords);
  auto Add = [&](uint16_t Op, WordList Operands, WordList More = {}) {
    Result.push_back(makeFirstWord(Op, 1 + Operands.size() + More.size()));
    append_range(Result, Operands);
    append_range(Result, More);
  };
  for (WordList Words : Globals)
    if (!Moves(Words))
      append_range(Result, Words);

  constexpr size_t Bound = 3;
  uint32_t Void = Result[Bound]++, Signature = Result[Bound]++,
           Holder = Result[Bound]++, Label = Result[Bound]++;
  // The translator would drop a function that is neither called nor exported.
  constexpr uint32_t LinkageAttributes = 41, Export = 0;
  Add(OpDecorate, {Holder, LinkageAttributes,
                   support::endian::read32le(FunctionName.data()), Export});
  Add(OpTypeVoid, {Void});
  Add(OpTypeFunction, {Signature, Void});
  Add(OpFunction, {Void, Holder, /*Control=*/0, Signature});
  Add(OpLabel, {Label});
  for (WordList Words : make_filter_range(Globals, Moves))
    if (getOpcode(Words[0]) == OpSpecConstantOp)
      Add(Words[3], Words.slice(1, 2), Words.drop_front(4));
    else
      Add(OpCompositeConstruct, Words.drop_front());
  Add(OpReturn, {});
  Add(OpFunctionEnd, {});
  Result.insert(Result.end(), Globals.back().end(), Module.end());
  return Result;
}

void Gen::foldConstantOps(Module &M) {
  Function *Holder = M.getFunction(FunctionName);
  if (!Holder || Holder->isDeclaration() || !Holder->use_empty())
    return;
  SimplifyInstructionsInBlock(&Holder->getEntryBlock());
  if (Holder->getInstructionCount() == 1)
    Holder->eraseFromParent();
}
