// Orders a dependence graph so that latencies overlap.

#ifndef GEN_SCHED_LISTSCHEDULER_H
#define GEN_SCHED_LISTSCHEDULER_H

#include "Sched/DependenceGraph.h"

namespace llvm::Gen {

/// Asked before a node is issued, with the first node in program order that is
/// still to come. It may refuse any node but that one.
using IssueRequest = function_ref<bool(unsigned Node, unsigned First)>;

SmallVector<unsigned> scheduleForLatency(const DependenceGraph &Graph,
                                         IssueRequest Request = nullptr);

} // namespace llvm::Gen

#endif
