add_executable(gen-run
  Dispatch.cpp
  Images.cpp
  Pipeline.cpp
  Results.cpp
  gen-run.cpp)
target_link_libraries(gen-run PRIVATE GenBase GenLLVM GenSimDriver)
set_source_files_properties(gen-run.cpp PROPERTIES
  COMPILE_DEFINITIONS GEN_VERSION="${PROJECT_VERSION}")
