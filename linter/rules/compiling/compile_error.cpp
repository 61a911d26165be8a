#include "linter/rule.h"

namespace cudagen::rules::compile_error {

// The compiler is the check: workflows/compile reports under this rule.
extern constinit const Rule rule{
    .name = "compile-error",
    .code = "CG620",
    .severity = Severity::error,
    .fix = FixSafety::safe,
    .on_by_default = false,
    .summary = "The installed compiler refuses a source",
    .explanation = R"(
`lint --compile` switches this rule on. It gives each source to the installed nvcc or C++ compiler, with the options
that the build would use, and reports their errors with the cause and the remedy where those are known. It also reports
a toolkit, an nvcc or a `-ccbin` compiler that the project insists on and this machine lacks.

An error that another rule has found is reported under that rule. A file that fails for want of a generated header,
another package or an option that is not passed on is listed as not checked. It is a warning where the project is for
another system or toolkit than the one that compiled it.

There is a fix where the cause is a missing `#include` or option of nvcc, or too old a standard. It is kept only if the
compiler then no longer reports the error.
)",
    .bad = R"cu(
args: --compile
--- kernel.cu
float twice(float x) { return 2 * x; }
__global__ void scale(float* x) { *x = twice(*x); }
)cu",
    .good = R"cu(
args: --compile
--- kernel.cu
__device__ float twice(float x) { return 2 * x; }
__global__ void scale(float* x) { *x = twice(*x); }
)cu",
};

} // namespace cudagen::rules::compile_error
