gen_add_component(GenEmit USES_TABLES
  BlockLayout.cpp
  DescribeKernel.cpp
  Expand.cpp
  GenAsmPrinter.cpp
  LowerBranches.cpp
  NarrowCompares.cpp
  Prologue.cpp
  ReportTiming.cpp
  Resources.cpp
  Scoreboard.cpp
  Split.cpp
  Workarounds.cpp)
