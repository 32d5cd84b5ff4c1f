add_library(GenCompileJob STATIC CompileJob.cpp)
target_include_directories(GenCompileJob PUBLIC ${PROJECT_SOURCE_DIR}/utils)
target_link_libraries(GenCompileJob PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(GenCompileJob PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
