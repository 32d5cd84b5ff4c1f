// A top-down list scheduler, and the pass that runs it after allocation.
//
// Of the instructions whose operands have arrived, the one with the longest
// path to the end goes next. Other threads fill short stalls anyway, so work
// that leads to no load holds back while one is about to become possible, and
// runs in its shadow instead. It takes O(n log n).

#include "Sched/ListScheduler.h"
#include "Base/Options.h"
#include "Core/GenMachineFunctionInfo.h"
#include "Core/GenSubtarget.h"
#include "Sched/Passes.h"
#include <queue>

using namespace llvm;
using namespace llvm::Gen;

/// After allocation little can move far, and a bound on the run bounds the
/// search for dependences in registers that many values share.
static constexpr unsigned MaxRunLength = 1024;

/// In cycles: of a message that stays within the core, and of arithmetic.
static constexpr unsigned MaxShortLatency = 70, MaxShortStall = 20;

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

/// The loads from memory beyond the core, and all that they depend on.
static BitVector findUrgentNodes(const DependenceGraph &Graph) {
  BitVector Urgent(Graph.size());
  for (unsigned Node : reverse(seq(Graph.size()))) {
    const GraphNode &N = Graph[Node];
    Urgent[Node] =
        (getForm(*N.MI).isSend() && N.Time.Result > MaxShortLatency &&
         N.MI->getOperand(0).getReg() != NULLREG) ||
        any_of(N.Successors, [&](Dependence D) { return Urgent.test(D.Node); });
  }
  return Urgent;
}

SmallVector<unsigned> Gen::scheduleForLatency(const DependenceGraph &Graph,
                                              IssueRequest Request) {
  SmallVector<int> Heights = getHeights(Graph);
  BitVector Urgent = findUrgentNodes(Graph), Issued(Graph.size());
  SmallVector<unsigned> Order, Unissued, Earliest(Graph.size());
  // By cycle of arrival, by priority, and in program order.
  MinHeap<std::pair<unsigned, unsigned>> Waiting;
  MinHeap<std::pair<int, unsigned>> Available;
  MinHeap<unsigned> Refused, UrgentArrivals;
  auto Release = [&](unsigned Node) {
    Waiting.push({Earliest[Node], Node});
    if (Urgent[Node])
      UrgentArrivals.push(Earliest[Node]);
  };
  // Work moves up past one barrier at most. Any further, it would only compete
  // with the other threads on their way to an earlier one.
  SmallVector<unsigned> Barriers = {0};
  for (auto [Node, N] : enumerate(Graph)) {
    Barriers.push_back(Barriers.back() + (N.MI->getOpcode() == SYNC));
    Unissued.push_back(N.Predecessors.size());
    if (N.Predecessors.empty())
      Release(Node);
  }

  unsigned Cycle = 0, First = 0;
  while (Order.size() != Graph.size()) {
    if (Available.empty())
      Cycle = std::max(Cycle, Waiting.top().first);
    for (; !Waiting.empty() && Waiting.top().first <= Cycle; Waiting.pop())
      Available.push({-Heights[Waiting.top().second], Waiting.top().second});
    while (!UrgentArrivals.empty() && UrgentArrivals.top() <= Cycle)
      UrgentArrivals.pop();

    unsigned Node = Available.top().second;
    if (!Urgent[Node] && !UrgentArrivals.empty() &&
        UrgentArrivals.top() <= Cycle + MaxShortStall) {
      Cycle = UrgentArrivals.top();
      continue;
    }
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
        Release(Next.Node);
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

void PostSchedule::run(MachineFunction &MF) {
  if (!getOptions(MF.getFunction()).Schedule)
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
