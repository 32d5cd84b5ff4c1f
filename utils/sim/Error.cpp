// How a failed check leaves the simulator: run() turns it into a Fault.

#include "Error.h"
#include "Simulator.h"
#include <cinttypes>
#include <cstdarg>
#include <cstdio>

using namespace gensim;

static std::string formatList(const char *Format, va_list Args) {
  char Buffer[1024];
  std::vsnprintf(Buffer, sizeof(Buffer), Format, Args);
  return Buffer;
}

std::string gensim::format(const char *Format, ...) {
  va_list Args;
  va_start(Args, Format);
  std::string Text = formatList(Format, Args);
  va_end(Args);
  return Text;
}

void gensim::fail(const char *Format, ...) {
  va_list Args;
  va_start(Args, Format);
  std::string Text = formatList(Format, Args);
  va_end(Args);
  throw Violation{Text, std::nullopt};
}

void gensim::failInLane(unsigned Lane, const char *Format, ...) {
  va_list Args;
  va_start(Args, Format);
  std::string Text = formatList(Format, Args);
  va_end(Args);
  throw Violation{Text, Lane};
}

std::string Fault::str() const {
  std::string Text = "kernel '" + Kernel + "'";
  if (Instruction.empty())
    return Text + ": " + Message;
  Text += format(", offset %s0x%" PRIx64 ", group (%u,%u,%u), thread %u",
                 Offset < 0 ? "-" : "", std::abs(Offset), Group[0], Group[1],
                 Group[2], Thread);
  if (Lane)
    Text += format(", lane %u", *Lane);
  return Text + ": " + Message + "\n    " + Instruction;
}
