#include "workflows/logs/declaring_headers.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <array>
#include <span>
#include <string_view>

namespace cudagen::logs {
namespace {

// tests/e2e/test_log_remedies.py holds these tables against the real headers.
struct HeaderNames {
    std::string_view header;
    std::string_view names;
};

constexpr auto global_names = std::to_array<HeaderNames>({
    {"cassert", "assert"},
    {"cerrno", "errno"},
    {"cfloat", "FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN DBL_EPSILON"},
    {"climits", "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX ULONG_MAX ULLONG_MAX SHRT_MAX USHRT_MAX UCHAR_MAX"},
    {"climits", "CHAR_BIT"},
    {"cstdarg", "va_list va_start va_end"},
    {"cstdint", "UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX INT32_MAX INT32_MIN INT64_MAX INT64_MIN SIZE_MAX"},
    {"cstdio", "stderr stdout stdin"},
    {"cstdlib", "EXIT_FAILURE EXIT_SUCCESS RAND_MAX"},
    {"ctime", "CLOCKS_PER_SEC"},
    {"cuda_fp16.h", "half half2 __half __half2 __float2half __half2float"},
    {"cuda_bf16.h", "__nv_bfloat16 nv_bfloat16 __nv_bfloat162 __float2bfloat16 __bfloat162float"},
    {"cuComplex.h", "cuComplex cuFloatComplex cuDoubleComplex make_cuComplex make_cuDoubleComplex"},
    {"math_constants.h", "CUDART_PI_F CUDART_PI CUDART_INF_F CUDART_INF CUDART_NAN_F"},
    {"cuda_profiler_api.h", "cudaProfilerStart cudaProfilerStop"},
    {"curand_kernel.h", "curandState curandState_t curand_init curand_uniform curand_normal"},
    {"cublas_v2.h", "cublasHandle_t cublasCreate"},
    {"cuda_runtime.h", "cudaError_t cudaStream_t cudaEvent_t cudaMalloc cudaMemcpy cudaFree cudaSuccess"},
    {"cuda_runtime.h", "cudaDeviceSynchronize cudaGetDeviceCount cudaSetDevice cudaGetLastError cudaDeviceProp dim3"},
});

/// Both global and in std.
constexpr auto c_library_names = std::to_array<HeaderNames>({
    {"cstddef", "size_t ptrdiff_t"},
    {"cstdint", "uint8_t uint16_t uint32_t uint64_t int8_t int16_t int32_t int64_t uintptr_t intptr_t uintmax_t"},
    {"cstdint", "uint_fast32_t"},
    {"cstdio", "printf fprintf sprintf snprintf scanf fscanf sscanf fopen fclose fflush perror FILE"},
    {"cstdlib", "malloc calloc realloc free exit abort atoi atof strtol rand srand getenv"},
    {"cstring", "memcpy memset memcmp memmove strlen strcmp strncmp strcpy strncpy strcat strstr strtok strerror"},
    {"cmath", "sqrt pow fabs floor ceil isnan isinf isfinite"},
});

constexpr auto std_names = std::to_array<HeaderNames>({
    {"algorithm", "sort stable_sort find find_if max_element min_element transform min max fill fill_n copy copy_n"},
    {"algorithm", "copy_if count count_if for_each generate reverse shuffle unique remove_if lower_bound upper_bound"},
    {"algorithm", "all_of any_of none_of equal clamp"},
    {"array", "array"},
    {"atomic", "atomic"},
    {"bitset", "bitset"},
    {"chrono", "chrono"},
    {"complex", "complex"},
    {"condition_variable", "condition_variable"},
    {"deque", "deque"},
    {"fstream", "ifstream ofstream fstream"},
    {"functional", "function bind"},
    {"iomanip", "setw setprecision setfill"},
    {"iostream", "cout cerr cin endl"},
    {"iterator", "back_inserter ostream_iterator istream_iterator"},
    {"limits", "numeric_limits"},
    {"list", "list"},
    {"map", "map multimap"},
    {"memory", "unique_ptr shared_ptr weak_ptr make_shared make_unique"},
    {"mutex", "mutex lock_guard unique_lock call_once once_flag"},
    {"numeric", "iota accumulate partial_sum inner_product"},
    {"optional", "optional nullopt"},
    {"queue", "queue priority_queue"},
    {"random", "mt19937 mt19937_64 random_device default_random_engine uniform_int_distribution"},
    {"random", "uniform_real_distribution normal_distribution"},
    {"set", "set multiset"},
    {"sstream", "stringstream ostringstream istringstream"},
    {"exception", "terminate exception_ptr current_exception rethrow_exception"},
    {"stdexcept", "runtime_error logic_error invalid_argument out_of_range length_error"},
    {"string", "string to_string stoi stof stod getline"},
    {"string_view", "string_view"},
    {"thread", "thread this_thread"},
    {"tuple", "tuple make_tuple tie"},
    {"unordered_map", "unordered_map"},
    {"unordered_set", "unordered_set"},
    {"utility", "pair make_pair exchange"},
    {"variant", "variant"},
    {"vector", "vector"},
});

constexpr auto thrust_names = std::to_array<HeaderNames>({
    {"thrust/adjacent_difference.h", "adjacent_difference"},
    {"thrust/advance.h", "advance"},
    {"thrust/binary_search.h", "binary_search equal_range lower_bound upper_bound"},
    {"thrust/complex.h", "complex"},
    {"thrust/copy.h", "copy copy_if copy_n"},
    {"thrust/count.h", "count count_if"},
    {"thrust/device_free.h", "device_free"},
    {"thrust/device_malloc.h", "device_malloc"},
    {"thrust/device_malloc_allocator.h", "device_malloc_allocator"},
    {"thrust/device_ptr.h", "device_ptr device_pointer_cast"},
    {"thrust/device_vector.h", "device_vector"},
    {"thrust/distance.h", "distance"},
    {"thrust/equal.h", "equal"},
    {"thrust/execution_policy.h", "device host seq"},
    {"thrust/extrema.h", "min max max_element min_element minmax_element"},
    {"thrust/fill.h", "fill fill_n"},
    {"thrust/find.h", "find find_if find_if_not"},
    {"thrust/for_each.h", "for_each for_each_n"},
    {"thrust/functional.h", "plus minus multiplies divides negate maximum minimum less greater equal_to placeholders"},
    {"thrust/gather.h", "gather gather_if"},
    {"thrust/generate.h", "generate generate_n"},
    {"thrust/host_vector.h", "host_vector"},
    {"thrust/inner_product.h", "inner_product"},
    {"thrust/logical.h", "all_of any_of none_of"},
    {"thrust/memory.h", "raw_pointer_cast"},
    {"thrust/merge.h", "merge merge_by_key"},
    {"thrust/mismatch.h", "mismatch"},
    {"thrust/pair.h", "pair make_pair"},
    {"thrust/partition.h", "partition partition_copy stable_partition stable_partition_copy"},
    {"thrust/random.h", "default_random_engine minstd_rand uniform_int_distribution uniform_real_distribution"},
    {"thrust/random.h", "normal_distribution"},
    {"thrust/reduce.h", "reduce reduce_by_key"},
    {"thrust/remove.h", "remove remove_copy remove_copy_if remove_if"},
    {"thrust/replace.h", "replace replace_copy replace_copy_if replace_if"},
    {"thrust/reverse.h", "reverse reverse_copy"},
    {"thrust/scan.h", "exclusive_scan exclusive_scan_by_key inclusive_scan inclusive_scan_by_key"},
    {"thrust/scatter.h", "scatter scatter_if"},
    {"thrust/sequence.h", "sequence"},
    {"thrust/set_operations.h", "set_difference set_intersection set_symmetric_difference set_union"},
    {"thrust/shuffle.h", "shuffle shuffle_copy"},
    {"thrust/sort.h", "is_sorted sort sort_by_key stable_sort stable_sort_by_key"},
    {"thrust/swap.h", "swap swap_ranges"},
    {"thrust/system_error.h", "system_error"},
    {"thrust/tabulate.h", "tabulate"},
    {"thrust/transform.h", "transform transform_if"},
    {"thrust/transform_reduce.h", "transform_reduce"},
    {"thrust/transform_scan.h", "transform_exclusive_scan transform_inclusive_scan"},
    {"thrust/tuple.h", "tuple make_tuple get tie"},
    {"thrust/uninitialized_copy.h", "uninitialized_copy uninitialized_copy_n"},
    {"thrust/uninitialized_fill.h", "uninitialized_fill uninitialized_fill_n"},
    {"thrust/unique.h", "unique unique_by_key unique_by_key_copy unique_copy"},
    {"thrust/zip_function.h", "zip_function make_zip_function"},
    {"thrust/iterator/constant_iterator.h", "constant_iterator make_constant_iterator"},
    {"thrust/iterator/counting_iterator.h", "counting_iterator make_counting_iterator"},
    {"thrust/iterator/discard_iterator.h", "discard_iterator make_discard_iterator"},
    {"thrust/iterator/permutation_iterator.h", "permutation_iterator make_permutation_iterator"},
    {"thrust/iterator/reverse_iterator.h", "reverse_iterator make_reverse_iterator"},
    {"thrust/iterator/transform_iterator.h", "transform_iterator make_transform_iterator"},
    {"thrust/iterator/transform_output_iterator.h", "transform_output_iterator make_transform_output_iterator"},
    {"thrust/iterator/zip_iterator.h", "zip_iterator make_zip_iterator"},
});

std::string_view header_in(std::span<const HeaderNames> table, std::string_view name) {
    for (const HeaderNames& row : table)
        if (has_item(split_words(row.names), name)) return row.header;
    return {};
}

} // namespace

std::string_view header_declaring(std::string_view space, std::string_view name) {
    if (space == "thrust") return header_in(thrust_names, name);
    const std::string_view header = space == "std" ? header_in(std_names, name) : header_in(global_names, name);
    return header.empty() ? header_in(c_library_names, name) : header;
}

} // namespace cudagen::logs
