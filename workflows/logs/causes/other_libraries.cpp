#include "workflows/logs/causes/families.h"

namespace cudagen::logs {

Signatures other_library_signatures() {
    return {
        {"library-too-old",
         {"__cudacc_ver__ is no longer supported|glm requires cuda 7.0", "=missing_file & @math_functions.hpp",
          "pybind11/ & cast.h & expected template-name"},
         "The library that this error is in, such as Eigen, Boost, GLM or pybind11, is older than the toolkit.",
         "Update that library, or the package that brings it."},
        {"cudnn-version",
         {"=unknown_name & @cudnn_convolution_|cudnngetconvolution|cudnnsetrnndescriptor|cudnnrnn|cudnngetrnn",
          "too few arguments|too many arguments & 'cudnn| cudnn"},
         "The code was written for another major version of cuDNN. cuDNN 8 removed the cudnnGetConvolution...Algorithm "
         "functions, and cuDNN 9 the old RNN functions.",
         "Update the project, install the cuDNN that it names, or build it without cuDNN."},
        {"cudnn-version",
         {"=unknown_name & @cudnn & !@check|call", "loaded runtime cudnn library|cudnn version incompatibility|cudnn "
                                                   "version mismatch|sublibrary_version_mismatch"},
         "This is not the version of cuDNN that the code was written or built for.",
         "Install the version that the project names, and take any other out of the include and library paths."},
        {"tensorrt-version",
         {"nvinfer1|nvonnxparser & =unknown_member|unknown_name",
          "nvinfer1 & looser|abstract|marked 'override'|exception specification",
          "does not override|not a class or struct name|abstract class|looser & ~nvinfer|tensorrt|ipluginv2",
          "=unknown_name & @ipluginv2|plugintensordesc|ipluginfactory|dimschw|dimsnchw",
          "=missing_file & @nvcaffeparser|nvuffparser|nvutils.h"},
         "The code was written for another major version of TensorRT.",
         "Install the TensorRT that the project names, or use a branch of the project for yours."},
        {"opencv-version",
         {"=unknown_name & "
          "@cv_load_image|cv_bgr2|cv_rgb2|cv_rgba2|cv_gray2|cv_cap_|cv_window_|cv_inter_|cv_aa|cv_filled|iplimage",
          "=missing_file & @opencv/|opencv2/gpu/|opencv2/contrib/|opencv2/nonfree/"},
         "The code was written for an older OpenCV, whose C names and headers OpenCV 4 no longer has.",
         "Write today's names, such as cv::IMREAD_COLOR and cv::COLOR_BGR2GRAY, or install OpenCV 3."},
        {"opencv-without-cuda",
         {"=missing_file & @opencv2/cuda",
          "the library is compiled without cuda support|the library is compiled without gpu support"},
         "This OpenCV was built without its CUDA modules, as the packages of distributions and pip are.",
         "Build OpenCV with opencv_contrib and -DWITH_CUDA=ON."},
        {"other-package-missing",
         {"was not found in the pkg-config search path"},
         "pkg-config does not know a package that the build asks for.",
         "Install it with its development files, or set PKG_CONFIG_PATH. OpenCV 4's name there is opencv4.",
         "",
         [](Clue& clue) { return clue.matches("~error"); }},
    };
}

} // namespace cudagen::logs
