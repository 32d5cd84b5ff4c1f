gen_add_component(GenSched USES_TABLES
  DependenceGraph.cpp
  ListScheduler.cpp
  PreSchedule.cpp
  UseAccumulators.cpp)
