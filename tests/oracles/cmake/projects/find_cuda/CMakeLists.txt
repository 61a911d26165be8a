# FindCUDA takes the variables as they are when a target is added.
cmake_minimum_required(VERSION 3.18)
project(find_cuda LANGUAGES C CXX)
find_package(CUDA REQUIRED)

cuda_select_nvcc_arch_flags(gpus Turing 8.0+PTX)
list(APPEND CUDA_NVCC_FLAGS ${gpus} "-lineinfo --use_fast_math")
set(CUDA_NVCC_FLAGS_DEBUG -G)
set(CMAKE_CXX_FLAGS "-DFROM_HOST_FLAGS")
cuda_include_directories(${PROJECT_SOURCE_DIR}/only_nvcc)
add_definitions(-DEVERYWHERE)

cuda_add_library(kernels STATIC a.cu b.cpp OPTIONS -DFROM_OPTIONS RELEASE -DONLY_RELEASE)
target_compile_definitions(kernels PRIVATE FROM_TARGET)

set(CUDA_NVCC_FLAGS -arch=sm_86)
set(CUDA_PROPAGATE_HOST_FLAGS OFF)
cuda_add_executable(app c.cu)
target_link_libraries(app kernels)
