// A top-down list scheduler, and the pass that runs it after allocation.
//
// Of the instructions whose operands have arrived, the one with the longest
// path to the end goes next, which starts loads early. It takes O(n log n).

#include "Late/ListScheduler.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Late/Passes.h"
#include "llvm/Support/CommandLine.h"
#include <queue>

using namespace llvm;
using namespace llvm::Gen;

static cl::opt<bool> Enabled("gen-schedule", cl::Hidden, cl::init(true),
                             cl::desc("Reorder instructions within blocks"));

/// After allocation little can move far, and a bound on the run bounds the
/// search for dependences in registers that many values share.
static constexpr unsigned MaxRunLength = 1024;

bool Gen::isSchedulingEnabled() { return Enabled; }

template <class T>
using MinHeap = std::priority_queue<T, std::vector<T>, std::greater<T>>;

static SmallVector<int> getHeights(const DependenceGraph &Graph) {
  SmallVector<int> Heights(Graph.size());
  for (unsigned Node : reverse(seq(Graph.size()))) {
    const GraphNode &N = Graph[Node];
    Heights[Node] = N.Time.Result;
    for (Dependence Next : N.Successors)
      Heights[Node] =
          std::max<int>(Heights[Node], std::max(Next.Latency, N.Time.Issue) +
                                           Heights[Next.Node]);
  }
  return Heights;
}

SmallVector<unsigned> Gen::scheduleForLatency(const DependenceGraph &Graph,
                                              IssueRequest Request) {
  SmallVector<int> Heights = getHeights(Graph);
  SmallVector<unsigned> Order, Unissued, Earliest(Graph.size());
  BitVector Issued(Graph.size());
  // By cycle of arrival, by priority, and in program order.
  MinHeap<std::pair<unsigned, unsigned>> Waiting;
  MinHeap<std::pair<int, unsigned>> Available;
  MinHeap<unsigned> Refused;
  // Work moves up past one barrier at most. Any further, it would only compete
  // with the other threads on their way to an earlier one.
  SmallVector<unsigned> Barriers = {0};
  for (auto [Node, N] : enumerate(Graph)) {
    Barriers.push_back(Barriers.back() + (N.MI->getOpcode() == SYNC));
    Unissued.push_back(N.Predecessors.size());
    if (N.Predecessors.empty())
      Waiting.push({0, Node});
  }

  unsigned Cycle = 0, First = 0;
  while (Order.size() != Graph.size()) {
    if (Available.empty())
      Cycle = std::max(Cycle, Waiting.top().first);
    for (; !Waiting.empty() && Waiting.top().first <= Cycle; Waiting.pop())
      Available.push({-Heights[Waiting.top().second], Waiting.top().second});

    unsigned Node = Available.top().second;
    Available.pop();
    if (Barriers[Node] - Barriers[First] > 1 ||
        (Request && !Request(Node, First))) {
      Refused.push(Node);
      continue;
    }

    Order.push_back(Node);
    Issued.set(Node);
    while (First != Graph.size() && Issued[First])
      ++First;
    for (Dependence Next : Graph[Node].Successors) {
      Earliest[Next.Node] = std::max(Earliest[Next.Node], Cycle + Next.Latency);
      if (!--Unissued[Next.Node])
        Waiting.push({Earliest[Next.Node], Next.Node});
    }
    Cycle += Graph[Node].Time.Issue;

    // The oldest refusals are the likeliest to have lapsed.
    for (unsigned Retries = 2; Retries && !Refused.empty(); --Retries) {
      Available.push({-Heights[Refused.top()], Refused.top()});
      Refused.pop();
    }
  }
  return Order;
}

void Gen::scheduleAfterAllocation(MachineFunction &MF) {
  if (!Enabled)
    return;
  SmallVector<MachineInstr *> Run;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : make_early_inc_range(MBB)) {
      Run.push_back(&MI);
      if (!mustBeLast(MI) && &MI != &MBB.back() && Run.size() < MaxRunLength)
        continue;
      if (Run.size() > 1) {
        DependenceGraph Graph = buildGraph(Run);
        reorder(Graph, scheduleForLatency(Graph));
      }
      Run.clear();
    }
}
