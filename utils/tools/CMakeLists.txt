# It finds the plugin relative to itself.
configure_file(gen-llc.in ${PROJECT_BINARY_DIR}/bin/gen-llc @ONLY)

add_executable(gen-mc gen-mc.cpp)
target_link_libraries(gen-mc PRIVATE GenReader)
target_compile_definitions(gen-mc PRIVATE GEN_VERSION="${PROJECT_VERSION}")
add_subdirectory(gen-run)
