gen_add_component(GenLate USES_TABLES
  BlockLayout.cpp
  Constrain.cpp
  DependenceGraph.cpp
  DescribeKernel.cpp
  Expand.cpp
  GenAsmPrinter.cpp
  ListScheduler.cpp
  LowerBranches.cpp
  Peephole.cpp
  PreSchedule.cpp
  Prologue.cpp
  Resources.cpp
  Scoreboard.cpp
  Split.cpp
  Timing.cpp
  Workarounds.cpp)
