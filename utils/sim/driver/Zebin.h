// The contents of a zebin, checked so that every offset in it can be trusted.

#ifndef GEN_SIM_DRIVER_ZEBIN_H
#define GEN_SIM_DRIVER_ZEBIN_H

#include "LineTable.h"
#include "ZeInfo.h"
#include "sim/Device.h"

namespace gensim {

/// The parts of a program that get an address of their own.
enum class SegmentKind { Constants, Globals, Strings, Functions, Kernel };
constexpr unsigned SharedSegmentCount = unsigned(SegmentKind::Kernel);

struct Relocation {
  enum class Kind { Address = 1, Low32 = 2, High32 = 3 };

  Kind Is;
  uint64_t Offset;
  /// The value is the address of Target plus Addend.
  SegmentKind Target;
  uint64_t Addend;
};

struct Segment {
  std::vector<uint8_t> Bytes;
  /// Zeros that follow Bytes.
  uint64_t ZeroBytes = 0;
  std::vector<Relocation> Relocations;

  uint64_t size() const { return Bytes.size() + ZeroBytes; }
};

struct Variable {
  SegmentKind Home;
  uint64_t Offset, Size;
};

struct Zebin : ZeInfo {
  /// One for each kernel.
  std::vector<Segment> KernelCode;
  std::array<Segment, SharedSegmentCount> Shared;
  /// By their symbols.
  std::map<std::string, Variable> Variables;
  LineTable Lines;
  /// From the compatibility notes; zero if absent.
  uint32_t ProductFamily = 0, CoreFamily = 0, ProductConfig = 0;
  bool IsFromIntelCompiler = false;
  /// What the driver builds with when the host gives no options.
  std::string BuildOptions;

  /// Returns nothing and sets \p Error if \p File is damaged.
  static std::optional<Zebin> parse(std::string_view File, std::string &Error);

  const Segment &getShared(SegmentKind Kind) const {
    return Shared[unsigned(Kind)];
  }
  bool runsOn(const Device &Dev) const;
};

} // namespace gensim

#endif // GEN_SIM_DRIVER_ZEBIN_H
