find_library(GEN_YAML_LIBRARY yaml REQUIRED)

add_library(GenSimDriver STATIC
  Allocation.cpp
  Launch.cpp
  LineTable.cpp
  LocalIDs.cpp
  Module.cpp
  Printf.cpp
  Zebin.cpp
  ZeInfo.cpp)
target_link_libraries(GenSimDriver
  PUBLIC GenSim GenSimImage
  PRIVATE ${GEN_YAML_LIBRARY})
