// Feeds the reader of DXIL's containers. What it finds must lie in the file.

#include "Frontend/DXIL/Container.h"

using namespace llvm;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef File(Data, Size);
  Expected<Gen::DXILContainer> Container = Gen::DXILContainer::parse(File);
  if (!Container) {
    consumeError(Container.takeError());
    return 0;
  }
  for (StringRef Bitcode : {Container->Program, Container->Reflection})
    if (!Bitcode.empty() &&
        (Bitcode.begin() < File.begin() || Bitcode.end() > File.end()))
      abort();
  return 0;
}
