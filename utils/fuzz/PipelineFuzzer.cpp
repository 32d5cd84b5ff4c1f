// Feeds arbitrary bytes to gen-run's pipeline reader, then applies the result
// rules of what it accepts, and prints it.

#include "tools/gen-run/Pipeline.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT int
LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  // A file's buffer ends in a zero, and LLVM's scanner relies on it.
  std::string Text(Data, Data + Size);
  auto P = genrun::Pipeline::parse({Text, "input"}, /*FillLimit=*/1 << 12);
  if (!P) {
    consumeError(P.takeError());
    return 0;
  }
  consumeError(genrun::checkResults(*P));
  P->print(nulls());
  return 0;
}
