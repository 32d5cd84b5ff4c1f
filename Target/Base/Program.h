// What the IR says about a program as a whole.

#ifndef GEN_BASE_PROGRAM_H
#define GEN_BASE_PROGRAM_H

#include "llvm/ADT/StringRef.h"

namespace llvm::Gen {

/// An array with the address of each variable that the host can look up.
constexpr StringLiteral ExportListName = "gen.exports";

/// A variable's attribute: a second name, by which the host looks it up.
constexpr StringLiteral HostNameAttr = "gen-host-name";

} // namespace llvm::Gen

#endif
