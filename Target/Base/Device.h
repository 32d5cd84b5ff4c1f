// The devices that Gen compiles for, and their limits.

#ifndef GEN_BASE_DEVICE_H
#define GEN_BASE_DEVICE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
class Triple;

namespace Gen {

constexpr unsigned GRFBytes = 64;
constexpr unsigned MaxLocalMemoryBytes = 128 * 1024;
constexpr unsigned MaxScratchBytes = 256 * 1024;
constexpr unsigned MaxGroupSize = 1024;

/// Clang's string for spir64. Triple::computeDataLayout gives another when the
/// vendor is intel, and Clang refuses that.
constexpr StringLiteral SPIRDataLayout =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-"
    "v1024:1024-G1";

enum class Generation : uint8_t { XeHPC, Xe2, Xe3 };

struct Device {
  StringLiteral Name;
  Generation Arch;
  // The values of the zebin's compatibility notes.
  uint32_t ProductFamily;
  uint32_t CoreFamily;
  uint32_t ProductConfig;

  bool isXeHPC() const { return Arch == Generation::XeHPC; }
  bool isXe2() const { return Arch == Generation::Xe2; }
  bool isXe3() const { return Arch == Generation::Xe3; }
  bool hasMessageOffsets() const { return !isXeHPC(); }
  bool hasSampler() const { return !isXeHPC(); }
  /// The GRFs from r0 on that only the prologue writes. Preemption needs them.
  unsigned getNumReservedGRFs() const { return isXe3() ? 2 : 1; }
  bool canSendReservedGRFs() const { return !isXe3(); }
  /// Whether a store may stay in L1 until a fence evicts it.
  bool hasWriteBackL1() const { return isXe3(); }

  /// The sizes that a thread's register file can have, smallest first.
  ArrayRef<unsigned> getGRFCounts() const;
  unsigned getThreadsPerEngine(unsigned GRFCount) const;
  unsigned getNumTokens(unsigned GRFCount) const {
    return isXe3() || GRFCount == 256 ? 32 : 16;
  }
};

/// All devices. The first is the default.
ArrayRef<Device> getDevices();
const Device *findDevice(StringRef Name);

/// \p CPU if it is given, else the triple's third part, else the default.
StringRef getDeviceName(const Triple &TT, StringRef CPU);

/// The device that setDevice recorded, else the one that the triple names.
const Device &getDevice(const Module &M);
void setDevice(Module &M, const Device &D);

} // namespace Gen
} // namespace llvm

#endif
