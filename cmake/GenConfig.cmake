# What find_package(Gen) offers:
#
#   gen_add_kernel(NAME SOURCE file [DEVICE bmg|lnl|ptl|pvc] [OUTPUT file]
#                  [OPTIONS option...])
#
# adds the target NAME, which compiles OpenCL C to NAME.zebin in the current
# binary directory. The target's property GEN_BINARY holds the file's path.

get_filename_component(Gen_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set_property(GLOBAL PROPERTY GEN_PREFIX "${Gen_PREFIX}")

function(gen_add_kernel name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "SOURCE;DEVICE;OUTPUT" "OPTIONS")
  if(NOT ARG_SOURCE OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: gen_add_kernel(NAME SOURCE file [DEVICE name] "
                        "[OUTPUT file] [OPTIONS option...])")
  endif()
  if(NOT ARG_DEVICE)
    set(ARG_DEVICE bmg)
  endif()
  if(NOT ARG_OUTPUT)
    set(ARG_OUTPUT ${name}.zebin)
  endif()
  get_property(prefix GLOBAL PROPERTY GEN_PREFIX)
  get_filename_component(source "${ARG_SOURCE}" ABSOLUTE)
  get_filename_component(output "${ARG_OUTPUT}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_filename_component(folder "${output}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")

  add_custom_command(OUTPUT "${output}"
    COMMAND "${prefix}/bin/gen-clang" -target spir64-intel-${ARG_DEVICE} -O2
      ${ARG_OPTIONS} -MD -MF "${output}.d" -c "${source}" -o "${output}"
    DEPENDS "${source}" "${prefix}/bin/gen-clang"
    DEPFILE "${output}.d"
    COMMENT "Compiling ${ARG_SOURCE} for ${ARG_DEVICE}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${output}")
  set_property(TARGET ${name} PROPERTY GEN_BINARY "${output}")
endfunction()
