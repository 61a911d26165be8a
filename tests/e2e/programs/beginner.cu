// Adds two matrices, with every slip that beginners make. A comment names the findings of its line.
#include <cstdio>

#define N 5

__global__ void add(const float* a, const float* b, float* c) {
    const int i = threadIdx.x;
    c[i] = a[i] + b[i];
}

int main() {
    float a[N * N], b[N * N], c[N * N] = {};
    for (int i = 0; i < N * N; ++i) {
        a[i] = i + 1;
        b[i] = 100;
    }
    float *d_a, *d_b, *d_c;
    cudaMalloc((void**)&d_a, N * N * sizeof(float));           // finds: unchecked-cuda-call device-memory-leak
    cudaMalloc((void**)&d_b, N * N * sizeof(float));           // finds: device-memory-leak
    cudaMalloc((void**)&d_c, N * N * sizeof(float));           // finds: device-memory-leak
    cudaMemcpy(d_a, a, sizeof(float), cudaMemcpyHostToDevice); // finds: copy-size
    cudaMemcpy(d_b, b, sizeof(float), cudaMemcpyHostToDevice); // finds: copy-size
    dim3 threads(N, N);
    add<<<1, threads>>>(d_a, d_b, d_c);                        // finds: unchecked-launch launch-dimensions
    cudaMemcpy(c, d_c, sizeof(float), cudaMemcpyDeviceToHost); // finds: copy-size
    int right = 0;
    for (int i = 0; i < N * N; ++i)
        right += c[i] == a[i] + b[i];
    std::printf("%d right\n", right);
}
