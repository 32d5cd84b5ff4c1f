// gen-check-division: runs Target/Builtins/Integer.cl on the host, with the
// smallest and the largest reciprocal that is within 1 ULP.
// An estimate is too large or too small first with one of those.

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string_view>

uint32_t divide20(uint32_t, uint32_t) __asm__("__gen_udiv20_i32");
uint32_t getRemainder20(uint32_t, uint32_t) __asm__("__gen_urem20_i32");
uint32_t divide32(uint32_t, uint32_t) __asm__("__gen_udiv_i32");
uint32_t getRemainder32(uint32_t, uint32_t) __asm__("__gen_urem_i32");
using Pair = uint64_t __attribute__((vector_size(16)));
Pair divideWithRemainder(uint64_t, uint64_t) __asm__("__gen_udivrem_i64");
Pair divideSigned(int64_t, int64_t) __asm__("__gen_sdivrem_i64");
float estimateReciprocal(float Y) __asm__("estimate_rcp");

static uint64_t divide64(uint64_t X, uint64_t Y) {
  return divideWithRemainder(X, Y)[0];
}
static uint64_t getRemainder64(uint64_t X, uint64_t Y) {
  return divideWithRemainder(X, Y)[1];
}

static bool ErrsUpward;

float estimateReciprocal(float Y) {
  float Result = 1 / Y;
  double Product = double(Result) * Y;
  int32_t Bits;
  std::memcpy(&Bits, &Result, sizeof(Bits));
  // Even an exact reciprocal moves. The floats below it are twice as dense.
  Bits += ErrsUpward ? Product <= 1 : -(Product >= 1) - (Product == 1);
  std::memcpy(&Result, &Bits, sizeof(Bits));
  return Result;
}

namespace {
/// One of the library's sequences.
template <typename T, T Divide(T, T), T GetRemainder(T, T)> struct Form {
  static void expect(T X, T Y, T Quotient) {
    if (Divide(X, Y) == Quotient && GetRemainder(X, Y) == X - Quotient * Y)
      return;
    std::printf("%" PRIu64 " / %" PRIu64 " is wrong with the reciprocal %s\n",
                uint64_t(X), uint64_t(Y), ErrsUpward ? "above" : "below");
    std::exit(1);
  }

  /// The error of an estimate grows with the dividend. It is too small first
  /// at the last multiple of \p Y, and too large first just before a multiple.
  static void checkHardest(T Largest, T Y) {
    T Quotient = Largest / Y;
    expect(Largest, Y, Quotient);
    expect(Quotient * Y, Y, Quotient);
    if (Quotient)
      expect(Quotient * Y - 1, Y, Quotient - 1);
  }
};
} // namespace

using Narrow = Form<uint32_t, divide20, getRemainder20>;
using Word = Form<uint32_t, divide32, getRemainder32>;
using Wide = Form<uint64_t, divide64, getRemainder64>;

/// The form for 20 bits also serves the types of 8 and 16 bits.
static void checkNarrow(bool All) {
  constexpr uint32_t End = 1 << 20;
  // The result is monotonic in the dividend, so both sides of each multiple
  // stand for all dividends.
  for (uint32_t Y = 1; Y != End; ++Y)
    for (uint32_t Quotient = 0; Quotient * Y < End; ++Quotient) {
      Narrow::expect(Quotient * Y, Y, Quotient);
      Narrow::expect(std::min(Quotient * Y + Y, End) - 1, Y, Quotient);
    }
  uint32_t PairsEnd = All ? 1 << 16 : 1 << 8;
  for (uint32_t Y = 1; Y != PairsEnd; ++Y)
    for (uint32_t X = 0; X != PairsEnd; ++X)
      Narrow::expect(X, Y, X / Y);
}

static void checkWords(bool All) {
  for (uint64_t Y = 1; Y <= UINT32_MAX;) {
    Word::checkHardest(UINT32_MAX, Y);
    Narrow::expect((1 << 20) - 1, Y, ((1 << 20) - 1) / uint32_t(Y));
    Y += All ? 1 : 1 + (Y >> 21 & ~1);
  }
  Word::checkHardest(UINT32_MAX, 91382283);
  for (uint32_t Y = UINT32_MAX; Y != UINT32_MAX - 4096; --Y)
    Word::checkHardest(UINT32_MAX, Y);
}

static void checkSigned(int64_t X, int64_t Y) {
  if (X == INT64_MIN && Y == -1)
    return;
  Pair Both = divideSigned(X, Y);
  if (int64_t(Both[0]) == X / Y && int64_t(Both[1]) == X % Y)
    return;
  std::printf("%" PRId64 " / %" PRId64 " is wrong\n", X, Y);
  std::exit(1);
}

static void checkWide(bool All) {
  std::mt19937_64 Random;
  for (unsigned Shift = 0; Shift != 64; ++Shift) {
    uint64_t Power = uint64_t(1) << Shift;
    for (uint64_t Step = 0; Step != (All ? 1 << 18 : 1 << 12); ++Step)
      for (uint64_t Y : {Power + Step, 2 * Power - 1 - Step % Power,
                         Power | (Random() & (Power - 1))}) {
        Wide::checkHardest(UINT64_MAX, Y);
        // The estimates give the low word of the quotient: here its largest.
        if (Y <= UINT32_MAX)
          Wide::checkHardest(Y << 32, Y);
        uint64_t Dividend = Random();
        Wide::checkHardest(Dividend >> Step % 64, Y);
        checkSigned(int64_t(Dividend) >> Step % 64, Step & 64 ? -Y : Y);
        checkSigned(INT64_MIN, Step & 64 ? -Y : Y);
      }
  }
}

int main(int ArgCount, char **Args) {
  std::string_view Extent = ArgCount == 2 ? Args[1] : "";
  if (Extent != "all" && Extent != "sample") {
    std::fputs("usage: gen-check-division all|sample\n", stderr);
    return 2;
  }
  for (bool Upward : {false, true}) {
    ErrsUpward = Upward;
    checkNarrow(Extent == "all");
    checkWords(Extent == "all");
    checkWide(Extent == "all");
    std::printf("exact with the reciprocal %s\n", Upward ? "above" : "below");
  }
}
