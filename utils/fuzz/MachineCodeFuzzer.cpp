// Runs arbitrary bytes as machine code in the simulator. The first byte picks
// the device, the SIMD width and the GRF count.

#include "sim/Simulator.h"
#include <cstring>

using namespace gensim;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  if (!Size)
    return 0;
  std::vector<uint8_t> Buffer(1000);
  AddressSpace Memory;
  uint64_t Address = Memory.map(Buffer.data(), Buffer.size());

  Dispatch Launch;
  Launch.SIMDWidth = Data[0] & 4 ? 32 : 16;
  Launch.GRFCount = Data[0] & 8 ? 256 : 128;
  Launch.GroupSize = {40, 1, 1};
  Launch.GeneratedLocalIDs = Data[0] >> 4 & 3;
  Launch.SLMBytes = 250;
  Launch.ScratchBytes = 512;
  Launch.BarrierCount = 1;
  Launch.BindingTable[0] = {nullptr, Address, Buffer.size()};
  // Every argument is the buffer.
  Launch.InlineData.resize(GRFBytes);
  for (size_t At = 0; At != GRFBytes; At += sizeof(Address))
    std::memcpy(&Launch.InlineData[At], &Address, sizeof(Address));
  Launch.Payload = Launch.InlineData;

  Code Kernel(getDevices()[Data[0] & 3], {Data + 1, Data + Size});
  Options Opts;
  Opts.InstructionLimit = 2000;
  if (std::optional<Fault> Error = run(Kernel, Launch, Memory, Opts).Error)
    Error->str();
  return 0;
}
