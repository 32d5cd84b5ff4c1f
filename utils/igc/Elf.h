// The little of ELF that the driver's containers need.

#ifndef GEN_IGC_ELF_H
#define GEN_IGC_ELF_H

#include "Unsupported.h"
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace genigc {

inline std::string_view slice(std::string_view Bytes, uint64_t Offset,
                              uint64_t Size) {
  if (Offset > Bytes.size() || Size > Bytes.size() - Offset)
    throw Unsupported("the input is cut short");
  return Bytes.substr(Offset, Size);
}

template <typename T> T readAt(std::string_view Bytes, uint64_t Offset) {
  T Value;
  std::memcpy(&Value, slice(Bytes, Offset, sizeof(T)).data(), sizeof(T));
  return Value;
}

template <typename T> void append(std::string &Bytes, const T &Value) {
  Bytes.append(reinterpret_cast<const char *>(&Value), sizeof(T));
}

struct Section {
  uint32_t Type;
  std::string_view Name, Bytes;
};

bool isElf(std::string_view File);
/// Throws Unsupported if \p File is damaged.
std::vector<Section> readSections(std::string_view File);
/// A copy of \p File with the \p Added sections, which replace those of the
/// same names.
std::string addSections(std::string_view File,
                        const std::vector<Section> &Added);

} // namespace genigc

#endif // GEN_IGC_ELF_H
