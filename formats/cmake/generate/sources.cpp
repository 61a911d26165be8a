#include "formats/cmake/generate/generate.h"

#include "support/collections.h"
#include "support/files/paths.h"

namespace cudagen::cmake {
namespace {

/// In `${ROOT}/a.cu`, the start of the text is where ROOT was set, which says little about the file.
Origin place_of_name(const Text& path) {
    const Origin whole = path.origin();
    const Origin last = path.origin_at(path.size());
    return last.is_written() && last.statement != whole.statement &&
                   paths::filename(path.str()) == paths::filename(text_of(last.span))
               ? last
               : whole;
}

std::string_view language_by_extension(std::string_view path) {
    const std::string_view extension = paths::extension(path);
    if (extension == ".cu") return "CUDA";
    if (extension == ".c") return "C";
    return is_one_of(extension, {".cpp", ".cc", ".cxx", ".c++", ".C", ".CPP", ".cppm", ".ixx"}) ? "CXX" : "";
}

class SourceCollector {
public:
    SourceCollector(Interpreter& interpreter, Compilation& compilation, const DeclaredTarget& target, Target& model)
        : interpreter_(interpreter), build_(interpreter.build), compilation_(compilation),
          directory_(*target.directory), model_(model) {}

    CompiledTarget run(const std::vector<Item>& entries) {
        // FindCUDA lists each .cu beside its object, and only the object stands for a compilation.
        for (const Item& entry : entries)
            if (const WrappedSource* wrapped = value_at(build_.wrapped_sources, entry.text.str()))
                add_wrapped(*wrapped, entry);
        for (const Item& entry : entries) {
            const std::string& name = entry.text.str();
            if (name.starts_with(target_objects)) add_objects(entry);
            else if (!entry.text.known()) open(entry.doubt);
            else if (!build_.wrapped_sources.contains(name)) add_file(entry);
        }
        return std::move(result_);
    }

private:
    void open(const std::string& cause) {
        if (model_.sources_open_because.empty()) model_.sources_open_because = cause;
    }

    void add_objects(const Item& entry) {
        const std::string name =
            entry.text.str().substr(target_objects.size(), entry.text.size() - target_objects.size() - 1);
        const auto libraries = build_.targets_named(name);
        if (libraries.empty()) open("the target " + readable(name));
        for (const DeclaredTarget* library : libraries)
            result_.object_libraries.push_back({entry, library});
    }

    /// Null for a file that is listed already.
    Source* add(const Text& written, bool certain) {
        interpreter_.budget.spend(10);
        Source source{.path = absolute_path(directory_.source, written).str(),
                      .origin = place_of_name(written),
                      .certain = certain};
        if (!source.origin.span) source.origin = model_.origin;
        const std::string built = paths::resolve(directory_.binary, written.str());
        const auto is_made = [&](const std::string& path) {
            return build_.custom_outputs.contains(path) || build_.written_files.find(path) != nullptr;
        };
        if (const auto found = interpreter_.files.locate(source.path)) {
            source.path = *found;
            source.exists = true;
        } else if (is_made(built)) {
            source.path = built;
        } else if (const std::string submodule = interpreter_.files.absent_submodule(source.path); !submodule.empty()) {
            add_unique(interpreter_.absent_submodules, submodule);
        } else if (interpreter_.files.exists(source.path) == Truth::no ||
                   (interpreter_.files.is_visible(source.path) && interpreter_.missing_files.empty())) {
            const bool may_be_made = is_made(source.path) ||
                                     !directory_.source_property(source.path, "GENERATED").empty() ||
                                     !interpreter_.variables.exposure().empty();
            if (!may_be_made) source.exists = false;
        }
        const auto [known, is_new] = places_.try_emplace(source.path, model_.sources.size());
        if (is_new) return &model_.sources.emplace_back(std::move(source));
        model_.sources[known->second].certain |= certain && model_.sources[known->second].compiler != Compiler::none;
        return nullptr;
    }

    void add_wrapped(const WrappedSource& wrapped, const Item& entry) {
        if (Source* source = add(wrapped.path, entry.certain() && wrapped.path.known())) {
            source->compiler = Compiler::nvcc;
            source->options = compilation_.options(wrapped);
        }
    }

    void add_file(const Item& entry) {
        const std::string path = paths::resolve(directory_.source, entry.text.str());
        const Item chosen = item_of(directory_.source_property(path, "LANGUAGE"));
        const std::string_view language =
            chosen.text.empty() || !chosen.text.known() ? language_by_extension(path) : chosen.text.str();
        // What objects from elsewhere define and need cannot be seen.
        if (is_one_of(paths::extension(path), {".o", ".obj"}))
            open("the object file " + std::string(paths::filename(path)));
        if (!is_one_of(language, {"C", "CXX", "CUDA"})) return;
        const Truth header_only = is_on(directory_.source_property(path, "HEADER_FILE_ONLY").str());
        Source* source = add(entry.text, entry.certain() && chosen.certain() && header_only != Truth::unknown);
        if (source == nullptr) return;
        source->excluded = header_only == Truth::yes;
        if (!source->excluded) source->compiler = language == "CUDA" ? cuda_compiler(*source) : Compiler::host;
        static const auto no_options = std::make_shared<const CompileOptions>();
        const bool is_compiled = source->compiler == Compiler::host || source->compiler == Compiler::nvcc;
        source->options = is_compiled ? compilation_.options(language, path) : no_options;
    }

    Compiler cuda_compiler(Source& source) {
        const Truth enabled = directory_.has_cuda_language();
        if (enabled == Truth::no && build_.custom_inputs.contains(source.path)) return Compiler::custom;
        // Clang takes other flags than nvcc, and nothing here knows them.
        if (enabled != Truth::no &&
            contains(paths::filename(directory_.variables.text("CMAKE_CUDA_COMPILER").str()), "clang"))
            return Compiler::custom;
        const bool may_be_enabled = directory_.properties.find(hidden::exposed) != nullptr;
        if (enabled == Truth::unknown || (enabled == Truth::no && may_be_enabled)) source.certain = false;
        if (enabled == Truth::no && !may_be_enabled) return Compiler::none;
        result_.uses_cuda_language = either(result_.uses_cuda_language, source.certain ? Truth::yes : Truth::unknown);
        return Compiler::nvcc;
    }

    Interpreter& interpreter_;
    const Build& build_;
    Compilation& compilation_;
    const Directory& directory_;
    Target& model_;
    CompiledTarget result_{&model_};
    NameMap<std::size_t> places_;
};

} // namespace

CompiledTarget add_sources(Interpreter& interpreter, LinkGraph& graph, Compilation& compilation,
                           const DeclaredTarget& target, Target& model) {
    model.sources_open_because = exposure_in(target.properties);
    return SourceCollector(interpreter, compilation, target, model)
        .run(graph.requirements({interpreter, target, ""}, compilation.usage(), "SOURCES"));
}

} // namespace cudagen::cmake
