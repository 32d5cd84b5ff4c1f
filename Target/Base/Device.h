// The devices of GenDevices.td, and the limits that they share.

#ifndef GEN_BASE_DEVICE_H
#define GEN_BASE_DEVICE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Bitset.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
class Triple;

namespace Gen {

/// No device has more, or larger ones.
constexpr unsigned MaxGRFs = 256, MaxGRFBytes = 64;
constexpr unsigned CacheLineBytes = 64;
constexpr unsigned MaxLocalMemoryBytes = 128 * 1024;
constexpr unsigned MaxScratchBytes = 256 * 1024;
constexpr unsigned MaxGroupSize = 1024;

/// Clang's string for spir64. Triple::computeDataLayout gives another when the
/// vendor is intel, and Clang refuses that.
constexpr StringLiteral SPIRDataLayout =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-"
    "v1024:1024-G1";

namespace FeatureScope {
#define GET_Feature_DECL
#include "GenGenSearchableTables.inc"
} // namespace FeatureScope
using FeatureScope::Feature;

namespace ErratumScope {
#define GET_Erratum_DECL
#include "GenGenSearchableTables.inc"
} // namespace ErratumScope
using ErratumScope::Erratum;

using FeatureSet = Bitset<64>;
using ErratumSet = Bitset<64>;

struct Device {
  StringLiteral Name;
  uint32_t ProductFamily;
  uint32_t CoreFamily;
  uint32_t ProductConfig;
  unsigned GRFBytes;
  unsigned BundlePeriod;
  unsigned EngineGRFs;
  unsigned MaxThreadsPerEngine;
  unsigned EnginesPerCore;
  unsigned GRFCounts[8];
  unsigned NumGRFCounts;
  FeatureSet Features;
  ErratumSet Errata;

  bool has(Feature F) const { return Features[F]; }
  bool has(Erratum E) const { return Errata[E]; }

  /// The sizes that a thread's register file can have, smallest first.
  ArrayRef<unsigned> getGRFCounts() const { return {GRFCounts, NumGRFCounts}; }
  unsigned getThreadsPerEngine(unsigned GRFCount) const {
    return std::min(MaxThreadsPerEngine, EngineGRFs / GRFCount);
  }
  unsigned getNumTokens(unsigned GRFCount) const {
    return has(Feature::AllTokens) || GRFCount == MaxGRFs ? 32 : 16;
  }
  /// The GRFs from r0 on that only the prologue writes. Preemption needs them.
  unsigned getNumReservedGRFs() const {
    return has(Erratum::PreemptionUsesR1) ? 2 : 1;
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
