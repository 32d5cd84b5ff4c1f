gen_add_component(GenLate USES_TABLES
  BlockLayout.cpp
  Constrain.cpp
  DependenceGraph.cpp
  Expand.cpp
  ListScheduler.cpp
  LowerBranches.cpp
  PreSchedule.cpp
  Prologue.cpp
  Resources.cpp
  Scoreboard.cpp
  Split.cpp
  Timing.cpp
  Workarounds.cpp)
