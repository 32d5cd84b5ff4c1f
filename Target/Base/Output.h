// Writes the files that a user names as outputs.

#ifndef GEN_BASE_OUTPUT_H
#define GEN_BASE_OUTPUT_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ToolOutputFile.h"

namespace llvm::Gen {

/// Writes into \p Path as llc does, so that a FIFO or a link stays what it is.
/// "-" is standard output. A failure leaves no partial file.
inline Error writeOutput(StringRef Path,
                         function_ref<void(raw_ostream &)> Write) {
  std::error_code Problem;
  ToolOutputFile File(Path, Problem, sys::fs::OF_None);
  if (!Problem) {
    Write(File.os());
    File.os().flush();
    Problem = File.os().error();
    File.os().clear_error();
  }
  if (Problem)
    return createFileError(Path, Problem);
  File.keep();
  return Error::success();
}

} // namespace llvm::Gen

#endif
