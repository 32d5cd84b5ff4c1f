// The order of the passes between core IR and selection.

#include "IR/Passes.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Utils/LowerSwitch.h"

using namespace llvm;

FunctionPassManager Gen::createAddressPasses() {
  FunctionPassManager FPM;
  FPM.addPass(LoadConstantRecordsPass());
  FPM.addPass(EarlyCSEPass());
  FPM.addPass(SplitIndicesPass());
  FPM.addPass(ShareIndicesPass());
  return FPM;
}

void Gen::addPreparationPasses(FunctionPassManager &FPM, bool Optimize) {
  // Control flow comes first: uniformity depends on where lanes rejoin.
  FPM.addPass(LowerSwitchPass());
  FPM.addPass(SimplifyFlowPass());
  if (Optimize) {
    FPM.addPass(RecomputeOffsetsPass());
    FPM.addPass(ShareLocalIDsPass());
    FPM.addPass(UnrollLoopsPass());
    FPM.addPass(MergeBlocksPass());
  }

  FPM.addPass(LowerArgumentsPass());
  if (Optimize) {
    FPM.addPass(CombineAtomicsPass());
    FPM.addPass(LoadRecordsPass());
    FPM.addPass(TestWrapsPass());
    FPM.addPass(FormBroadcastsPass());
    FPM.addPass(MergeAccessesPass());
    FPM.addPass(WidenLoadsPass());
    // Merging vectors leaves shuffles and dead indices behind.
    FPM.addPass(ScalarizePass());
    FPM.addPass(DCEPass());
  }
  FPM.addPass(LowerBlocksPass());
  FPM.addPass(FindIndirectAccessesPass());
  FPM.addPass(LowerPointersPass());
  FPM.addPass(MovePrivateMemoryPass());

  if (Optimize) {
    FPM.addPass(NarrowIntegersPass());
    FPM.addPass(EarlyCSEPass());
    FPM.addPass(SplitAddressesPass());
    FPM.addPass(EarlyCSEPass());
    FPM.addPass(ReduceStrengthPass());
    FPM.addPass(NarrowIntegersPass());
    FPM.addPass(EarlyCSEPass());
    FPM.addPass(PairHalvesPass());
    FPM.addPass(HoistConsumersPass());
  }

  FPM.addPass(LoopOverSlotsPass());
  FPM.addPass(ChooseWidthPass());
  FPM.addPass(FitMessagesPass());
  FPM.addPass(ComputeLocalIDsPass());
  FPM.addPass(PackVectorsPass());
  FPM.addPass(PrepareSelectionPass());
}
