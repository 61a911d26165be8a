#pragma once

#include "cuda_check.h"

#include <memory>

// Measures from its construction, on the GPU's own clock. A launch returns at once, so a CPU clock would not do.
class GpuTimer {
public:
    GpuTimer() { CUDA_CHECK(cudaEventRecord(start_.get())); }

    // Waits for the work that was launched so far.
    float elapsed_milliseconds() {
        CUDA_CHECK(cudaEventRecord(stop_.get()));
        CUDA_CHECK(cudaEventSynchronize(stop_.get()));
        float milliseconds = 0;
        CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
        return milliseconds;
    }

private:
    struct DestroyEvent {
        void operator()(cudaEvent_t event) const { static_cast<void>(cudaEventDestroy(event)); }
    };
    using Event = std::unique_ptr<CUevent_st, DestroyEvent>;

    static Event make_event() {
        cudaEvent_t event = nullptr;
        CUDA_CHECK(cudaEventCreate(&event));
        return Event(event);
    }

    Event start_ = make_event();
    Event stop_ = make_event();
};
