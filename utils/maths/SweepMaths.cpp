// gen-sweep-maths: runs the one-operand functions of Target/Builtins/Float.cl
// on the host, with the simulator's worst math units, and prints the largest
// error of each. Fails if one is beyond OpenCL's limit.

#include "sim/Numerics.h"
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

using namespace gensim;

static MathUnit Unit;

#define GEN_UNIT(NAME, FUNCTION)                                               \
  float estimate##FUNCTION(float X) __asm__("estimate_" NAME);                 \
  float estimate##FUNCTION(float X) {                                          \
    return Unit.evaluate(MathFunction::FUNCTION, X);                           \
  }
GEN_UNIT("rcp", Inv)
GEN_UNIT("rsqrt", Rsqrt)
GEN_UNIT("sqrt", Sqrt)
GEN_UNIT("exp2", Exp)
GEN_UNIT("log2", Log)

// Each function with its limit in ULP. This sqrt is the correctly rounded one.
// clang-format off
#define GEN_FUNCTIONS(F)                                                       \
  F(sqrt, 0.5) F(cbrt, 2) F(exp, 3) F(exp2, 3) F(exp10, 3) F(expm1, 3)         \
  F(log, 3) F(log2, 3) F(log10, 3) F(log1p, 2) F(sin, 4) F(cos, 4) F(tan, 5)   \
  F(asin, 4) F(acos, 4) F(atan, 5) F(sinh, 4) F(cosh, 4) F(tanh, 5)            \
  F(asinh, 4) F(acosh, 4) F(atanh, 5) F(erfc, 16)
// clang-format on

#define GEN_DECLARE(NAME, LIMIT)                                               \
  float NAME##OfLibrary(float) __asm__("__gen_" #NAME "_f32");
GEN_FUNCTIONS(GEN_DECLARE)

namespace {
struct Function {
  const char *Name;
  float (*Library)(float);
  double (*Reference)(double);
  double Limit;
};
} // namespace

#define GEN_DESCRIBE(NAME, LIMIT) {#NAME, NAME##OfLibrary, NAME, LIMIT},
static const Function Functions[] = {GEN_FUNCTIONS(GEN_DESCRIBE)};

static double getULPs(double Got, double Want) {
  if (std::isnan(Got) || std::isnan(Want))
    return std::isnan(Got) == std::isnan(Want) ? 0 : INFINITY;
  // An infinity stands for the next value after the largest.
  auto Clamp = [](double X) { return std::clamp(X, -0x1p128, 0x1p128); };
  return std::ldexp(std::fabs(Clamp(Got) - Clamp(Want)),
                    23 - std::clamp(std::ilogb(Want), -126, 127));
}

static bool sweep(const Function &F, uint32_t Stride) {
  const MathUnit Units[] = {{"above", 0}, {"below", 0}, {"mixed", 0}};
  double Worst = 0;
  float WorstOperand = 0;
  // Gives the class of the right result.
  auto Try = [&](uint32_t Bits) {
    float X = bitCast<float>(Bits);
    double Want = F.Reference(X);
    for (const MathUnit &Each : Units) {
      Unit = Each;
      if (double Error = getULPs(F.Library(X), Want); Error > Worst) {
        Worst = Error;
        WorstOperand = X;
      }
    }
    return std::fpclassify(float(Want));
  };
  int LastClass = Try(0);
  for (uint64_t Bits = 0; Bits <= UINT32_MAX;) {
    // The functions change from one formula to another in this range.
    float Size = std::fabs(bitCast<float>(uint32_t(Bits)));
    uint32_t Step =
        Size >= 0x1p-4f && Size < 0x1p7f ? Stride : Stride * 16 - 15;
    Bits += Step;
    // Where results start to overflow or underflow, every operand is tried.
    if (int Class = Try(Bits); std::exchange(LastClass, Class) != Class)
      for (uint32_t Offset = 0; Offset != 3 * Step; ++Offset)
        Try(Bits + Step - Offset);
  }
  bool Passes = Worst <= F.Limit;
  std::printf("%-6s %5.2f ULP at %-16a %s %g\n", F.Name, Worst, WorstOperand,
              Passes ? "within" : "BEYOND", F.Limit);
  return Passes;
}

int main(int ArgCount, char **Args) {
  char *End = nullptr;
  unsigned long Stride = ArgCount > 1 ? std::strtoul(Args[1], &End, 10) : 0;
  std::string_view Only = ArgCount > 2 ? Args[2] : "";
  auto IsChosen = [&](const Function &F) {
    return Only.empty() || Only == F.Name;
  };
  if (ArgCount > 3 || Stride == 0 || Stride > 1 << 20 || *End ||
      std::none_of(std::begin(Functions), std::end(Functions), IsChosen)) {
    std::fputs("usage: gen-sweep-maths STRIDE [FUNCTION]\n"
               "A stride of 1 tries every float; the largest is 1048576.\n",
               stderr);
    return 2;
  }
  bool Passes = true;
  for (const Function &F : Functions)
    if (IsChosen(F))
      Passes &= sweep(F, Stride);
  return !Passes;
}
