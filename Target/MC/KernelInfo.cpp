// Writes .ze_info. The driver reads a subset of YAML, in which every scalar is
// text and quotes have no escapes, so a general YAML writer will not do.

#include "MC/KernelInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace llvm::Gen;

/// The driver finds this key by searching the whole text.
static constexpr StringLiteral MiscKey = "kernels_misc_info";

ArrayRef<InfoKindNames> Gen::getInfoKinds() {
  static constexpr InfoKindNames Kinds[] = {
      {InfoKind::Attributes, "attributes", "user_attributes", false},
      {InfoKind::Environment, "env", "execution_env", false},
      {InfoKind::Argument, "arg", "payload_arguments", true},
      {InfoKind::ThreadArgument, "thread_arg", "per_thread_payload_arguments",
       true},
      {InfoKind::Binding, "binding", "binding_table_indices", true},
      {InfoKind::ThreadMemory, "thread_memory", "per_thread_memory_buffers",
       true},
      {InfoKind::Properties, "properties", "experimental_properties", true},
      {InfoKind::InlineSampler, "sampler", "inline_samplers", true},
      {InfoKind::ArgumentName, "arg_info", "args_info", true}};
  return Kinds;
}

InfoRecord &InfoRecord::set(Entry E) {
  auto Old = find_if(Entries, [&](const Entry &X) { return X.Key == E.Key; });
  if (Old == Entries.end())
    Entries.push_back(std::move(E));
  else
    *Old = std::move(E);
  return *this;
}

InfoRecord &KernelInfo::add(InfoKind Kind) {
  if (!getInfoKinds()[unsigned(Kind)].IsList)
    for (InfoRecord &Record : Records)
      if (Record.Kind == Kind)
        return Record;
  return Records.emplace_back(InfoRecord{Kind, {}});
}

static bool isWritable(StringRef Text) {
  const UTF8 *Begin = Text.bytes_begin();
  return !Text.empty() && isLegalUTF8String(&Begin, Text.bytes_end()) &&
         none_of(Text, [](unsigned char C) {
           return C < ' ' || C == 0x7F || C == '\'' || C == '\\';
         });
}

static Error refuse(StringRef Text) {
  return createStringError("the driver cannot read the name '" + Text +
                           "' from .ze_info");
}

Error HostName::verify() const {
  for (StringRef Text : {Symbol, Name})
    if (!isWritable(Text) || Text.contains(MiscKey))
      return refuse(Text);
  return Error::success();
}

Error KernelInfo::verify() const {
  if (!isWritable(Name) || StringRef(Name).contains(MiscKey))
    return refuse(Name);
  for (const InfoRecord &Record : Records)
    for (const InfoRecord::Entry &E : Record.Entries)
      for (const std::string &Value : E.Values)
        if (!isWritable(Value))
          return refuse(Value);
  return Error::success();
}

/// The driver keeps the quotes of some values, so they go only where needed.
static void writeScalar(StringRef Text, raw_ostream &OS) {
  bool IsWords = !isDigit(Text.front()) && Text.trim() == Text &&
                 all_of(Text,
                        [](char C) {
                          return isAlnum(C) || C == '_' || C == ' ' || C == '.';
                        }) &&
                 Text.front() != '.';
  int64_t Number;
  if (IsWords || !Text.getAsInteger(10, Number))
    OS << Text;
  else
    OS << '\'' << Text << '\'';
}

static void writeRecords(const KernelInfo &Kernel, const InfoKindNames &Names,
                         raw_ostream &OS) {
  bool HasHeading = false;
  for (const InfoRecord &Record : Kernel.Records) {
    if (Record.Kind != Names.Kind)
      continue;
    for (auto [Index, E] : enumerate(Record.Entries)) {
      if (!std::exchange(HasHeading, true))
        OS.indent(4) << Names.YAMLKey << ":\n";
      OS.indent(6) << (!Names.IsList ? ""
                       : Index       ? "  "
                                     : "- ")
                   << E.Key << (E.Values.size() > 1 ? ": [ " : ": ");
      interleaveComma(E.Values, OS,
                      [&](StringRef Value) { writeScalar(Value, OS); });
      OS << (E.Values.size() > 1 ? " ]\n" : "\n");
    }
  }
}

void Gen::writeZeInfo(ArrayRef<KernelInfo> Kernels,
                      ArrayRef<HostName> HostNames, raw_ostream &OS) {
  OS << "---\nversion: '1.73'\n";
  if (!HostNames.empty())
    OS << HostNamesKey << ":\n";
  for (const HostName &Entry : HostNames) {
    writeScalar(Entry.Symbol, OS << "  - device_name: ");
    writeScalar(Entry.Name, OS << "\n    host_name: ");
    OS << '\n';
  }
  for (bool IsMisc : {false, true}) {
    bool HasHeading = false;
    for (const KernelInfo &Kernel : Kernels) {
      if (IsMisc && none_of(Kernel.Records, [](const InfoRecord &Record) {
            return Record.Kind == InfoKind::ArgumentName;
          }))
        continue;
      if (!std::exchange(HasHeading, true))
        OS << (IsMisc ? MiscKey.data() : "kernels") << ":\n";
      OS << "  - name: ";
      writeScalar(Kernel.Name, OS);
      OS << '\n';
      for (const InfoKindNames &Names : getInfoKinds())
        if (IsMisc == (Names.Kind == InfoKind::ArgumentName))
          writeRecords(Kernel, Names, OS);
    }
  }
  OS << "...\n";
}
