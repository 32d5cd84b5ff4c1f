# libFuzzer targets. They need libclang-rt-22-dev, and `ninja fuzzers` builds
# them into build/fuzz.
add_custom_target(fuzzers)

# gen_add_fuzzer(NAME SOURCES...): list the code under test among the sources,
# so that it is instrumented.
function(gen_add_fuzzer name)
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/utils)
  target_compile_options(${name} PRIVATE -O1 -gline-tables-only ${sanitize})
  target_link_options(${name} PRIVATE ${sanitize})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  add_dependencies(fuzzers ${name})
endfunction()

get_target_property(driver_sources GenSimDriver SOURCES)
list(TRANSFORM driver_sources PREPEND ../sim/driver/)
gen_add_fuzzer(zebin-fuzzer ZebinFuzzer.cpp ${driver_sources}
  ../sim/AddressSpace.cpp ../sim/Device.cpp ../sim/image/Texture.cpp)
target_compile_definitions(zebin-fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
target_link_libraries(zebin-fuzzer PRIVATE ${GEN_YAML_LIBRARY})

gen_add_fuzzer(pipeline-fuzzer PipelineFuzzer.cpp
  ../tools/gen-run/Pipeline.cpp ../tools/gen-run/Results.cpp)
target_compile_definitions(pipeline-fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
target_link_libraries(pipeline-fuzzer PRIVATE GenLLVM)

get_target_property(simulator_sources GenSim SOURCES)
list(TRANSFORM simulator_sources PREPEND ../sim/)
gen_add_fuzzer(machine-code-fuzzer MachineCodeFuzzer.cpp ${simulator_sources})
target_compile_definitions(machine-code-fuzzer PRIVATE _GLIBCXX_ASSERTIONS)

file(GLOB mc_sources CONFIGURE_DEPENDS
  ../../Target/MC/*.cpp ../../Target/MC/Reader/*.cpp)
gen_add_fuzzer(mc-fuzzer MCFuzzer.cpp ${mc_sources}
  ../../Target/Base/Device.cpp ../../Target/Base/Message.cpp)
target_link_libraries(mc-fuzzer PRIVATE GenLLVM)
add_dependencies(mc-fuzzer GenTables)

gen_add_fuzzer(texture-facts-fuzzer TextureFactsFuzzer.cpp
  ../../Target/IR/Resources/TextureFacts.cpp)
target_link_libraries(texture-facts-fuzzer PRIVATE GenLLVM)

gen_add_fuzzer(container-fuzzer ContainerFuzzer.cpp
  ../../Target/Frontend/DXIL/Container.cpp)
target_link_libraries(container-fuzzer PRIVATE GenLLVM)
