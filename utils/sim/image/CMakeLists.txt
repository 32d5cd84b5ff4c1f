add_library(GenSimImage STATIC Texture.cpp)
target_link_libraries(GenSimImage PUBLIC GenSim)
