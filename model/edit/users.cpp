#include "model/edit/users.h"

#include <unordered_set>

namespace cudagen::edit {
namespace {

using Subject = Intent::Subject;

bool is_compiled(const Source& source) {
    return source.compiler == Compiler::nvcc || source.compiler == Compiler::host;
}

bool concerns_host_files(Subject subject) { return subject == Subject::include_folders || subject == Subject::defines; }

/// With a null source, the origins of the target's own settings.
std::vector<Origin> origins_of(Subject subject, const User& user, const Source* source) {
    std::vector<Origin> origins;
    if (const List* list = list_of(subject, *user.target, source)) {
        origins.push_back(list->origin);
        for (const Entry& entry : list->entries)
            origins.push_back(entry.origin);
        return origins;
    }
    if (source == nullptr) {
        if (subject == Subject::linker_bits) return {user.target->linker_bits.origin};
        if (subject == Subject::device_link) return {user.target->device_link.origin};
        if (subject == Subject::position_independent) return {user.target->position_independent.origin};
        if (subject == Subject::toolset) return {user.configuration->toolset.origin};
        return {};
    }
    const CompileOptions& options = *source->options;
    if (subject == Subject::cuda_c_runtime) return {options.c_runtime.origin, options.overridden_c_runtime.origin};
    if (subject == Subject::cuda_standard) return {options.standard.origin};
    if (user.host_file) return {};
    if (subject == Subject::cuda_bits) return {options.bits.origin};
    if (subject == Subject::relocatable) return {options.relocatable.origin};
    if (subject == Subject::device_debug) return {options.device_debug.origin};
    if (subject == Subject::architectures)
        for (const ArchitectureEntry& entry : options.architectures.entries)
            origins.push_back(entry.origin);
    return origins;
}

std::vector<const Source*> distinct_sources(const Target& target, bool with_host_files) {
    std::vector<const Source*> sources;
    std::unordered_set<const CompileOptions*> seen;
    for (const Source& source : target.sources)
        if ((with_host_files ? is_compiled(source) : source.compiler == Compiler::nvcc) &&
            seen.insert(source.options.get()).second)
            sources.push_back(&source);
    return sources;
}

} // namespace

const List* list_of(Subject subject, const Target& target, const Source* source) {
    if (subject == Subject::libraries) return source == nullptr ? &target.libraries : nullptr;
    if (subject == Subject::library_folders) return source == nullptr ? &target.library_folders : nullptr;
    if (source == nullptr) return nullptr;
    if (subject == Subject::include_folders) return &source->options->include_folders;
    if (subject == Subject::defines) return &source->options->defines;
    if (subject == Subject::nvcc_arguments || subject == Subject::host_arguments) return &source->options->arguments;
    return nullptr;
}

std::vector<const Source*> sources_in_scope(const Intent& intent) {
    if (intent.source != nullptr) return {intent.source};
    return distinct_sources(*intent.target, concerns_host_files(intent.subject));
}

Users::UsesByStatement Users::index(Subject subject) const {
    UsesByStatement uses;
    const auto add = [&](User user, const Source* source) {
        user.host_file = source != nullptr && source->compiler == Compiler::host;
        for (const Origin& origin : origins_of(subject, user, source))
            if (origin.is_written())
                uses[{origin.statement.file, origin.statement.begin}].push_back({origin.span, user});
    };
    for (const auto& [project, configuration, target] : all_targets(workspace_)) {
        add({&project, &configuration, &target}, nullptr);
        for (const Source* source : distinct_sources(target, true))
            add({&project, &configuration, &target}, source);
    }
    return uses;
}

std::vector<User> Users::of(Subject subject, const Origin& at) {
    if (!uses_.contains(subject)) uses_[subject] = index(subject);
    std::vector<User> users;
    for (const Use& use : uses_[subject][{at.statement.file, at.statement.begin}])
        if (at.span.contains(use.span) || use.span.contains(at.span)) users.push_back(use.user);
    return users;
}

bool Users::all_ask(const Intents& intents, const Origin& at) {
    const Subject subject = intents.front()->subject;
    std::unordered_set<const Target*> asking;
    bool host_files_ask = false;
    for (const Intent* intent : intents) {
        asking.insert(intent->target);
        host_files_ask = host_files_ask || (intent->source != nullptr ? intent->source->compiler == Compiler::host
                                                                      : concerns_host_files(subject));
    }
    for (const User& user : of(subject, at))
        if (!asking.contains(user.target) || (user.host_file && !host_files_ask)) return false;
    return true;
}

} // namespace cudagen::edit
