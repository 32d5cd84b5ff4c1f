gen_add_component(GenIR USES_TABLES
  Pipeline.cpp)
