add_subdirectory(Base)
add_subdirectory(MC)
add_subdirectory(Core)
add_subdirectory(Builtins)
add_subdirectory(IR)
add_subdirectory(IR/Optimize)
add_subdirectory(GISel)
add_subdirectory(Sched)
add_subdirectory(RegAlloc)
add_subdirectory(Emit)

gen_add_component(GenTarget USES_TABLES
  GenLowerIR.cpp
  GenPassConfig.cpp
  GenTargetMachine.cpp
  GenTargetTransformInfo.cpp
  Plugin.cpp)
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GEN_VERSION="${PROJECT_VERSION}")

get_property(components GLOBAL PROPERTY GEN_COMPONENTS)
add_library(LLVMGen MODULE)
target_link_libraries(LLVMGen PRIVATE ${components} LLVM)
target_link_options(LLVMGen PRIVATE LINKER:-z,defs)
