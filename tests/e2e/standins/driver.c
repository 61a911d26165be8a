/* Stands in for NVIDIA's driver library. STANDIN_GPUS lists capabilities, such as "86,90"; STANDIN_CUDA is the CUDA
   version as the driver numbers it; STANDIN_STATUS is what cuInit returns. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int number_in(const char* variable) {
    const char* value = getenv(variable);
    return value ? atoi(value) : 0;
}

static int capability(int device) {
    const char* list = getenv("STANDIN_GPUS");
    for (; list && device > 0; --device) {
        list = strchr(list, ',');
        if (list) ++list;
    }
    return list ? atoi(list) : 0;
}

int cuInit(unsigned flags) { return flags ? 1 : number_in("STANDIN_STATUS"); }

int cuDriverGetVersion(int* version) {
    *version = number_in("STANDIN_CUDA");
    return 0;
}

int cuDeviceGetCount(int* count) {
    for (*count = 0; capability(*count); ++*count) {
    }
    return 0;
}

int cuDeviceGet(int* device, int index) {
    *device = index;
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    *value = attribute == 75 ? capability(device) / 10 : capability(device) % 10;
    return 0;
}

int cuDeviceGetName(char* name, int size, int device) { return snprintf(name, size, "Stand-in %d", device) < 0; }
