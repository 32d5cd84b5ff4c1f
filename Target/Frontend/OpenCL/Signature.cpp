// Reads a signature from the text that LLVM's demangler gives, such as
// "vload4(unsigned long, float const AS1*)".

#include "Frontend/OpenCL/Signature.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace llvm::Gen;

static ParameterType parseParameter(StringRef Text) {
  ParameterType Type;
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " *[]");
  for (StringRef Word : Words) {
    Type.IsSigned &= Word != "unsigned";
    if (!Word.getAsInteger(10, Type.Length))
      continue;
    Type.Bits = StringSwitch<unsigned>(Word)
                    .Case("char", 8)
                    .Cases({"short", "half"}, 16)
                    .Cases({"int", "float"}, 32)
                    .Cases({"long", "double"}, 64)
                    .Default(Type.Bits);
  }
  return Type;
}

std::optional<Signature> Gen::parseSignature(StringRef MangledName) {
  std::string Text;
  if (!MangledName.starts_with("_Z") ||
      !nonMicrosoftDemangle(MangledName, Text))
    return std::nullopt;
  auto [Name, Parameters] = StringRef(Text).split('(');
  if (!Parameters.consume_back(")"))
    return std::nullopt;
  Signature Result{Name.str(), {}};
  if (!Parameters.empty())
    for (StringRef Parameter : split(Parameters, ','))
      Result.Parameters.push_back(parseParameter(Parameter));
  return Result;
}
