add_subdirectory(sim)
add_subdirectory(tools)
add_subdirectory(opencl)
add_subdirectory(fuzz)
