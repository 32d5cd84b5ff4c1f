// Feeds arbitrary bytes to the zebin reader, then links and launches what it
// accepts. The same bytes also serve as .ze_info and as a printf buffer.

#include "sim/driver/Launch.h"
#include "sim/driver/Printf.h"

using namespace gensim;

// These replace the simulator, so that a launch ends once it is built.
class gensim::Program {};
Code::Code(const Device &, std::vector<uint8_t>, uint64_t) {}
Code::~Code() = default;
Options Options::fromEnvironment() { return {}; }
std::string Fault::str() const { return Message; }
Result gensim::run(Code &, const Dispatch &, const AddressSpace &,
                   const Options &) {
  return {};
}

/// libFuzzer takes a large allocation for a fault, though it is never touched.
constexpr uint64_t MaxBytes = 1 << 16;

static void launchAll(const Zebin &Binary, const Device &Dev) {
  for (const Segment &Data : Binary.Shared)
    if (Data.size() > MaxBytes)
      return;
  Binary.Lines.describe({0, 64});
  AddressSpace Memory;
  std::string Error;
  std::unique_ptr<Module> Loaded = Module::load(Binary, Dev, Memory, Error);
  if (!Loaded)
    return;
  for (const KernelInfo &Kernel : Loaded->getKernels()) {
    if (Kernel.PrivateBytes > MaxBytes)
      continue;
    std::vector<Argument> Arguments;
    for (const ParameterInfo &Parameter : Kernel.Parameters)
      Arguments.emplace_back().Value.resize(Parameter.UsedBytes);
    launch(*Loaded, Kernel, Arguments, {2, {}, {7, 2, 1}, {4, 2, 1}});
  }
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string_view Input(Data, Size);
  std::string Error;
  parseZeInfo(Input, Error);
  formatPrintfBuffer(Input, AddressSpace());
  if (std::optional<Zebin> Binary = Zebin::parse(Input, Error))
    for (const Device &Dev : getDevices())
      if (Binary->runsOn(Dev))
        launchAll(*Binary, Dev);
  return 0;
}
