// The contents of storage that nothing has written.

#ifndef GEN_SIM_GARBAGE_H
#define GEN_SIM_GARBAGE_H

#include "Support.h"
#include <algorithm>
#include <vector>

namespace gensim {

class Garbage {
public:
  explicit Garbage(uint64_t Seed) : State(hash(Seed + Step)), Pool(PoolWords) {
    for (uint64_t &Word : Pool)
      Word = next();
  }

  uint64_t next() { return hash(State += Step); }

  void fill(void *Memory, size_t Size) {
    constexpr size_t Chunk = PoolWords * sizeof(uint64_t) / 2;
    auto *To = static_cast<uint8_t *>(Memory);
    const auto *From = reinterpret_cast<const uint8_t *>(Pool.data());
    for (size_t Done = 0; Done < Size; Done += Chunk)
      std::memcpy(To + Done, From + next() % Chunk,
                  std::min(Chunk, Size - Done));
  }

private:
  static constexpr size_t PoolWords = 4096;
  static constexpr uint64_t Step = 0x9E3779B97F4A7C15;

  uint64_t State;
  std::vector<uint64_t> Pool;
};

} // namespace gensim

#endif // GEN_SIM_GARBAGE_H
