// The devices. Code never asks which one it compiles for, only for a size, a
// feature or an erratum.

class Trait<string kind, string name, string description>
    : SubtargetFeature<name, "", "", description> {
  string Enumerator = kind#"::"#NAME;
}
class DeviceFeature<string name, string description>
    : Trait<"Feature", name, description>;
// Its source is its name in Intel's compiler.
class DeviceErratum<string name, string source>
    : Trait<"Erratum", name, "Has the erratum "#source>;
def Feature : GenericEnum { let FilterClass = "DeviceFeature"; }
def Erratum : GenericEnum { let FilterClass = "DeviceErratum"; }

//===-- Features ----------------------------------------------------------===//

def MessageOffsets : DeviceFeature<"message-offsets",
  "LSC and block-2D messages have immediate offsets">;
def Sampler : DeviceFeature<"sampler", "A sampler, and so images">;
def InlineData : DeviceFeature<"inline-data",
  "The first 32 bytes of the arguments can arrive in a GRF">;
def ConstantCaching : DeviceFeature<"constant-caching",
  "L3 can keep a line as constant data">;
def WriteBackL1 : DeviceFeature<"write-back-l1",
  "A store may stay in L1 until a fence evicts it">;
def ActiveThreadBarriers : DeviceFeature<"active-thread-barriers",
  "A barrier can leave out the threads that have ended">;
def Preemption : DeviceFeature<"preemption",
  "A thread can be stopped half way, and msg0 has its logical core">;
def BFloatDenormalMode : DeviceFeature<"bfloat-denormal-mode",
  "cr0 has a denormal mode for bf and tf32">;
def FloatAccumulators : DeviceFeature<"float-accumulators",
  "Any source of float arithmetic may be an accumulator">;
def VariableRegisters : DeviceFeature<"variable-registers",
  "A thread may declare fewer registers, so that more threads run">;
def AllTokens : DeviceFeature<"all-tokens",
  "Threads with the default register count have all 32 tokens">;
def EndFromAnyGRF : DeviceFeature<"end-from-any-grf",
  "The last message may come from any GRF">;
def ScalarRegister : DeviceFeature<"scalar-register",
  "s0, its pipe, and sends that gather their payload">;
def PackedFloatImmediates : DeviceFeature<"packed-float-immediates",
  ":vf immediates">;
def FastDoubles : DeviceFeature<"fast-doubles",
  "A double instruction takes no longer than two float ones">;
def HPCCompaction : DeviceFeature<"hpc-compaction",
  "Xe-HPC's compaction tables">;
def Xe2Compaction : DeviceFeature<"xe2-compaction", "Xe2's compaction tables">;

//===-- Errata: docs/errata.md has the rules ------------------------------===//

def StaleSrc1 : DeviceErratum<"stale-src1", "Wa_18035690555">;
def UnreliableTypedFlush : DeviceErratum<"unreliable-typed-flush",
  "Wa_14021891663">;
def FloatBusSwitch : DeviceErratum<"float-bus-switch",
  "hasFPU0ReadSuppressionIssue">;
def LateExecutionMask : DeviceErratum<"late-execution-mask",
  "needEmaskSetupProlog">;
def FetchAfterEnd : DeviceErratum<"fetch-after-end", "Wa_16013338947">;
def EarlySourceSignal : DeviceErratum<"early-source-signal", "PVCSendWARWA">;
def LocalStoreOvertakes : DeviceErratum<"local-store-overtakes",
  "hasSLMWARIssue">;
def UnreliableInferredPipe : DeviceErratum<"unreliable-inferred-pipe",
  "hasRegDistDepIssue and hasLongOperandTypeDepIssue">;
def AddressWriteOvertakes : DeviceErratum<"address-write-overtakes",
  "hasA0WARHWissue">;
def FirstAddressWrite : DeviceErratum<"first-address-write", "needA0WAR">;
def NarrowingSelect : DeviceErratum<"narrowing-select", "Wa_18027439769">;
def SparseByteDestination : DeviceErratum<"sparse-byte-destination",
  "Wa_14017715663">;
def ByteCrossbar : DeviceErratum<"byte-crossbar", "Wa_16012383669">;
def ExDescNibble : DeviceErratum<"ex-desc-nibble", "Wa_14020375314">;
def DiscardingFence : DeviceErratum<"discarding-fence", "Wa_22017182272">;
def SendOverlap : DeviceErratum<"send-overlap", "WaDisableSendSrcDstOverlap">;
def HalfToInteger : DeviceErratum<"half-to-integer", "noHFToInteger">;
def PackedHalfMath : DeviceErratum<"packed-half-math", "Wa_22011647401">;
def PreemptionUsesR1 : DeviceErratum<"preemption-uses-r1", "mustReserveR1">;

//===-- Devices -----------------------------------------------------------===//

class Set<list<Trait> traits> {
  string Code = "{"#!interleave(!foreach(t, traits, t.Enumerator), ", ")#"}";
}

class Device<string name, SchedMachineModel timings,
             list<DeviceFeature> features, list<DeviceErratum> errata,
             list<int> grfCounts>
    : ProcessorModel<name, timings,
                     !listconcat(!foreach(f, features, !cast<Trait>(f)),
                                 !foreach(e, errata, !cast<Trait>(e)))> {
  // The values of the zebin's compatibility notes.
  bits<32> ProductFamily;
  bits<32> CoreFamily;
  bits<32> ProductConfig;

  bits<8> GRFBytes = 64;
  // GRFs this far apart are in the same bank and bundle.
  bits<8> BundlePeriod = 16;
  // An engine divides its GRFs among its threads.
  bits<16> EngineGRFs = 1024;
  bits<8> MaxThreadsPerEngine = 10;
  bits<8> EnginesPerCore = 8;
  // The sizes that a thread's register file can have, smallest first.
  string GRFCounts = "{"#!interleave(grfCounts, ", ")#"}";
  bits<8> NumGRFCounts = !size(grfCounts);

  string FeatureSet = Set<features>.Code;
  string ErratumSet = Set<errata>.Code;
}

def DeviceTable : GenericTable {
  let FilterClass = "Device";
  let Fields = ["Name", "ProductFamily", "CoreFamily", "ProductConfig",
                "GRFBytes", "BundlePeriod", "EngineGRFs",
                "MaxThreadsPerEngine", "EnginesPerCore", "GRFCounts",
                "NumGRFCounts", "FeatureSet", "ErratumSet"];
  string TypeOf_GRFCounts = "code";
  string TypeOf_FeatureSet = "code";
  string TypeOf_ErratumSet = "code";
}

defvar Xe2Features = [MessageOffsets, Sampler, InlineData, ConstantCaching,
                      ActiveThreadBarriers, Preemption, BFloatDenormalMode,
                      FloatAccumulators, Xe2Compaction];
defvar Xe2AndXe3Errata = [StaleSrc1, UnreliableTypedFlush, FirstAddressWrite,
                          DiscardingFence];

class Xe2Device<string name>
    : Device<name, Xe2Model, Xe2Features,
             Xe2AndXe3Errata # [NarrowingSelect, SparseByteDestination,
                                ByteCrossbar, ExDescNibble],
             [128, 256]> {
  let CoreFamily = 0x0C09;
}

def BMG : Xe2Device<"bmg"> {
  let ProductFamily = 1274;
  let ProductConfig = 0x05004000;
}

def LNL : Xe2Device<"lnl"> {
  let ProductFamily = 1275;
  let ProductConfig = 0x05010004;
}

def PTL : Device<"ptl", Xe2Model,
    Xe2Features # [WriteBackL1, VariableRegisters, AllTokens, EndFromAnyGRF,
                   ScalarRegister],
    Xe2AndXe3Errata # [PreemptionUsesR1], [32, 64, 96, 128, 160, 192, 256]> {
  let ProductFamily = 1300;
  let CoreFamily = 0x1E00;
  let ProductConfig = 0x07800004;
}

def PVC : Device<"pvc", XeHPCModel,
    [PackedFloatImmediates, FastDoubles, HPCCompaction],
    [FloatBusSwitch, LateExecutionMask, FetchAfterEnd, EarlySourceSignal,
     LocalStoreOvertakes, UnreliableInferredPipe, AddressWriteOvertakes,
     NarrowingSelect, SparseByteDestination, SendOverlap, HalfToInteger,
     PackedHalfMath],
    [128, 256]> {
  let BundlePeriod = 32;
  let ProductFamily = 1271;
  let CoreFamily = 0x0C08;
  let ProductConfig = 0x030F0007;
}
