#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Multiplies the values by the factor, on the GPU. Returns 0, or else prints what went wrong and returns
   CUDA's error code. */
int @@identifier@@_scale(float* values, size_t size, float factor);

#ifdef __cplusplus
}
#endif
