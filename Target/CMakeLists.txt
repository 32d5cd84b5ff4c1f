add_subdirectory(Base)
add_subdirectory(MC)
add_subdirectory(Core)
add_subdirectory(Builtins)
add_subdirectory(IR)
add_subdirectory(IR/Optimize)
add_subdirectory(Frontend)
add_subdirectory(GISel)
add_subdirectory(Sched)
add_subdirectory(RegAlloc)
add_subdirectory(Emit)

gen_add_component(GenTarget USES_TABLES
  GenLowerIR.cpp
  GenPassConfig.cpp
  GenTargetMachine.cpp
  GenTargetTransformInfo.cpp)

gen_add_objects(GenStaticPlugin USES_TABLES StaticPlugin.cpp)
if(GEN_IN_LLVM)
  return()
endif()

gen_add_objects(GenPlugin USES_TABLES Plugin.cpp)
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GEN_VERSION="${PROJECT_VERSION}")

get_property(components GLOBAL PROPERTY GEN_COMPONENTS)
add_library(LLVMGen MODULE)
target_link_libraries(LLVMGen PRIVATE GenPlugin ${components} LLVM)
target_link_options(LLVMGen PRIVATE LINKER:-z,defs)
