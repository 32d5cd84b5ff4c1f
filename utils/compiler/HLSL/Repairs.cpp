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
ExprRepair leaveConstantSpace;
// Modifiers.cpp
SetupRepair readMatrixOrder;
TokenRepair readModifiers, dropConstInCBuffers, refuseUnknownWords;
// Objects.cpp
TagRepair assignDerivedStructs, dropConstOfElements;
ExprRepair checkWrite, copyChosenObject, openConstantBuffer,
    splitLoadWithStatus;
// Target.cpp
TargetRepair replaceTarget;
TagRepair alignMembers;
// Textures.cpp
TokenRepair completeTextureNames;
ExprRepair disguiseSamplerHandle;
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

    // Expressions.

    // Textures.
    {"a template needs its <>, though all its arguments have defaults",
     completeTextureNames},
    {"no code can be generated for a sampler's handle", disguiseSamplerHandle},

    // This judges the work of all the others.
    {"Clang does not verify the IR that it emits", refuseInvalidIR},
};

ArrayRef<Repair> Gen::getRepairs() { return Repairs; }
