// Writes and reads the binding of a shader's argument.

#include "Base/ShaderBinding.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::Gen;

static StringRef getSuffix(const ShaderBinding &B) {
  return B.isCounter() ? ".counter" : B.isDescription() ? ".state" : "";
}

std::string ShaderBinding::getPlace() const {
  if (!Class)
    return formatv("binding({0}, {1})", Number, Space);
  return formatv("register({0}{1}, space{2})", Class, Number, Space);
}

std::string ShaderBinding::getTypeName() const {
  std::string Text = Kind;
  if (Count != 1)
    Text += isUnbounded() ? "[]" : "[" + utostr(Count) + "]";
  return Text + " " + getPlace();
}

std::string ShaderBinding::getArgumentName(StringRef Resource) const {
  std::string Name = Resource.str();
  if (Count != 1)
    Name += "." + utostr(Element);
  return Name + getSuffix(*this).str();
}

/// Removes the next number from \p Text, with all that precedes it.
static uint32_t takeNumber(StringRef &Text) {
  uint32_t Value = 0;
  Text = Text.drop_until(isDigit);
  return Text.consumeInteger(10, Value) ? 0 : Value;
}

// Picks out the fields, and checks the rest by writing the type name again.
std::optional<ShaderBinding> ShaderBinding::parse(StringRef ArgumentName,
                                                  StringRef TypeName) {
  auto [Type, Place] = TypeName.split(' ');
  ShaderBinding B;
  B.Kind = Type.take_while(isAlnum);
  Type.consume_front(B.Kind);
  if (Type.ends_with("]"))
    B.Count = takeNumber(Type);
  if (Place.consume_front("register(") && Place.find_first_of("bstu") == 0)
    B.Class = Place.front();
  B.Number = takeNumber(Place);
  B.Space = takeNumber(Place);
  if (B.getTypeName() != TypeName)
    return std::nullopt;

  ArgumentName.consume_back(getSuffix(B));
  if (B.Count != 1 &&
      ArgumentName.rsplit('.').second.getAsInteger(10, B.Element))
    return std::nullopt;
  return B;
}
