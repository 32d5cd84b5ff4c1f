// Finds the source line of an instruction in a DWARF line table.

#ifndef GEN_SIM_DRIVER_LINETABLE_H
#define GEN_SIM_DRIVER_LINETABLE_H

#include <cstdint>
#include <map>
#include <string>

namespace gensim {

struct CodeLocation {
  size_t Kernel;
  uint64_t Offset;
};

struct LineTable {
  /// The .debug_line section, of DWARF version 2 to 4.
  std::string Bytes;
  /// What each relocated address in it refers to, by its offset in Bytes.
  std::map<uint64_t, CodeLocation> Addresses;

  /// Returns "file:line:column", or nothing if the table is absent, is damaged
  /// or does not cover \p Where.
  std::string describe(CodeLocation Where) const;
};

} // namespace gensim

#endif // GEN_SIM_DRIVER_LINETABLE_H
