// How long instructions take, and which unit they keep busy. The figures are
// those of the simulator's cycle model, as test/Sched/timing.cl checks.
//
// An instruction's record names a kind of write. Its lanes, its types or its
// descriptor then pick a variant, whose NumMicroOps are the cycles that a
// scheduler should leave before the thread's next instruction.

def : PredicateProlog<[{ const Gen::TimingFacts Facts(*MI); }]>;

class When<string condition, string write>
    : SchedVar<SchedPredicate<condition>, [!cast<SchedWrite>(write)]>;
class Otherwise<string write>
    : SchedVar<NoSchedPred, [!cast<SchedWrite>(write)]>;

/// The write whose number is the first of `limits` that `fact` does not exceed.
class By<string fact, list<int> limits, string write, string condition = ""> {
  list<SchedVar> Variants = !foreach(limit, limits,
      When<condition#"Facts."#fact#" <= "#limit, write#limit>);
}

defvar Counts = [1, 2, 4, 8, 16, 32];
defvar Widths = [8, 16, 32];
defvar RowCounts = !range(1, 9);
// A message takes at least a cycle for each two GRFs of data.
defvar PairCounts = !range(1, 17);

foreach count = Counts in
  foreach kind = ["Int", "Float", "Long", "Texels"] in
    def Takes#kind#count : SchedWrite;
foreach pairs = PairCounts in
  def TakesData#pairs : SchedWrite;
foreach lanes = Widths in
  foreach kind = ["Arithmetic", "Accumulate", "Math", "Product", "Shuffle"] in
    def Write#kind#lanes : SchedWrite;
foreach rows = RowCounts in
  def WriteSystolic#rows : SchedWrite;
foreach kind = ["Copy", "Flag", "Hit", "ScalarHit", "Miss", "Local", "WideLocal",
                "Typed", "Sampler", "Gateway", "Fence", "LocalFence",
                "TypedFence", "Control"] in
  def Write#kind : SchedWrite;

// The time on a unit and the latency are chosen apart, and a sequence joins them.
def TakesPipe : SchedWriteVariant<!listconcat(
    By<"C.ExecSize", Counts, "TakesLong", "Facts.uses(Gen::Pipe::Long) && ">.Variants,
    By<"Passes", Counts, "TakesFloat", "Facts.uses(Gen::Pipe::Float) && ">.Variants,
    By<"Passes", Counts, "TakesInt">.Variants)>;
def ArithmeticResult : SchedWriteVariant<!listconcat(
    [When<"Facts.WritesFlagOrAddress", "WriteFlag">],
    By<"C.ExecSize", Widths, "WriteAccumulate", "Facts.WritesAccumulator && ">.Variants,
    By<"C.ExecSize", Widths, "WriteArithmetic">.Variants)>;
def LogicResult : SchedWriteVariant<[
  When<"Facts.WritesFlagOrAddress", "WriteFlag">,
  Otherwise<"WriteCopy">]>;
def WriteALU : WriteSequence<[TakesPipe, ArithmeticResult]>;
def WriteLogic : WriteSequence<[TakesPipe, LogicResult]>;

def WriteMath : SchedWriteVariant<By<"C.ExecSize", Widths, "WriteMath">.Variants>;
def WriteProduct
    : SchedWriteVariant<By<"C.ExecSize", Widths, "WriteProduct">.Variants>;
def WriteShuffle
    : SchedWriteVariant<By<"C.ExecSize", Widths, "WriteShuffle">.Variants>;
def WriteSystolic
    : SchedWriteVariant<By<"C.Function", RowCounts, "WriteSystolic">.Variants>;

def TakesLoadStore : SchedWriteVariant<!listconcat(
    By<"C.ExecSize", Counts, "TakesTexels", "Facts.accessesImage() && ">.Variants,
    By<"getDataPairs()", PairCounts, "TakesData">.Variants)>;
def MessageResult : SchedWriteVariant<[
  When<"Facts.isFenceOf(Gen::SFID::SLM)", "WriteLocalFence">,
  When<"Facts.isFenceOf(Gen::SFID::TGM)", "WriteTypedFence">,
  When<"Facts.isFenceOf(Gen::SFID::UGM)", "WriteFence">,
  When<"Facts.goesTo(Gen::SFID::SLM) && Facts.C.ExecSize > 16", "WriteWideLocal">,
  When<"Facts.goesTo(Gen::SFID::SLM)", "WriteLocal">,
  When<"Facts.goesTo(Gen::SFID::Sampler)", "WriteSampler">,
  When<"Facts.mayMiss()", "WriteMiss">,
  When<"Facts.goesTo(Gen::SFID::TGM)", "WriteTyped">,
  When<"Facts.loadsScalar()", "WriteScalarHit">,
  Otherwise<"WriteHit">]>;
def WriteAccess : WriteSequence<[TakesLoadStore, MessageResult]>;
def WriteMessage : SchedWriteVariant<[
  When<"Facts.goesTo(Gen::SFID::Gateway)", "WriteGateway">,
  Otherwise<"WriteAccess">]>;

class Lasts<string write, int latency> : WriteRes<!cast<SchedWrite>(write), []> {
  let NumMicroOps = 0;
  let Latency = latency;
}

class Takes<string write, string unit, int busy, int issue, int latency = 0>
    : WriteRes<!cast<SchedWrite>(write), [!cast<ProcResourceKind>(unit)]> {
  let ReleaseAtCycles = [busy];
  let NumMicroOps = issue;
  let Latency = latency;
}

// A thread issues in order. Copies and branches have no time of their own.
class ThreadModel : SchedMachineModel {
  let IssueWidth = 1;
  let MicroOpBufferSize = 0;
  let CompleteModel = false;
}

// `doubles` has the cycles for each of Counts lanes. From slowRows rows on, dpas
// has its longest latency.
multiclass Model<list<int> doubles, int cyclesPerRow, int slowRows> {
  def NAME : ThreadModel;
  let SchedModel = !cast<SchedMachineModel>(NAME) in {
    // TableGen numbers these by name, and Gen::Unit has the same order.
    foreach unit = ["Float", "Int", "LoadStore", "Long", "Math", "Systolic"] in
      def unit : ProcResource<1>;

    def : InstRW<[WriteLogic], (instregex
        "(MOVI?|C?SEL|NOT|AND|X?OR|SH[LR]|ASR|RO[LR]|CMPN?|BF(N|E|REV|I1|I2))$")>;

    foreach i = !range(Counts) in {
      defvar count = Counts[i];
      defvar issue = !if(!gt(count, 1), 2, 1);
      def : Takes<"TakesInt"#count, NAME#"Int", count, issue>;
      def : Takes<"TakesFloat"#count, NAME#"Float", count, issue>;
      def : Takes<"TakesLong"#count, NAME#"Long", doubles[i], issue>;
      def : Takes<"TakesTexels"#count, NAME#"LoadStore", !div(!add(count, 3), 4), 2>;
    }
    foreach pairs = PairCounts in
      def : Takes<"TakesData"#pairs, NAME#"LoadStore", pairs, 2>;

    foreach lanes = Widths in {
      defvar passes = !if(!eq(lanes, 32), 2, 1);
      defvar extra = !sub(!div(lanes, 8), 1);
      def : Lasts<"WriteArithmetic"#lanes, !add(10, extra)>;
      def : Lasts<"WriteAccumulate"#lanes, !add(6, extra)>;
      def : Takes<"WriteMath"#lanes, NAME#"Math", !mul(4, passes), passes,
                  !add(17, !mul(4, extra))>;
      // Two instructions for each 16 lanes, the second waiting for the first.
      def : Takes<"WriteProduct"#lanes, NAME#"Int", !mul(2, passes),
                  !mul(2, passes), !add(17, extra)>;
      def : Takes<"WriteShuffle"#lanes, NAME#"Int", !add(lanes, passes),
                  !mul(2, passes), !mul(26, passes)>;
    }
    foreach rows = RowCounts in
      def : Takes<"WriteSystolic"#rows, NAME#"Systolic", !mul(rows, cyclesPerRow),
                  rows, !if(!lt(rows, slowRows), !add(21, rows), 33)>;

    def : Lasts<"WriteCopy", 10>;
    def : Lasts<"WriteFlag", 16>;
    def : Lasts<"WriteScalarHit", 30>;
    def : Lasts<"WriteHit", 45>;
    def : Lasts<"WriteMiss", 255>;
    def : Lasts<"WriteLocal", 28>;
    def : Lasts<"WriteWideLocal", 45>;
    def : Lasts<"WriteTyped", 75>;
    def : Lasts<"WriteSampler", 214>;
    def : Lasts<"WriteFence", 35>;
    def : Lasts<"WriteLocalFence", 23>;
    def : Lasts<"WriteTypedFence", 60>;
    let NumMicroOps = 2 in
    def : Lasts<"WriteGateway", 30>;
    let NumMicroOps = 1 in
    def : Lasts<"WriteControl", 1>;
  }
}

defm XeHPCModel : Model<[1, 1, 1, 2, 2, 4], 1, 9>;
defm Xe2Model : Model<Counts, 2, 3>;
