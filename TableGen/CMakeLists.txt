file(GLOB descriptions CONFIGURE_DEPENDS *.td)
add_custom_target(GenTables)

# gen_tablegen(OUTPUT [ROOT FILE] OPTIONS...) reads Gen.td unless told otherwise.
function(gen_tablegen output)
  cmake_parse_arguments(ARG "" ROOT "" ROOT Gen.td ${ARGN})
  add_custom_command(OUTPUT ${output}
    COMMAND ${GEN_TABLEGEN} ${ARG_UNPARSED_ARGUMENTS}
      --write-if-changed
      -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${LLVM_MAIN_INCLUDE_DIR}
      ${CMAKE_CURRENT_SOURCE_DIR}/${ARG_ROOT} -o ${output}
    DEPENDS ${descriptions} ${GEN_TABLEGEN})
  target_sources(GenTables PRIVATE ${output})
endfunction()

gen_tablegen(GenGenEnums.inc ROOT GenEnums.td -gen-searchable-tables)
gen_tablegen(GenGenRegisterInfo.inc -gen-register-info)
gen_tablegen(GenGenInstrInfo.inc -gen-instr-info)
gen_tablegen(GenGenSubtargetInfo.inc -gen-subtarget)
gen_tablegen(GenGenSearchableTables.inc -gen-searchable-tables)
gen_tablegen(GenGenRegisterBank.inc -gen-register-bank)
gen_tablegen(GenGenEncodingTables.inc ROOT GenEncoding.td -gen-searchable-tables)
gen_tablegen(GenGenGlobalISel.inc -gen-global-isel -warn-on-skipped-patterns)
gen_tablegen(GenGenPreLegalizerCombiner.inc -gen-global-isel-combiner
  -combiners=GenPreLegalizerCombiner)
gen_tablegen(GenGenPostLegalizerCombiner.inc -gen-global-isel-combiner
  -combiners=GenPostLegalizerCombiner)
