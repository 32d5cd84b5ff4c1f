# Installation and the Debian package. bin/, lib/ and share/ are laid out as in
# the build tree, and each part finds the others relative to itself.

include(CMakePackageConfigHelpers)
write_basic_package_version_file(GenConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(TARGETS LLVMGen GenOpenCL LIBRARY DESTINATION lib)
if(TARGET GenIGC)
  install(TARGETS GenIGC LIBRARY DESTINATION lib/gen)
endif()
install(TARGETS gen-clang RUNTIME DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/bin ${PROJECT_BINARY_DIR}/share
  DESTINATION . USE_SOURCE_PERMISSIONS PATTERN gen-clang EXCLUDE)
install(FILES cmake/GenConfig.cmake ${PROJECT_BINARY_DIR}/GenConfigVersion.cmake
  DESTINATION lib/cmake/Gen)
install(FILES CHANGELOG.md LICENSE DESTINATION share/doc/gen)
install(DIRECTORY docs/ examples DESTINATION share/doc/gen USE_SOURCE_PERMISSIONS)

# An ICD file holds an absolute path, which is known only when installing.
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
  string(REGEX REPLACE "^/usr$" "" root "${prefix}")
  set(icd "${root}/etc/OpenCL/vendors/gen.icd")
  message(STATUS "Installing: $ENV{DESTDIR}${icd}")
  file(WRITE "$ENV{DESTDIR}${icd}" "${prefix}/lib/libGenOpenCL.so\n")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd}")
]])

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SET_DESTDIR ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PACKAGE_NAME llvm-gen)
set(CPACK_PACKAGE_CONTACT "The Gen project")
set(CPACK_PACKAGE_DESCRIPTION
  "Compiles OpenCL C, HLSL and LLVM IR to zebin, and runs it in a simulator.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-22, llvm-22, libc6, libstdc++6, libyaml-0-2, ocl-icd-libopencl1")
include(CPack)
