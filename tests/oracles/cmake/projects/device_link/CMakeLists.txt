# Which targets run a device link and get the runtime, with CUDA enabled in a subfolder only.
cmake_minimum_required(VERSION 3.18)
project(device_link LANGUAGES CXX)
add_subdirectory(gpu)

add_executable(outside main.cpp)
target_link_libraries(outside PRIVATE separable)
add_executable(outside_whole main.cpp)
target_link_libraries(outside_whole PRIVATE whole)
