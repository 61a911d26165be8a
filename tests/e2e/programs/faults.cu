// One function for each fault that builds cleanly and goes wrong on a GPU. The argument picks the function, which
// prints what it saw. A comment names the findings of its line.
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int count = 100;
static cudaError_t first_error = cudaSuccess;

static void note(cudaError_t error) {
    if (first_error == cudaSuccess) first_error = error;
}

__global__ void mark(int* values) { values[threadIdx.x] = 1; }

// NOLINTNEXTLINE(misc-unused-parameters): leaving the length unused is the fault.
__global__ void mark_first(int* values, int length) {
    values[blockIdx.x * blockDim.x + threadIdx.x] = 1; // finds: missing-bounds-check
}

static int* zeroes(int length) {
    int* device = nullptr;
    note(cudaMalloc(&device, length * sizeof(int)));
    note(cudaMemset(device, 0, length * sizeof(int)));
    return device;
}

static int marked(const int* device, int length = count) {
    int host[2 * count] = {};
    note(cudaMemcpy(host, device, length * sizeof(int), cudaMemcpyDeviceToHost));
    int total = 0;
    for (const int value : host)
        total += value;
    return total;
}

static int unchecked_launch() {
    int* device = zeroes(count);
    mark<<<1, std::atoi("2048")>>>(device); // finds: unchecked-launch
    return marked(device);
}

static int copy_of_elements() {
    int host[count];
    for (int& value : host)
        value = 1;
    int* device = zeroes(count);
    note(cudaMemcpy(device, host, count, cudaMemcpyHostToDevice)); // finds: copy-size
    return marked(device);
}

static int copy_of_pointer_size() {
    int* host = new int[count];
    for (int i = 0; i < count; ++i)
        host[i] = 1;
    int* device = zeroes(count);
    note(cudaMemcpy(device, host, sizeof(host), cudaMemcpyHostToDevice)); // finds: copy-size
    return marked(device);
}

static int copy_past_allocation() {
    int host[2 * count] = {1};
    int* device = nullptr;
    note(cudaMalloc(&device, count * sizeof(int)));
    note(cudaMemset(device, 0, count * sizeof(int)));
    note(cudaMemcpy(device, host, sizeof(host), cudaMemcpyHostToDevice)); // finds: copy-size
    return marked(device);
}

static int wrong_direction(const char* which) {
    int host[1] = {1};
    int other[1] = {0};
    int *device = nullptr, *second = nullptr;
    note(cudaMalloc(&device, sizeof(host)));
    note(cudaMalloc(&second, sizeof(host)));
    note(cudaMemset(device, 0, sizeof(host)));
    const size_t size = sizeof(host);
    switch (std::atoi(which)) {
    case 1: note(cudaMemcpy(device, host, size, cudaMemcpyDeviceToHost)); break;    // finds: copy-direction
    case 2: note(cudaMemcpy(other, device, size, cudaMemcpyHostToDevice)); break;   // finds: copy-direction
    case 3: note(cudaMemcpy(device, host, size, cudaMemcpyDeviceToDevice)); break;  // finds: copy-direction
    case 4: note(cudaMemcpy(other, device, size, cudaMemcpyDeviceToDevice)); break; // finds: copy-direction
    case 5: note(cudaMemcpy(second, device, size, cudaMemcpyHostToDevice)); break;  // finds: copy-direction
    case 6: note(cudaMemcpy(second, device, size, cudaMemcpyDeviceToHost)); break;  // finds: copy-direction
    case 7: note(cudaMemcpy(other, host, size, cudaMemcpyHostToDevice)); break;     // finds: copy-direction
    case 8: note(cudaMemcpy(other, host, size, cudaMemcpyDeviceToHost)); break;     // finds: copy-direction
    case 9: note(cudaMemcpy(device, host, size, cudaMemcpyHostToHost)); break;      // finds: copy-direction
    default: break;
    }
    note(cudaFree(second));
    return marked(device, 1);
}

static int refused_launch(const char* which) {
    int* device = zeroes(count);
    switch (std::atoi(which)) {
    case 1: mark<<<1, 1025>>>(device); break;               // finds: launch-limits
    case 2: mark<<<count / 256, count>>>(device); break;    // finds: launch-limits
    case 3: mark<<<1, dim3(1, 1, 65)>>>(device); break;     // finds: launch-limits launch-dimensions
    case 4: mark<<<dim3(1, 65536), count>>>(device); break; // finds: launch-limits launch-dimensions
    default: break;
    }
    note(cudaGetLastError());
    return marked(device);
}

static int unread_dimension() {
    int* device = zeroes(count);
    mark<<<1, dim3(10, 10)>>>(device); // finds: launch-dimensions
    note(cudaGetLastError());
    return marked(device);
}

// The spare threads write into the second half of the buffer, which stands for a neighbour's memory.
static int no_bounds_check() {
    int* device = zeroes(2 * count);
    mark_first<<<(count + 63) / 64, 64>>>(device, count);
    note(cudaGetLastError());
    return marked(device, 2 * count);
}

static int host_memory_in_kernel() {
    int* host = static_cast<int*>(std::calloc(count, sizeof(int)));
    mark<<<1, count>>>(host); // finds: wrong-memory-space
    note(cudaGetLastError());
    note(cudaDeviceSynchronize());
    const int first = host[0];
    std::free(host);
    return first;
}

static int device_memory_on_host() {
    int* device = nullptr;
    note(cudaMalloc(&device, sizeof(int)));
    device[0] = 1; // finds: wrong-memory-space
    return marked(device, 1);
}

static int run(const char* name, const char* which) {
    const auto is = [&](const char* wanted) { return std::strcmp(name, wanted) == 0; };
    if (is("wrong_direction")) return wrong_direction(which);
    if (is("refused_launch")) return refused_launch(which);
    if (is("copy_of_elements")) return copy_of_elements();
    if (is("copy_of_pointer_size")) return copy_of_pointer_size();
    if (is("copy_past_allocation")) return copy_past_allocation();
    if (is("unread_dimension")) return unread_dimension();
    if (is("no_bounds_check")) return no_bounds_check();
    if (is("host_memory_in_kernel")) return host_memory_in_kernel();
    if (is("device_memory_on_host")) return device_memory_on_host();
    return unchecked_launch();
}

int main(int argc, char** argv) {
    if (argc < 2) return 2;
    const int result = run(argv[1], argv[argc - 1]);
    std::printf("%d %s\n", result, cudaGetErrorName(first_error));
}
