// Which lanes of a sub-group belong together.

#ifndef GEN_IR_OPS_WAVES_H
#define GEN_IR_OPS_WAVES_H

#include "llvm/IR/IRBuilder.h"

namespace llvm::Gen {

/// The enabled lanes whose \p X, a scalar or a vector, has the same bits as
/// this lane's. Adds blocks.
Value *createMatchingLanes(IRBuilderBase &B, Value *X);

/// An i1 that is true, which no pass finds out. A branch on it to the end of a
/// loop's body keeps code that precedes a break inside the loop, where it sees
/// only the lanes of one iteration.
Value *createStayInLoop(IRBuilderBase &B);
bool isStayInLoop(const Value *V);
/// Makes those in \p F real instructions, or drops them where the code is in
/// the loop without their help. Gives whether there were any.
bool lowerStaysInLoops(Function &F);

} // namespace llvm::Gen

#endif
