#pragma once

#include <stddef.h>

#if !defined(_WIN32)
#define @@IDENTIFIER@@_API __attribute__((visibility("default")))
#elif defined(@@IDENTIFIER@@_BUILDING)
#define @@IDENTIFIER@@_API __declspec(dllexport)
#else
#define @@IDENTIFIER@@_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { @@IDENTIFIER@@_SUCCEEDED = 0, @@IDENTIFIER@@_NO_GPU = 1, @@IDENTIFIER@@_FAILED = 2 };

/* Sets y to a * x + y on the GPU. Both arrays have `size` elements. Returns one of the values above. */
@@IDENTIFIER@@_API int @@identifier@@_saxpy(float a, const float* x, float* y, size_t size);

/* Why this thread's last call did not succeed. The library owns the text, which lasts until the next call. */
@@IDENTIFIER@@_API const char* @@identifier@@_last_error(void);

#ifdef __cplusplus
}
#endif
