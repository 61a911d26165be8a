#pragma once

#include "cuda_check.h"

#include <cstddef>

// An array in GPU memory that frees itself.
template <class T> class DeviceBuffer {
public:
@@#cxx11@@
    explicit DeviceBuffer(std::size_t size) : size_(size) { CUDA_CHECK(cudaMalloc(&data_, bytes())); }
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
@@/cxx11@@
@@^cxx11@@
    explicit DeviceBuffer(std::size_t size) : data_(NULL), size_(size) { CUDA_CHECK(cudaMalloc(&data_, bytes())); }
@@/cxx11@@

    // A destructor must not throw, and a fault that makes this fail is reported by the next checked call.
    ~DeviceBuffer() { static_cast<void>(cudaFree(data_)); }

    // For kernels only: host code must not read or write through it.
    T* data() { return data_; }
    const T* data() const { return data_; }

    void upload(const T* values) { CUDA_CHECK(cudaMemcpy(data_, values, bytes(), cudaMemcpyHostToDevice)); }

    // Waits for the kernels before it, and so also reports a fault in one of them.
    void download(T* values) const { CUDA_CHECK(cudaMemcpy(values, data_, bytes(), cudaMemcpyDeviceToHost)); }

private:
@@^cxx11@@
    // Not copyable.
    DeviceBuffer(const DeviceBuffer&);
    DeviceBuffer& operator=(const DeviceBuffer&);

@@/cxx11@@
    std::size_t bytes() const { return size_ * sizeof(T); }

    T* data_@@#cxx11@@ = nullptr@@/cxx11@@;
    std::size_t size_;
};
