// How a failed check leaves the simulator: run() turns it into a Fault.

#ifndef GEN_SIM_ERROR_H
#define GEN_SIM_ERROR_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace gensim {

struct Violation {
  /// Where another thread has a part in it.
  struct Site {
    uint32_t PC;
    std::array<uint32_t, 3> Group;
    unsigned Thread;
    std::string Message;
  };

  std::string Message;
  /// Counted from the instruction's first channel.
  std::optional<unsigned> Lane;
  std::optional<Site> Other = std::nullopt;
};

[[gnu::format(printf, 1, 2)]] std::string format(const char *Format, ...);
[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char *Format, ...);
[[noreturn, gnu::format(printf, 2, 3)]] void
failInLane(unsigned Lane, const char *Format, ...);

inline void require(bool Holds, const char *Rule) {
  if (!Holds)
    fail("%s", Rule);
}

} // namespace gensim

#endif // GEN_SIM_ERROR_H
