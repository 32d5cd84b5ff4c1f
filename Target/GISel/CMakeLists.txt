gen_add_component(GenGISel USES_TABLES
  AssignShapes.cpp
  FoldMoves.cpp
  GISel.cpp
  InstructionSelector.cpp
  IntegerRules.cpp
  LegalizerInfo.cpp
  OffsetFolder.cpp
  PostLegalizerCombiner.cpp
  PreLegalizerCombiner.cpp
  SelectAcrossLanes.cpp
  SelectArithmetic.cpp
  SelectConditions.cpp
  SelectImages.cpp
  SelectMessages.cpp
  SelectSources.cpp
  Selection.cpp
  SharePayloads.cpp)
