// The repairs of expressions, by the file that has them.

#ifndef GEN_COMPILER_HLSL_EXPRESSIONS_H
#define GEN_COMPILER_HLSL_EXPRESSIONS_H

#include "Repair.h"

namespace llvm::Gen {

// Arithmetic.cpp
SetupRepair saturateScalarCasts;
ExprRepair hideUndefinedConstants;
ModuleRepair defineArithmetic, keepSpecialValues, keepPrecision;
// Calls.cpp
RequestRepair<CallRequest> typeLiteralArguments, callByComponent,
    bindAtomicComponent, giveCalleeAnObject;
RequestRepair<MemberRequest> callMethodOfConstObject;
// Components.cpp
RequestRepair<MemberRequest> findMatrixMembers, loadSwizzledComponent;
ExprRepair accessComponents, addressComponent;
StmtRepair readRemainingParts;
// Initializers.cpp
RequestRepair<ConstructorRequest> openConstructorOperand;
RequestRepair<ListRequest> matchList;
RequestRepair<ConversionRequest> refuseArrayConversion;
DeclRepair restoreWrittenLists;
ExprRepair declareListVariables, castAggregates, refuseComputedDefaults;
// Inputs.cpp
SemanticRepair allowSignedIds;
DeclRepair refuseEntryParameters;
// Literals.cpp
TokenRepair shortenLongLiterals;
RequestRepair<BinaryRequest> widenIntegerLiterals;
ExprRepair widenLiterals;
// Loops.cpp
StmtRepair markLoopBody;
ModuleRepair keepWavesInLoops;
ModuleRepair dropLoopTokens;
// Matrices.cpp
ExprRepair lowerMatrices, loadBoolMatrices;
// Names.cpp
TokenRepair readQualifiers, readInfinity, completeBareTypes;
DeclRepair hideIntrinsics;
// Operators.cpp
SetupRepair allowReshaping;
RequestRepair<UnaryRequest> typeUnaryOperator;
RequestRepair<BinaryRequest> typeBinaryOperator, reshapeAssignedValue;
RequestRepair<ConditionalRequest> typeConditional;
RequestRepair<SubscriptRequest> convertIndex;
RequestRepair<ConversionRequest> reshapeInitializer;
ExprRepair separateUpdates, evaluateBothChoices;
// Stores.cpp
ModuleRepair storeSingleElements, widenBoolTemporaries;

} // namespace llvm::Gen

#endif
