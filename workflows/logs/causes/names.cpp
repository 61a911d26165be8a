#include "toolkit/api.h"
#include "toolkit/api_index.h"
#include "toolkit/removed_api.h"
#include "workflows/logs/causes/families.h"

#include <algorithm>

namespace cudagen::logs {
namespace {

/// Where the log does not name the toolkit, the error itself shows that it is a late one.
bool has_reached(const Clue& clue, Version release) { return clue.log.build.toolkit.value_or(release) >= release; }

bool tell_removed(Clue& clue, std::string_view name, Version release) {
    return has_reached(clue, release) &&
           clue.tell(fmt::format("{} was removed {}.", name, in_release(release)),
                     fmt::format("To do without it, {}. Or use an older toolkit.", advice_for(name)));
}

/// As the index has it: with its namespace, and for a header with forward slashes.
std::string indexed_name(const Clue& clue) {
    const std::string& name = clue.diagnostic.name;
    if (clue.diagnostic.topic != Diagnostic::Topic::unknown_member) return replace_all(name, "\\", "/");
    if (clue.matches("'thrust'|'thrust::thrust_|'thrust::_v_")) return "thrust::" + name;
    return clue.matches("'cub'|'cub::cub_") ? "cub::" + name : "";
}

/// Without any runtime, the functions that every release has would be missing too.
bool find_older_runtime(Clue& clue) {
    Version needed;
    for (const Diagnostic& each : clue.log.diagnostics) {
        if (each.topic != Diagnostic::Topic::missing_symbol) continue;
        if (each.name.starts_with("__cuda")) return false;
        const ApiFacts* facts = find_api(each.name);
        if (facts == nullptr || facts->library != "cudart") continue;
        if (!facts->differs_between_toolkits()) return false;
        needed = std::max(needed, facts->since);
    }
    const ApiFacts* facts = find_api(clue.diagnostic.name);
    return facts != nullptr && facts->library == "cudart" && needed != Version{} && !clue.log.build.toolkit &&
           clue.tell(fmt::format("The link lacks only newer functions of the CUDA runtime, such as {}. So it probably "
                                 "gets the runtime of an older toolkit.",
                                 clue.diagnostic.name),
                     fmt::format("Link the runtime of CUDA {} or later, from the toolkit that compiled the code; "
                                 "'cudagen doctor' lists the toolkits here.",
                                 needed.str()));
}

bool find_removed_name(Clue& clue) {
    const std::string name = indexed_name(clue);
    if (const ApiFacts* facts = find_api(name); facts != nullptr && facts->is_gone_from(newest_toolkit().version))
        return tell_removed(clue, name, facts->removed_in);
    const RemovedApi* removed = find_removed_api(clue.diagnostic.name);
    if (removed == nullptr) return false;
    // The user's own code may have a clockRate or a texture too.
    const bool is_the_toolkits = clue.diagnostic.topic == Diagnostic::Topic::unknown_member
                                     ? clue.matches("cudadeviceprop|cudapointerattributes")
                                     : clue.matches("template|name a type");
    return is_the_toolkits && tell_removed(clue, removed->name, removed->removed_in);
}

bool find_newer_name(Clue& clue) {
    const std::string name = indexed_name(clue);
    const ApiFacts* facts = find_api(name);
    if (facts == nullptr || facts->since == Version{}) return false;
    const std::string use_newer = fmt::format("Use CUDA {} or later.", facts->since.str());
    if (!clue.log.build.toolkit)
        return clue.diagnostic.topic != Diagnostic::Topic::missing_symbol &&
               clue.tell(fmt::format("{} was added {}, and the log does not show which toolkit is used.", name,
                                     in_release(facts->since)),
                         use_newer +
                             " If 'nvcc --version' says that you do, an #include or an include folder is missing.");
    return facts->is_too_new_for(*clue.log.build.toolkit) &&
           clue.tell(fmt::format("{} was added {}, and the build uses {}.", name, in_release(facts->since),
                                 clue.toolkit_name()),
                     use_newer);
}

/// The compilers name the function in the message or show it in the quoted source line.
bool find_changed_parameters(Clue& clue) {
    const std::string text = clue.diagnostic.message + ' ' + clue.diagnostic.details;
    for (const std::string_view word : split_words(text, " \t\n(),;=*&'\"‘’")) {
        const std::string_view name = word.substr(0, word.find("_v"));
        const ApiFacts* facts = find_api(name);
        if (facts == nullptr || !facts->parameters) continue;
        const std::string when = in_release(facts->parameters->release);
        if (!has_reached(clue, facts->parameters->release))
            return clue.tell(fmt::format("This call of {} does not fit {}. Its parameters changed {}.", name,
                                         clue.toolkit_name(), when),
                             "If the code was written for the new ones, use a newer toolkit.");
        return clue.tell(fmt::format("The parameters of {} changed {}.", name, when),
                         fmt::format("In each call of {}, {}. Or use an older toolkit.", name, advice_for(name)));
    }
    return false;
}

/// Toolkits have long built for 5.2 or later by default, so anything older has to show in the log.
bool may_build_below(const Clue& clue, int architecture) {
    if (architecture > 52) return true;
    // Warnings name the header sm_20_intrinsics.h.
    return architecture >= 30 && (clue.matches("~compute_1.|compute_10,|compute_13|compute_20|sm_13|sm_21") ||
                                  clue.matches("~sm_20 & !~sm_20_"));
}

bool find_feature(Clue& clue) {
    const DeviceFeature* feature = find_device_feature(clue.diagnostic.name);
    if (feature == nullptr || !clue.matches("identifier") || !may_build_below(clue, feature->architecture))
        return false;
    clue.tell(fmt::format("{} needs sm_{} or later, and the build includes an older architecture.",
                          clue.diagnostic.name, feature->architecture));
    return clue.advise(&Remedies::architectures,
                       std::to_string(clue.toolkit() != nullptr
                                          ? std::max(feature->architecture, clue.toolkit()->default_architecture.number)
                                          : feature->architecture));
}

} // namespace

Signatures name_signatures() {
    return {
        {"feature-needs-arch",
         {"=unknown_name"},
         "The code uses a feature that the lowest architecture in the build lacks.",
         "Raise the lowest architecture, or guard the code with __CUDA_ARCH__.",
         "feature-needs-arch",
         find_feature},
        {"runtime-version-mismatch",
         {"=missing_symbol & @cuda"},
         "The runtime that is linked is older than the toolkit that compiled the code.",
         "Link the runtime of that toolkit.",
         "mixed-toolkits missing-cudart",
         find_older_runtime},
        {"removed-api",
         {"=unknown_name|unknown_member|missing_file|missing_symbol"},
         "The code uses something that this toolkit has removed.",
         "Use its successor, or an older toolkit.",
         "removed-api",
         find_removed_name},
        {"api-too-new",
         {"=unknown_name|unknown_member|missing_file|missing_symbol"},
         "The code uses something that this toolkit does not have yet.",
         "Use a newer toolkit.",
         "api-too-new",
         find_newer_name},
        {"removed-api",
         {"too few arguments|too many arguments|no suitable constructor|is incompatible with parameter|cannot "
          "convert|could not convert|no instance of overloaded|no matching function|c2660|c2664"},
         "The code calls a function whose parameters this toolkit has changed.",
         "Adapt the call, or use an older toolkit.",
         "removed-api",
         find_changed_parameters},
        {"removed-api",
         {"without '.sync' is not supported", "=unknown_name & @__shfl & !@_sync"},
         "The code uses __shfl, __any, __all or __ballot, which do not exist from sm_70 on.",
         "Add _sync to the name, and pass the mask of the threads that take part, as in __any_sync(0xffffffff, x).",
         "removed-api"},
        {"removed-api",
         {"no instance of overloaded function 'tex1d|no instance of overloaded function 'tex2d|no instance of "
          "overloaded function 'tex3d & +error-type|error type"},
         "The code uses a texture reference, which CUDA 12.0 removed.",
         "Use a texture object, made by cudaCreateTextureObject, or a toolkit before 12.0.",
         "removed-api"},
    };
}

} // namespace cudagen::logs
