// The quick forms execute the usual instructions with the host's vectors,
// several times faster than the general forms. They have no checks of their
// own: whatever is unusual or wrong, they leave to the general form.
// test/Sim/quick-forms.test holds each to the same bits and cycles.

#ifndef GEN_SIM_QUICKFORMS_H
#define GEN_SIM_QUICKFORMS_H

#include "Thread.h"

namespace gensim {

QuickForm getQuickForm(const Instruction &I);
bool hasQuickForm(const Message &M);

using QuickFunction = decltype(QuickForm::Execute);

/// Return the code for lanes of 4 or 8 bytes. IsPacked is as in
/// QuickOperands.h, and the instruction EndsPlainly.
QuickFunction getQuickInteger(unsigned LaneBytes, bool IsPacked);
QuickFunction getQuickFloat(unsigned LaneBytes, bool IsPacked);
/// Returns null if the types of \p I have no quick form.
QuickFunction getQuickDpas(const Instruction &I);

} // namespace gensim

#endif // GEN_SIM_QUICKFORMS_H
