// The tokens of assembly. LLVM's lexer does not fit: in IGA's syntax a
// semicolon is part of a region, and `r1.0` holds no float.

#include "MC/Reader/Cursor.h"
#include "MC/Syntax.h"

using namespace llvm;
using namespace llvm::Gen;

void Cursor::skipSpace() {
  for (Rest = Rest.ltrim(); Rest.starts_with("/*"); Rest = Rest.ltrim()) {
    size_t End = Rest.find("*/", 2);
    if (End == StringRef::npos)
      return fail("the comment does not end on this line");
    Rest = Rest.drop_front(End + 2);
  }
}

bool Cursor::atDigit() const { return !Rest.empty() && isDigit(Rest.front()); }

void Cursor::fail(const Twine &Message, SMLoc Loc) {
  if (!std::exchange(Failed, true))
    Ctx.reportError(Loc.isValid() ? Loc : getLoc(), Message);
  Rest = Rest.drop_front(Rest.size());
}

void Cursor::skip(size_t Characters) {
  Rest = Rest.substr(Characters);
  skipSpace();
}

bool Cursor::consume(StringRef Text) {
  if (!Rest.starts_with(Text))
    return false;
  skip(Text.size());
  return true;
}

void Cursor::expect(StringRef Text) {
  if (!consume(Text))
    fail("expected '" + Text + "'");
}

StringRef Cursor::readName() {
  StringRef Name =
      Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
  skip(Name.size());
  return Name;
}

/// Removes what follows a backslash from \p Text, and returns its meaning.
static char readEscape(StringRef &Text) {
  StringRef Octal = Text.take_front(3).take_while(
      [](char C) { return C >= '0' && C <= '7'; });
  unsigned Code;
  if (!Octal.getAsInteger(8, Code)) {
    Text = Text.drop_front(Octal.size());
    return Code;
  }
  char Letter = Text.front();
  Text = Text.drop_front();
  size_t Index = StringRef("bfnrt").find(Letter);
  return Index == StringRef::npos ? Letter : "\b\f\n\r\t"[Index];
}

std::string Cursor::readWord() {
  if (!Rest.consume_front("\"")) {
    StringRef Word = Rest.take_while(isWordChar);
    if (Word.empty())
      fail("expected a word or a string");
    skip(Word.size());
    return Word.str();
  }
  std::string Text;
  while (!Rest.empty() && Rest.front() != '"') {
    char C = Rest.front();
    Rest = Rest.drop_front();
    Text += C == '\\' && !Rest.empty() ? readEscape(Rest) : C;
  }
  expect("\"");
  return Text;
}

uint64_t Cursor::readUnsigned(uint64_t Max) {
  SMLoc Loc = getLoc();
  uint64_t Value = 0;
  unsigned Radix = Rest.consume_front_insensitive("0x") ? 16 : 10;
  if (Rest.consumeInteger(Radix, Value))
    fail("expected a number", Loc);
  else if (Value > Max)
    fail("expected a number up to " + Twine(Max), Loc);
  skipSpace();
  return Failed ? 0 : Value;
}

int64_t Cursor::readSigned(unsigned Bits) {
  if (consume("-"))
    return -readUnsigned(uint64_t(1) << (Bits - 1));
  return readUnsigned(maxUIntN(Bits));
}
