// Reads a signature from the text that LLVM's demangler gives, such as
// "vload4(unsigned long, float const AS1*)".

#include "Frontend/Signature.h"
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
  if (!MangledName.starts_with("_Z"))
    return std::nullopt;
  std::string Terminated = MangledName.str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Terminated.c_str()) || !Demangler.isFunction())
    return std::nullopt;
  auto Get = [&](auto Part) {
    char *Buffer = (Demangler.*Part)(nullptr, nullptr);
    std::string Text = Buffer ? Buffer : "";
    std::free(Buffer);
    return Text;
  };
  Signature Result;
  Result.Context = Get(&ItaniumPartialDemangler::getFunctionDeclContextName);
  Result.Name = Get(&ItaniumPartialDemangler::getFunctionBaseName);
  // Only the name of a template has its result type.
  Result.IsTemplate =
      !Get(&ItaniumPartialDemangler::getFunctionReturnType).empty();
  std::string Parameters = Get(&ItaniumPartialDemangler::getFunctionParameters);
  if (StringRef List = StringRef(Parameters).drop_front().drop_back();
      !List.empty())
    for (StringRef Parameter : split(List, ','))
      Result.Parameters.push_back(parseParameter(Parameter));
  return Result;
}
