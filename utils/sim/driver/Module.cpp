// Places a program's segments in device memory and applies its relocations.

#include "Module.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace gensim;

/// Where code lies in the instruction heap. Zero would be a null function.
constexpr uint64_t CodeAddress = 0x10000;

std::unique_ptr<Module> Module::load(Zebin Binary, const Device &Dev,
                                     AddressSpace &Memory, std::string &Error) {
  if (!Binary.runsOn(Dev)) {
    Error = "the binary was not compiled for " + std::string(Dev.Name);
    return nullptr;
  }
  std::unique_ptr<Module> Result(new Module(std::move(Binary), Dev, Memory));
  for (SegmentKind Kind :
       {SegmentKind::Constants, SegmentKind::Globals, SegmentKind::Strings}) {
    uint64_t Size = Result->Binary.getShared(Kind).size();
    if (!Size)
      continue;
    Result->Data[Kind] =
        Kind == SegmentKind::Globals
            ? Allocation::createOnDevice(Memory, "a program's variables", Size)
            : Allocation::create(Memory, Size, nullptr, /*Writable=*/false);
    if (!Result->Data[Kind]) {
      Error = "there is no memory for the program's data";
      return nullptr;
    }
  }
  for (auto &[Kind, Storage] : Result->Data)
    Result->link(Result->Binary.getShared(Kind), Storage->data());
  return Result;
}

const KernelInfo *Module::findKernel(std::string_view Name) const {
  for (const KernelInfo &Kernel : Binary.Kernels)
    if (Kernel.Name == Name)
      return &Kernel;
  return nullptr;
}

bool Module::allowsNonUniformGroups() const {
  constexpr std::string_view Standard = "-cl-std=CL";
  const std::string &Options = Binary.BuildOptions;
  size_t At = Options.find(Standard);
  return At != std::string::npos &&
         std::strtoul(&Options[At + Standard.size()], nullptr, 10) >= 2 &&
         Options.find("-cl-uniform-work-group-size") == std::string::npos;
}

Surface Module::getData(SegmentKind Kind) const {
  auto Found = Data.find(Kind);
  if (Found == Data.end())
    return {};
  return {nullptr, Found->second->address(), Found->second->size()};
}

std::optional<Mapping> Module::findVariable(const std::string &Name) const {
  auto Symbol = Binary.SymbolsByHostName.find(Name);
  auto Found = Binary.Variables.find(
      Symbol == Binary.SymbolsByHostName.end() ? Name : Symbol->second);
  if (Found == Binary.Variables.end())
    return std::nullopt;
  auto [Home, Offset, Size] = Found->second;
  const Allocation &Storage = *Data.at(Home);
  return Mapping{Storage.address() + Offset, Size, Storage.data() + Offset,
                 Home == SegmentKind::Globals};
}

uint32_t Module::getKernelOffset() const {
  return (Binary.getShared(SegmentKind::Functions).size() + 63) & ~63;
}

uint64_t Module::getAddress(SegmentKind Kind) const {
  if (Kind == SegmentKind::Functions)
    return CodeAddress;
  if (Kind == SegmentKind::Kernel)
    return CodeAddress + getKernelOffset();
  return getData(Kind).Address;
}

void Module::link(const Segment &From, uint8_t *To) const {
  std::copy(From.Bytes.begin(), From.Bytes.end(), To);
  for (const Relocation &R : From.Relocations) {
    uint64_t Value = getAddress(R.Target) + R.Addend;
    if (R.Is == Relocation::Kind::High32)
      Value >>= 32;
    std::memcpy(To + R.Offset, &Value,
                R.Is == Relocation::Kind::Address ? 8 : 4);
  }
}

Code &Module::getCode(const KernelInfo &Kernel) {
  std::unique_ptr<Code> &Result = Linked[&Kernel];
  if (!Result) {
    // Intel's compiler ships with a driver that can take fewer.
    if (Kernel.LocalIDCount % 3 && !Binary.IsFromIntelCompiler)
      std::fprintf(
          stderr,
          "Gen Simulator: warning: kernel '%s' declares %u of the 3 local "
          "IDs, but drivers before 26.05 always write three\n",
          Kernel.Name.c_str(), Kernel.LocalIDCount);
    const Segment &Own = Binary.KernelCode[&Kernel - Binary.Kernels.data()];
    std::vector<uint8_t> Bytes(getKernelOffset() + Own.size());
    link(Binary.getShared(SegmentKind::Functions), Bytes.data());
    link(Own, Bytes.data() + getKernelOffset());
    Result = std::make_unique<Code>(Dev, std::move(Bytes), CodeAddress);
  }
  return *Result;
}

std::string Module::describe(const KernelInfo &Kernel,
                             const Fault &Error) const {
  std::string Line;
  if (!Error.Instruction.empty())
    Line = Binary.Lines.describe(
        {size_t(&Kernel - Binary.Kernels.data()), uint64_t(Error.Offset)});
  std::string Text = Line + (Line.empty() ? "" : ": ") + Error.str();
  for (const Fault &Note : Error.Notes)
    Text += '\n' + describe(Kernel, Note);
  return Text;
}
