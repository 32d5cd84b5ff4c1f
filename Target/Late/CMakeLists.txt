gen_add_component(GenLate USES_TABLES
  Constrain.cpp
  DependenceGraph.cpp
  Expand.cpp
  ListScheduler.cpp
  PreSchedule.cpp
  Prologue.cpp
  Resources.cpp
  Scoreboard.cpp
  Split.cpp
  Timing.cpp
  Workarounds.cpp)
