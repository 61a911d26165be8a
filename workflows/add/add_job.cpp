#include "workflows/add/add_job.h"

#include "formats/registry.h"
#include "generator/choose_architectures.h"
#include "generator/choose_settings.h"
#include "generator/embedded_files.h"
#include "generator/names.h"
#include "generator/templates/renderer.h"
#include "model/source_kind.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/libraries.h"
#include "workflows/add/add_scope.h"
#include "workflows/add/project_draft.h"
#include "workflows/new/new_project.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace cudagen {
namespace {

/// A path counts from the working folder, unless that would put a new file outside the project.
std::string locate_kernel(const std::string& written, const AddJob& job, const Target& target,
                          const ProjectDraft& draft) {
    if (!is_cuda_source(written)) throw Error(written + ": add takes .cu files");
    const std::string from_here = paths::resolve(job.working_folder, written);
    if (const auto existing = draft.find(from_here)) return *existing;
    const bool is_meant_from_here =
        paths::is_inside(from_here, paths::parent(draft.project().path)) || written.starts_with("..");
    const std::string path = is_meant_from_here ? from_here : paths::resolve(target.folder, written);
    return draft.find(path).value_or(path);
}

std::string free_header_path(const std::string& kernel, const ProjectDraft& draft) {
    const std::string base = paths::resolve(paths::parent(kernel), paths::stem(kernel));
    for (const std::string_view ending : {".h", "_gpu.h"})
        if (std::string path = base + std::string(ending); !draft.find(path)) return path;
    throw Error(fmt::format("{0}.h and {0}_gpu.h both exist; give the new kernel another name", base));
}

/// Returns the header's path.
std::string create_starter(const std::string& kernel, ProjectDraft& draft, generator::Explanation& explanation) {
    if (!generator::is_portable_relative_path(paths::filename(kernel)))
        throw Error(fmt::format("'{}' is not a file name that works on every system", paths::filename(kernel)));
    std::string header = free_header_path(kernel, draft);
    const std::string identifier = generator::identifier_for(paths::stem(kernel));
    const generator::TemplateValues values{
        .texts = {{"identifier", identifier}, {"header", std::string(paths::filename(header))}}};
    draft.create(kernel, generator::render(embedded_file("templates/extras/starter.cu"), values, kernel));
    draft.create(header, generator::render(embedded_file("templates/extras/starter.h"), values, header));
    explanation.notes.push_back(fmt::format("To run the kernel, include {} in any C or C++ file and call {}_scale().",
                                            paths::filename(header), identifier));
    return header;
}

/// The absolute paths of the files that the target has to list: each .cu, and the header of each new one.
/// Creates in the draft a starter kernel for each that does not exist, and notes how to call it.
std::vector<std::string> prepare_kernel_files(const AddJob& job, const Target& target, ProjectDraft& draft,
                                              generator::Explanation& explanation) {
    std::vector<std::string> wanted = job.files;
    if (wanted.empty() && !target.compiles_cuda()) {
        // The project may list .cu files already, and only lack the means to build them.
        for (const Source& source : target.sources)
            if (is_cuda_source(source.path) && source.exists == true && !source.excluded) wanted.push_back(source.path);
        if (wanted.empty()) wanted.push_back(paths::resolve(target.folder, "kernel.cu"));
    }
    std::vector<std::string> files;
    for (const std::string& written : wanted) {
        const std::string kernel = locate_kernel(written, job, target, draft);
        if (const std::string hazard = generator::path_hazard(paths::relative(kernel, target.folder)); !hazard.empty())
            throw Error(fmt::format("{} could not be built: {}", written, hazard));
        add_unique(files, kernel);
        if (!draft.find(kernel)) add_unique(files, create_starter(kernel, draft, explanation));
    }
    return files;
}

std::string project_to_extend(const std::string& input, const FileSystem& files) {
    if (files.kind(input) == FileKind::missing) throw Error(input + ": no such file or folder");
    const bool is_folder = files.kind(input) == FileKind::folder;
    std::vector<std::string> kinds;
    // By role, since a Makefile beside a CMakeLists.txt is not the project.
    std::map<FileRole, std::vector<std::string>> found;
    for (const BuildSystem* system : build_systems()) {
        const std::string_view kind = system->editor != nullptr ? system->editor->extends : "";
        if (kind.empty()) continue;
        kinds.emplace_back(kind);
        const auto is_of_kind = [&](std::string_view name) {
            return iequals(kind.starts_with('.') ? paths::extension(name) : name, kind);
        };
        if (!is_folder && is_of_kind(paths::filename(input))) return input;
        for (const FolderEntry& entry : is_folder ? files.list(input) : std::vector<FolderEntry>())
            if (entry.kind == FileKind::file && is_of_kind(entry.name))
                found[system->role_of(entry.name)].push_back(entry.name);
    }
    if (!is_folder)
        throw Error(fmt::format("{}: add takes a {}; for a solution, see cudagen new --solution", input,
                                join(kinds, " or a ")));
    if (found.empty()) throw Error(fmt::format("{} holds no {}", input, join(kinds, " and no ")));
    const std::vector<std::string>& names = found.begin()->second;
    if (names.size() > 1) throw Error(fmt::format("{} holds {}; name the one to change", input, join_in_words(names)));
    return paths::resolve(input, names.front());
}

/// Asks only for what the target lacks, one step at a time, so that a second run changes nothing.
class CudaAdder {
    using Action = Intent::Action;
    using Subject = Intent::Subject;

public:
    CudaAdder(const AddJob& job, const Host& host, AddPlan& plan)
        : job_(job), explanation_(plan.explanation), draft_(plan.project, host.files()),
          target_name_(choose_target(draft_.project(), job.target).name),
          surroundings_(survey_surroundings(host, job.request)),
          toolkit_(choose_toolkit_for(draft_.project(), job.request, surroundings_.toolkits, explanation_)),
          configurations_(configurations_for_cuda(draft_.project(), toolkit_, job.request, explanation_)) {}

    std::vector<FileChange> run() {
        const bool had_cuda =
            std::ranges::any_of(scopes(), [](const Intent& scope) { return scope.target->compiles_cuda(); });
        const std::vector<std::string> libraries = generator::choose_libraries(job_.request.libraries, toolkit_);
        add_sources(prepare_kernel_files(job_, choose_target(draft_.project(), target_name_), draft_, explanation_));
        if (!had_cuda || !job_.request.gpus.empty()) add_architectures();
        add_libraries(libraries);
        if (!had_cuda && !draft_.editor().completes_cuda_setup) match_host_settings();
        return draft_.changes();
    }

private:
    /// An intent with nothing but its scope, for each configuration that gets CUDA.
    [[nodiscard]] std::vector<Intent> scopes() const {
        std::vector<Intent> found;
        for (const Configuration& configuration : draft_.project().configurations)
            for (const Target& target : configuration.targets)
                if ((target.name == target_name_ || has_one_target(draft_.project())) &&
                    has_item(configurations_, configuration.name))
                    found.push_back({.target = &target, .project = &draft_.project(), .configuration = &configuration});
        return found;
    }

    void ask(Intent scope, Action action, Subject subject, std::string value, const Origin& at) {
        scope.action = action;
        scope.subject = subject;
        scope.value = std::move(value);
        scope.at = at;
        pending_.push_back(std::move(scope));
    }

    void apply_pending() { draft_.apply(std::exchange(pending_, {})); }

    static const Source* first_cuda_source(const Target& target) {
        return first_with(target.sources, Compiler::nvcc, &Source::compiler);
    }

    void add_sources(const std::vector<std::string>& files) {
        for (const Intent& scope : scopes())
            if (const Source* source = first_cuda_source(*scope.target); source == nullptr || !source->certain)
                ask(scope, Action::set, Subject::cuda_support, toolkit_.str(), scope.target->origin);
        apply_pending();
        for (const Intent& scope : scopes()) {
            for (const std::string& file : files) {
                const Source* listed = first_with(scope.target->sources, file, &Source::path);
                const bool is_there = listed != nullptr &&
                                      (listed->compiler == Compiler::nvcc || listed->excluded || !is_cuda_source(file));
                if (!is_there) ask(scope, Action::append, Subject::sources, file, scope.target->origin);
            }
        }
        apply_pending();
    }

    void add_architectures() {
        const auto wanted =
            generator::choose_architectures(job_.request.gpus, toolkit_, {}, surroundings_.gpus, explanation_);
        for (const Intent& scope : scopes()) {
            const Source* source = first_cuda_source(*scope.target);
            if (source == nullptr) continue;
            const Architectures& present = source->options->architectures;
            if (job_.request.gpus.empty() && !present.origin.is_default()) continue;
            for (const generator::BuiltArchitecture& built : wanted) {
                const GpuCode code{built.ptx_only, built.architecture};
                if (present.origin.is_default() || !has_item(present.entries, code, &ArchitectureEntry::code))
                    ask(scope, Action::append, Subject::architectures,
                        built.ptx_only ? code.str() : built.architecture.str(), present.origin);
            }
        }
        apply_pending();
    }

    void add_libraries(const std::vector<std::string>& libraries) {
        const std::string runtime = find_cuda_library("cudart_static")->is_in(toolkit_) ? "cudart_static" : "cudart";
        for (const Intent& scope : scopes()) {
            const Target& target = *scope.target;
            if (!draft_.editor().passes_libraries_on && !target.is_linked()) {
                std::vector<std::string> needed = libraries;
                needed.insert(needed.begin(), runtime);
                add_unique(explanation_.notes, fmt::format("The programs that use this static library have to link {}. "
                                                           "`cudagen lint --fix` on the solution adds what they lack.",
                                                           join_in_words(needed)));
                continue;
            }
            std::vector<std::string> linked;
            for (const Entry& input : target.libraries.entries)
                if (!input.origin.is_default()) linked.push_back(to_lower(library_name(input.text)));
            std::vector<std::string> wanted = libraries;
            if (!draft_.editor().completes_cuda_setup && std::ranges::none_of(linked, is_cuda_runtime))
                wanted.insert(wanted.begin(), runtime);
            for (const std::string& library : wanted)
                if (!has_item(linked, library))
                    ask(scope, Action::append, Subject::libraries, library, target.libraries.origin);
        }
        apply_pending();
    }

    /// Old toolkits take neither the C runtime nor the bitness from the project.
    void match_host_settings() {
        for (const Intent& scope : scopes()) {
            const Source* source = first_cuda_source(*scope.target);
            const CRuntime host = scope.target->c_runtime.value.value_or(CRuntime::none);
            if (source == nullptr) continue;
            const Setting<int>& bits = source->options->bits;
            if (toolkit_ <= Version{4, 0} && !bits.is(scope.configuration->bits))
                ask(scope, Action::set, Subject::cuda_bits, std::to_string(scope.configuration->bits), bits.origin);
            if (host != CRuntime::none && !source->options->c_runtime.is(host))
                ask(scope, Action::set, Subject::cuda_c_runtime, std::string(name_of(host)),
                    source->options->c_runtime.origin);
        }
        apply_pending();
    }

    const AddJob& job_;
    generator::Explanation& explanation_;
    ProjectDraft draft_;
    std::string target_name_;
    generator::Surroundings surroundings_;
    Version toolkit_;
    std::vector<std::string> configurations_;
    std::vector<Intent> pending_;
};

} // namespace

AddPlan plan_add(const AddJob& job, const Host& host) {
    AddPlan plan{.project = project_to_extend(job.project, host.files())};
    plan.changes = CudaAdder(job, host, plan).run();
    return plan;
}

std::string add_summary(const AddPlan& plan, const std::string& working_folder) {
    const std::string project = printable(paths::relative(plan.project, working_folder));
    if (plan.changes.empty()) return project + " has all of that already; nothing was changed.\n";
    std::string text = fmt::format("Added CUDA to {}.\n\n", project);
    for (const FileChange& change : plan.changes)
        text += fmt::format("  {:<14} {}\n", change.before ? "Changed" : "Created",
                            printable(paths::relative(change.path, working_folder)));
    return text + explanation_text(plan.explanation);
}

} // namespace cudagen
