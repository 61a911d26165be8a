#pragma once

#include "source/outline/body.h"
#include "support/text/span.h"

namespace cudagen::source {

enum class Space : std::uint8_t { host, device, host_device, kernel };

/// The functions of C++ libraries that some rule knows, though their headers are never read.
enum class LibraryCall : std::uint8_t {
    none,
    /// `std::min` and others that are `constexpr`, and declared for the host alone.
    standard_constexpr,
    /// It launches kernels, and then throws the runtime's last error.
    thrust_algorithm,
    /// It launches kernels, and then returns the runtime's last error.
    cub_algorithm,
};

/// A call or a launch.
struct Call {
    const Word* name = nullptr;
    /// The offsets of the name in the file.
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// Indices into Body::tokens: the name, the parenthesis of the arguments, and a launch's `<<<` or else 0.
    std::uint32_t at = 0;
    std::uint32_t arguments = 0;
    std::uint32_t launch = 0;
    LibraryCall library = LibraryCall::none;
    /// After `.` or `->`.
    bool of_member = false;
    /// False if it is a statement of its own.
    bool result_used = true;
    bool certain = true;

    [[nodiscard]] bool is_launch() const { return launch != 0; }
    [[nodiscard]] bool is(std::string_view wanted) const { return !of_member && name->text == wanted; }
};

/// Which of y and z a function reads from an index variable.
struct AxesRead {
    bool y = false;
    bool z = false;
};

/// A definition or a declaration.
struct Function {
    /// The bits of `references`.
    static constexpr std::size_t parameters_told_apart = 32;

    const Word* name = nullptr;
    /// Of the name.
    Span where;
    /// The offset after the body.
    std::uint32_t end = 0;
    Space space = Space::host;
    bool defined = false;
    bool certain = true;
    /// Also for a member of a class template.
    bool is_template = false;
    /// In a class, or with a qualified name.
    bool is_member = false;
    /// Inline, static or a template: it is compiled only if it is used, and other files cannot link to it.
    bool is_local = false;
    /// Its head has a word in capitals that may be a macro out of view, and change all of the above.
    bool has_unknown_specifier = false;
    /// It holds assembly or an `#include`.
    bool opaque = false;
    bool uses_removed_name = false;
    /// A bit for each parameter that is a reference to something that is not const.
    std::uint32_t references = 0;
    AxesRead thread_axes;
    AxesRead block_axes;
    /// The first certain use of `threadIdx` or its kin.
    Span index_variable;
    /// The first certain `__device__` on a lambda.
    Span device_lambda;
    /// In the order of their names.
    std::vector<Call> calls;
    /// For a kernel, and for a function that launches one, calls the runtime or uses what a rule looks for.
    std::unique_ptr<const Body> body;

    [[nodiscard]] bool runs_on_device() const { return space != Space::host; }
    [[nodiscard]] bool takes_reference(std::size_t parameter) const {
        return parameter >= parameters_told_apart || ((references >> parameter) & 1U) != 0;
    }
    [[nodiscard]] bool has_call(std::string_view callee) const {
        return std::ranges::any_of(calls, [&](const Call& call) { return call.is(callee); });
    }
    [[nodiscard]] Span span_of(const Call& call) const { return {where.file, call.begin, call.end}; }

    /// The first that is certainly compiled; null if there is none.
    [[nodiscard]] const Call* first_launch() const;

    /// Fills in what the body tells. `definition` runs from the parameters to the closing brace.
    void read_definition(Tokens definition);
};

using FunctionTest = bool (*)(const Function&);

bool launches(const Function& function);
bool calls_runtime(const Function& function);

} // namespace cudagen::source
