// Which instructions of a block must stay in order, and how far apart.

#ifndef GEN_SCHED_DEPENDENCEGRAPH_H
#define GEN_SCHED_DEPENDENCEGRAPH_H

#include "Core/Timing.h"

namespace llvm::Gen {

struct Dependence {
  unsigned Node;
  unsigned Latency;
};

struct GraphNode {
  MachineInstr *MI;
  Timing Time;
  SmallVector<unsigned, 4> Predecessors;
  SmallVector<Dependence, 4> Successors;
};

/// The nodes are in program order, so every edge leads to a later one.
using DependenceGraph = std::vector<GraphNode>;

/// The graph of a run of instructions under one execution mask. Their virtual
/// registers are in SSA form.
DependenceGraph buildGraph(ArrayRef<MachineInstr *> Run);

/// Rearranges the graph's instructions in their block.
void reorder(const DependenceGraph &Graph, ArrayRef<unsigned> Order);

} // namespace llvm::Gen

#endif
