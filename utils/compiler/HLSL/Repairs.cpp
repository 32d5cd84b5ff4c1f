// The table of what Clang gets wrong in HLSL. No row asks for Clang's version:
// each looks at the construct, and leaves alone one that is already right.

#include "Repair.h"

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
ExprRepair leaveConstantSpace, copyChosenObject, openConstantBuffer,
    splitLoadWithStatus;
// Modifiers.cpp
SetupRepair readMatrixOrder;
TokenRepair readModifiers;
// Target.cpp
TargetRepair replaceTarget;
TagRepair alignMembers;
// Verify.cpp
ModuleRepair refuseInvalidIR;
} // namespace llvm::Gen

static constexpr Repair Repairs[] = {
    // Declarations and memory.
    {"A float3 has 16 bytes in the AST and 12 in the IR, and a groupshared "
     "struct cannot be copied",
     replaceTarget},
    {"Members are not aligned, and bit fields run on", alignMembers},
    {"-Zpr turns only some accesses, and pack_matrix is ignored",
     readMatrixOrder},
    {"row_major, column_major, uniform and globallycoherent are unknown, and "
     "packoffset and register(c#) refuse what fits",
     readModifiers},
    {"$Globals misses variables, and resources in structs are not bound",
     collectGlobals},
    {"Members, elements and copies in a cbuffer have wrong offsets",
     leaveConstantSpace},
    {"There is no ConstantBuffer<T>", openConstantBuffer},
    {"?: gives an lvalue", copyChosenObject},
    {"Load with a status crashes on a struct", splitLoadWithStatus},
    {"sizeof a type is not DXC's", measureType},
    {"sizeof an expression is not DXC's", measureOperand},
    {"A structured buffer of matrices has no order", checkElementOrder},
    {"Load<T> and Store<T> of a matrix have no order", checkMatrixOrder},
    {"Offsets and strides in buffers are not DXC's", layOutBuffers},
    {"A bool in memory is its lowest bit", readBoolsAsNonzero},
    {"No resource is coherent", markCoherentResources},

    // Expressions.

    // This judges the work of all the others.
    {"Clang does not verify the IR that it emits", refuseInvalidIR},
};

ArrayRef<Repair> Gen::getRepairs() { return Repairs; }
