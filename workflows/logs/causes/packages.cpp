#include "support/collections.h"
#include "workflows/logs/causes/families.h"

#include <array>

namespace cudagen::logs {
namespace {

/// What CUDA projects often need beside the toolkit. The lists hold the starts of names.
struct OtherPackage {
    std::string_view name;
    std::string_view headers;
    /// As after -l.
    std::string_view libraries;
    std::string_view symbols;
    /// Debian's and Ubuntu's package; empty for one that comes from elsewhere.
    std::string_view debian;
    /// Completes "Install NAME …".
    std::string_view elsewhere = {};
};

constexpr std::string_view from_nvidia = "from NVIDIA, for your CUDA version";

constexpr auto other_packages = std::to_array<OtherPackage>({
    {"cuDNN", "cudnn", "cudnn", "", "", from_nvidia},
    {"NCCL", "nccl", "nccl", "", "", from_nvidia},
    {"cuTENSOR", "cutensor", "cutensor", "cutensor", "", from_nvidia},
    {"cuSPARSELt", "cusparseLt", "cusparseLt", "cusparseLt", "", from_nvidia},
    {"NVSHMEM", "nvshmem", "nvshmem", "nvshmem", "", from_nvidia},
    {"TensorRT", "NvInfer|NvOnnx", "nvinfer|nvparsers|nvonnxparser", "createInfer|createNvOnnx", "", from_nvidia},
    {"the OptiX SDK", "optix", "optix", "", "", "from NVIDIA"},
    {"the Video Codec SDK", "nvcuvid|nvEncodeAPI|cuviddec", "nvcuvid|nvidia-encode", "cuvid|NvEncodeAPI", "",
     "from NVIDIA"},
    {"CUTLASS", "cutlass/|cute/", "", "", "", "(if it is a submodule: git submodule update --init --recursive)"},
    {"PyTorch", "torch/|ATen/|c10/", "torch|c10", "at::|c10::|torch::", "",
     "(torch.utils.cpp_extension knows its folders)"},
    {"NumPy", "numpy/", "", "", "", "(numpy.get_include() gives its folder)"},
    {"TensorFlow", "tensorflow/", "tensorflow", "", "",
     "(tf.sysconfig.get_compile_flags() and get_link_flags() give its folders)"},
    {"MATLAB", "mex.h|gpu/mxGPU", "mex", "", "", "(its mexcuda command knows its folders)"},
    {"the code of the book CUDA by Example", "book.h|cpu_bitmap.h|cpu_anim.h", "", "", "",
     "(its folder common has the headers)"},
    {"MPI", "mpi.h", "mpi", "", "libopenmpi-dev"},
    {"Python's development files", "Python.h|pyconfig.h", "python", "Py_|PyErr_|PyExc_", "python3-dev"},
    {"pybind11", "pybind11/", "", "", "pybind11-dev"},
    {"GLEW", "GL/glew", "GLEW|glew", "glew|__glew", "libglew-dev"},
    {"GLUT", "GL/glut|GL/freeglut", "glut|freeglut", "glut", "freeglut3-dev"},
    {"GLU", "GL/glu.h", "GLU", "gluPerspective|gluLookAt|gluOrtho|gluErrorString", "libglu1-mesa-dev"},
    {"GLFW", "GLFW/", "glfw", "glfw", "libglfw3-dev"},
    {"OpenGL", "GL/", "GL|OpenGL", "glBegin|glBind|glClear|glEnable|glGen|glTex|glViewport|glX", "libgl-dev"},
    {"EGL", "EGL/", "EGL", "eglGet|eglCreate|eglInit", "libegl-dev"},
    {"Vulkan", "vulkan/", "vulkan", "vkCreate|vkGet", "libvulkan-dev"},
    {"GLM", "glm/", "", "", "libglm-dev"},
    {"SDL 2", "SDL2/|SDL.h", "SDL2", "SDL_", "libsdl2-dev"},
    {"X11", "X11/Xlib", "X11", "XOpenDisplay", "libx11-dev"},
    {"the X input library", "X11/extensions/XInput", "Xi", "", "libxi-dev"},
    {"the X utility library", "X11/Xmu", "Xmu", "", "libxmu-dev"},
    {"OpenCL", "CL/", "OpenCL", "clGet|clCreate", "ocl-icd-opencl-dev"},
    {"OpenCV", "opencv2/", "opencv_", "cv::|_ZN2cv", "libopencv-dev"},
    {"Eigen", "Eigen/|eigen3/|unsupported/Eigen", "", "", "libeigen3-dev"},
    {"Boost", "boost/", "boost_|libboost_", "boost::|_ZN5boost", "libboost-all-dev"},
    {"glog", "glog/", "glog", "google::LogMessage|google::InitGoogleLogging", "libgoogle-glog-dev"},
    {"gflags", "gflags/", "gflags", "google::FlagRegisterer|gflags::", "libgflags-dev"},
    {"Protobuf", "google/protobuf/", "protobuf", "google::protobuf::|_ZN6google8protobuf", "libprotobuf-dev"},
    {"GoogleTest", "gtest/", "gtest", "testing::", "libgtest-dev"},
    {"HDF5", "hdf5|H5Cpp", "hdf5", "H5F|H5D|H5open", "libhdf5-dev"},
    {"BLAS", "cblas.h", "blas|cblas|openblas", "cblas_|dgemm_|sgemm_", "libopenblas-dev"},
    {"FFTW", "fftw3", "fftw3", "fftw_|fftwf_", "libfftw3-dev"},
    {"GSL", "gsl/gsl_", "gsl", "gsl_", "libgsl-dev"},
    {"GMP", "gmp.h|gmpxx.h", "gmp", "__gmp", "libgmp-dev"},
    {"TBB", "tbb/", "tbb", "tbb::", "libtbb-dev"},
    {"FreeImage", "FreeImage", "freeimage", "FreeImage_", "libfreeimage-dev"},
    {"libpng", "png.h", "png", "png_create|png_set", "libpng-dev"},
    {"libjpeg", "jpeglib.h", "jpeg", "jpeg_std|jpeg_Create", "libjpeg-dev"},
    {"libtiff", "tiffio.h", "tiff", "TIFF", "libtiff-dev"},
    {"zlib", "zlib.h", "", "gzopen|inflateInit|deflateInit", "zlib1g-dev"},
    {"OpenSSL", "openssl/", "ssl|crypto", "SSL_|EVP_", "libssl-dev"},
    {"curl", "curl/", "curl", "curl_", "libcurl4-openssl-dev"},
    {"libnuma", "numa.h", "numa", "numa_", "libnuma-dev"},
});

const OtherPackage* package_with(std::string_view OtherPackage::* list, std::string_view name) {
    return first_where(other_packages, [&](const OtherPackage& one) { return starts_with_any(name, one.*list); });
}

std::string how_to_install(const Clue& clue, const OtherPackage& package) {
    if (package.debian.empty()) return fmt::format("Install {} {}", package.name, package.elsewhere);
    if (clue.log.build.windows) return fmt::format("Install {}", package.name);
    return fmt::format("Install {} (on Debian or Ubuntu: sudo apt install {})", package.name, package.debian);
}

bool find_package_of_header(Clue& clue) {
    const std::string header = replace_all(clue.diagnostic.name, "\\", "/");
    const OtherPackage* package = package_with(&OtherPackage::headers, header);
    if (package == nullptr) package = package_with(&OtherPackage::headers, text_after(header, "common/"));
    return package != nullptr &&
           clue.tell(fmt::format("{} belongs to {}, not to the toolkit, and the compiler does not find it.", header,
                                 package->name),
                     how_to_install(clue, *package) + ". If it is installed, add its include folder.");
}

bool find_package_of_library(Clue& clue) {
    const std::string_view written = last_element(clue.diagnostic.name);
    const std::string_view name = written.substr(written.starts_with("-l") ? 2 : 0);
    const OtherPackage* package = package_with(&OtherPackage::libraries, name);
    return package != nullptr &&
           clue.tell(fmt::format("{} belongs to {}, not to the toolkit, and the linker does not find it.", written,
                                 package->name),
                     how_to_install(clue, *package) + ". If it is installed, add its library folder to the link, and "
                                                      "check the name of its file: it may have a version in it.");
}

bool find_package_of_symbol(Clue& clue) {
    const OtherPackage* package = package_with(&OtherPackage::symbols, clue.diagnostic.name);
    return package != nullptr &&
           clue.tell(
               fmt::format("{} belongs to {}. Its library is not linked, or is of another version than its headers.",
                           clue.diagnostic.name.substr(0, clue.diagnostic.name.find('(')), package->name),
               fmt::format("Link the libraries of {} after the objects, and take them and the headers from one "
                           "installation.",
                           package->name));
}

} // namespace

Signatures package_signatures() {
    return {
        {"other-package-missing",
         {"=missing_file"},
         "This header belongs to a package other than the toolkit.",
         "Install that package, and add its include folder.",
         "",
         find_package_of_header},
        {"other-package-missing",
         {"=missing_library"},
         "This library belongs to a package other than the toolkit.",
         "Install it with its development files, and add its folder to the link.",
         "",
         find_package_of_library},
        {"other-library-not-linked",
         {"=missing_symbol"},
         "The code calls a package whose library is not linked, or is of another version than its headers.",
         "Link it after the objects.",
         "",
         find_package_of_symbol},
    };
}

} // namespace cudagen::logs
