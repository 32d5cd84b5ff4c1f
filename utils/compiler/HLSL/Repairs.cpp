// The table of what Clang gets wrong in HLSL. No row asks for Clang's version:
// each finds its construct by what the source says.

#include "Expressions.h"

using namespace llvm;
using namespace llvm::Gen;

namespace llvm::Gen {
// Buffers.cpp
TagRepair measureType;
DeclRepair checkElementOrder;
ExprRepair measureOperand, checkMatrixOrder;
ModuleRepair layOutBuffers, readBoolsAsNonzero, markCoherentResources;
// Globals.cpp
DeclRepair collectGlobals;
ExprRepair leaveConstantSpace;
// Modifiers.cpp
SetupRepair readMatrixOrder;
TokenRepair readModifiers, dropConstInCBuffers, refuseUnknownWords;
// Objects.cpp
TagRepair assignDerivedStructs, dropConstOfElements;
ExprRepair checkWrite, copyChosenObject, openConstantBuffer,
    splitLoadWithStatus;
// Target.cpp
TargetRepair replaceTarget, dropStaticLocks;
TagRepair alignMembers;
// Textures.cpp
TokenRepair completeTextureNames;
ExprRepair disguiseSamplerHandle;
ModuleRepair hideTypedElements;
// Verify.cpp
ModuleRepair refuseInvalidIR;
} // namespace llvm::Gen

static constexpr Repair Repairs[] = {
    // The types of expressions.
    {"5L has 64 bits", shortenLongLiterals},
    {"Arithmetic on integer literals has 32 bits", widenIntegerLiterals},
    {"A comparison of vectors gives -1, bools add as bits, a literal keeps its "
     "type, v *= 0.5 converts first, and matrices lack operators",
     typeBinaryOperator},
    {"The unary operators have the same faults", typeUnaryOperator},
    {"?: mixes neither shapes nor types", typeConditional},
    {"A vector and a matrix do not convert to each other, and (int)m may crash",
     reshapeInitializer},
    {"Nor do they in an assignment", reshapeAssignedValue},
    {"A warning takes that vector for a scalar", allowReshaping},
    {"An index must be an integer, and a row in parentheses has none",
     convertIndex},
    {"A matrix has no members", findMatrixMembers},
    {"v[i].xx crashes", loadSwizzledComponent},
    {"A literal argument has a type of its own", typeLiteralArguments},
    {"No function of numbers takes a matrix", callByComponent},
    {"An atomic function cannot take a component", bindAtomicComponent},
    {"A constructor fails in a template, and reshapes no matrix",
     openConstructorOperand},
    {"A list takes a matrix by columns, misplaces side effects, and crashes on "
     "a scalar or an empty struct",
     matchList},
    {"An array that initialises one of another length crashes",
     refuseArrayConversion},
    {"A template is instantiated from the lists that Sema has changed",
     restoreWrittenLists},

    // Methods.
    {"A const object has no methods", callMethodOfConstObject},
    {"A template crashes on an overloaded method of its own",
     giveCalleeAnObject},

    // Names.
    {"precise and the modes of interpolation are unknown", readQualifiers},
    {"1.#INF is no number", readInfinity},
    {"vector and matrix need arguments", completeBareTypes},
    {"A global cannot have the name of an intrinsic function", hideIntrinsics},
    {"A thread ID must be unsigned", allowSignedIds},
    {"Some types crash as parameters of an entry point", refuseEntryParameters},

    // These look at the code as it is written.
    {"A list evaluates a vector once for each component", declareListVariables},
    {"Literals are rounded to 32 bits before they are combined or converted",
     widenLiterals},
    {"Nothing says which blocks are the body of a loop", markLoopBody},
    {"A wave operation before a break is outside its loop", keepWavesInLoops},
    {"Under -spirv the optimiser strands the token of a loop", dropLoopTokens},
    {"A store to an element of a matrix writes all the others",
     storeSingleElements},
    {"An out argument of bools overruns its copy", widenBoolTemporaries},

    // Declarations and memory.
    {"A float3 has 16 bytes in the AST and 12 in the IR, and a groupshared "
     "struct cannot be copied",
     replaceTarget},
    {"Under -spirv a function's static variable takes a lock", dropStaticLocks},
    {"Members are not aligned, and bit fields run on", alignMembers},
    {"-Zpr turns only some accesses, and pack_matrix is ignored",
     readMatrixOrder},
    {"row_major, globallycoherent and their like are unknown, and "
     "packoffset and register(c#) refuse what fits",
     readModifiers},
    {"A cbuffer cannot have a const variable", dropConstInCBuffers},
    {"A tbuffer is taken for a cbuffer, and vk::offset is ignored",
     refuseUnknownWords},
    {"$Globals misses variables, and resources in structs are not bound",
     collectGlobals},
    {"Members, elements and copies in a cbuffer have wrong offsets",
     leaveConstantSpace},
    {"There is no ConstantBuffer<T>", openConstantBuffer},
    {"?: gives an lvalue", copyChosenObject},
    {"A write to a cbuffer is accepted", checkWrite},
    {"The assignment of a derived struct crashes", assignDerivedStructs},
    {"A struct in a StructuredBuffer is const", dropConstOfElements},
    {"Load with a status crashes on a struct", splitLoadWithStatus},
    {"sizeof a type is not DXC's", measureType},
    {"sizeof an expression is not DXC's", measureOperand},
    {"A structured buffer of matrices has no order", checkElementOrder},
    {"Load<T> and Store<T> of a matrix have no order", checkMatrixOrder},
    {"Offsets and strides in buffers are not DXC's", layOutBuffers},
    {"A bool in memory is its lowest bit", readBoolsAsNonzero},
    {"No resource is coherent", markCoherentResources},

    // The values of expressions.
    {"An update of a vector or a matrix is done in the wrong type",
     separateUpdates},
    {"?: skips an operand before HLSL 2021", evaluateBothChoices},
    {"A swizzle of a row names the wrong elements, and a subscript ignores a "
     "swizzle",
     accessComponents},
    {"Such a swizzle crashes even if it is unused", readRemainingParts},
    {"A component has no address", addressComponent},
    {"A cast of a struct or an array takes a matrix for one scalar, and "
     "crashes if it is unused",
     castAggregates},
    {"* is the product of matrices, and their casts and splats are wrong",
     lowerMatrices},
    {"A matrix of bools is loaded as integers", loadBoolMatrices},
    {"A constant that is divided by zero or out of range is poison",
     hideUndefinedConstants},
    {"A default argument has no variables of its own", refuseComputedDefaults},
    {"A float that is out of range converts to poison", saturateScalarCasts},
    {"So does a vector of them, and division by zero is undefined",
     defineArithmetic},
    {"No value may be NaN or infinite", keepSpecialValues},
    {"Nothing is precise, even under -Gis", keepPrecision},

    // Textures.
    {"A template needs its <>, though all its arguments have defaults",
     completeTextureNames},
    {"No code can be generated for a sampler's handle", disguiseSamplerHandle},
    {"An element of a typed buffer is taken for plain memory",
     hideTypedElements},

    // This judges the work of all the others.
    {"Clang does not verify the IR that it emits", refuseInvalidIR},
};

ArrayRef<Repair> Gen::getRepairs() { return Repairs; }
