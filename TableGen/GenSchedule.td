// How long instructions take. The figures are the estimates that Intel's
// compiler schedules with (vISA's LatencyTable).
//
// An instruction's record names a kind of write. Its lanes, its destination or
// its descriptor then pick a variant, whose NumMicroOps are the cycles until the
// thread's next instruction can start.

def : PredicateProlog<[{ const Gen::TimingFacts Facts(*MI); }]>;

class When<string condition, string write>
    : SchedVar<SchedPredicate<condition>, [!cast<SchedWrite>(write)]>;
class Otherwise<string write>
    : SchedVar<NoSchedPred, [!cast<SchedWrite>(write)]>;

// An instruction takes a pass for each GRF of dwords or qwords that it writes,
// and 0 stands for half a GRF or less.
defvar PassCounts = [0, 1, 2, 4];

class ByPasses<string write, string condition = ""> {
  list<SchedVar> Variants = !foreach(passes, PassCounts,
      When<condition#"Facts.Passes == "#passes, write#passes>);
}

foreach passes = PassCounts in
  foreach kind = ["ALU", "Accumulate", "Flag", "Math", "Product", "Shuffle"] in
    def Write#kind#passes : SchedWrite;
foreach rows = 1...8 in
  def WriteSystolic#rows : SchedWrite;
foreach kind = ["Memory", "Local", "WideLocal", "Sampler", "Gateway", "Fence",
                "LocalFence", "TypedFence", "Control"] in
  def Write#kind : SchedWrite;

def WriteALU : SchedWriteVariant<!listconcat(
    ByPasses<"WriteFlag", "Facts.WritesFlagOrAddress && ">.Variants,
    ByPasses<"WriteAccumulate", "Facts.WritesAccumulator && ">.Variants,
    ByPasses<"WriteALU">.Variants)>;
def WriteMath : SchedWriteVariant<ByPasses<"WriteMath">.Variants>;
def WriteProduct : SchedWriteVariant<ByPasses<"WriteProduct">.Variants>;
def WriteShuffle : SchedWriteVariant<ByPasses<"WriteShuffle">.Variants>;
def WriteSystolic : SchedWriteVariant<!foreach(rows, !range(1, 9),
    When<"Facts.C.Function == "#rows, "WriteSystolic"#rows>)>;
def WriteMessage : SchedWriteVariant<[
  When<"Facts.isFenceOf(Gen::SFID::SLM)", "WriteLocalFence">,
  When<"Facts.isFenceOf(Gen::SFID::TGM)", "WriteTypedFence">,
  When<"Facts.isFenceOf(Gen::SFID::UGM)", "WriteFence">,
  When<"Facts.goesTo(Gen::SFID::SLM) && Facts.Passes > 1", "WriteWideLocal">,
  When<"Facts.goesTo(Gen::SFID::SLM)", "WriteLocal">,
  When<"Facts.goesTo(Gen::SFID::Sampler)", "WriteSampler">,
  When<"Facts.goesTo(Gen::SFID::Gateway)", "WriteGateway">,
  Otherwise<"WriteMemory">]>;

class Takes<string write, int issue, int latency>
    : WriteRes<!cast<SchedWrite>(write), []> {
  let NumMicroOps = issue;
  let Latency = latency;
}

// From slowRows rows on, dpas takes its longest time.
multiclass Timings<int slowRows> {
  foreach passes = PassCounts in {
    defvar issue = !if(passes, passes, 1);
    defvar extra = !if(passes, !sub(!mul(2, passes), 1), 0);
    def : Takes<"WriteALU"#passes, issue, !add(10, extra)>;
    def : Takes<"WriteAccumulate"#passes, issue, !add(6, extra)>;
    def : Takes<"WriteFlag"#passes, issue, 16>;
    def : Takes<"WriteMath"#passes, issue, !add(17, !mul(4, extra))>;
    def : Takes<"WriteProduct"#passes, !mul(2, issue), !add(17, extra)>;
    def : Takes<"WriteShuffle"#passes, !mul(2, issue), !mul(26, issue)>;
  }
  foreach rows = 1...8 in
    def : Takes<"WriteSystolic"#rows, rows,
                !if(!lt(rows, slowRows), !add(21, rows), 33)>;
  def : Takes<"WriteMemory", 2, 200>;
  def : Takes<"WriteLocal", 2, 28>;
  def : Takes<"WriteWideLocal", 2, 45>;
  def : Takes<"WriteSampler", 2, 214>;
  def : Takes<"WriteGateway", 2, 30>;
  def : Takes<"WriteFence", 2, 35>;
  def : Takes<"WriteLocalFence", 2, 23>;
  def : Takes<"WriteTypedFence", 2, 60>;
  def : Takes<"WriteControl", 1, 1>;
}

// A thread issues in order. Copies and branches have no time of their own.
class ThreadModel : SchedMachineModel {
  let IssueWidth = 1;
  let MicroOpBufferSize = 0;
  let CompleteModel = false;
}

def XeHPCModel : ThreadModel;
let SchedModel = XeHPCModel in
defm : Timings<9>;

def Xe2Model : ThreadModel;
let SchedModel = Xe2Model in
defm : Timings<3>;
