// Feeds the parser of texture facts.

#include "IR/Resources/TextureFacts.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string Text(Data, Data + Size);
  llvm::consumeError(llvm::Gen::parseTextureFacts({Text, "facts"}).takeError());
  return 0;
}
