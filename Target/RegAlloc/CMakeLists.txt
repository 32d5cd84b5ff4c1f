gen_add_component(GenRegAlloc USES_TABLES
  Assign.cpp
  Code.cpp
  Flags.cpp
  LeaveSSA.cpp
  Liveness.cpp
  Model.cpp
  PreparePhis.cpp
  RegAlloc.cpp
  Rewrite.cpp
  SpillCode.cpp
  SpillPlan.cpp
  Tidy.cpp
  Validator.cpp
  Webs.cpp)
