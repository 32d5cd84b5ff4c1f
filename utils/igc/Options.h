// Turns the options that Intel's compiler gets into those for gen-clang.

#ifndef GEN_IGC_OPTIONS_H
#define GEN_IGC_OPTIONS_H

#include <string>
#include <vector>

namespace genigc {

/// \p Text is the program's options or the driver's. Throws Unsupported at one
/// that the code for \p Device would not honour.
std::vector<std::string> translateOptions(std::string_view Text,
                                          std::string_view Device);

} // namespace genigc

#endif // GEN_IGC_OPTIONS_H
