#include "formats/cmake/generate/generate.h"

#include "formats/cmake/modules/toolkit_layout.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "toolkit/libraries.h"

namespace cudagen::cmake {
namespace {

/// The other libraries that FindCUDAToolkit links with one of its targets.
std::string_view toolkit_dependencies(std::string_view name, Version toolkit) {
    if (name.ends_with("_static")) name.remove_suffix(7);
    if (name == "cusolver") return "cublas cusparse";
    if (name == "cublas" && toolkit >= Version{11}) return "cublasLt";
    if (name == "cufftw") return "cufft";
    return name.starts_with("npp") && name != "nppc" ? "nppc" : "";
}

Truth as_truth(const Setting<bool>& setting) { return setting.value ? truth(*setting.value) : Truth::unknown; }

class Linker {
public:
    Linker(Interpreter& interpreter, LinkGraph& graph, const CompiledTargets& compiled, const DeclaredTarget& target)
        : interpreter_(interpreter), graph_(graph), compiled_(compiled), target_(target), own_(compiled.at(&target)),
          model_(*own_.model), closure_(graph.closure(target, LinkGraph::Purpose::linking)),
          origin_(target.default_origin()) {}

    void run() {
        model_.libraries.origin = model_.library_folders.origin = model_.link_arguments.origin = origin_;
        add_dependencies();
        for (const LinkItem& link : closure_)
            add_input(link);
        add_arguments();
        append_all(folders_, graph_.requirements({interpreter_, target_, "", true}, closure_, "LINK_DIRECTORIES"));
        const Truth links_cuda = has_cuda_objects();
        add_runtime(links_cuda);
        add_distinct(model_.libraries, libraries_);
        add_folders(model_.library_folders, std::move(folders_), target_.directory->source);
        open(exposure_in(target_.properties));
        open(exposure_in(target_.directory->properties));
        decide_device_link(links_cuda);
    }

private:
    void open(const std::string& cause) {
        if (cause.empty()) return;
        model_.libraries.open(cause);
        model_.library_folders.open(cause);
    }

    void depend_on(const LinkItem& link, bool links) {
        if (const CompiledTarget* other = value_at(compiled_, link.target); other != nullptr && other != &own_)
            model_.dependencies.push_back({.target = other->model,
                                           .origin = link.item.text.origin(),
                                           .certain = link.item.certain() && other->model->certain,
                                           .links = links});
    }

    void add_dependencies() {
        // An interface library has no link of its own, only what it passes on.
        const bool only_passes_on = target_.kind == TargetKind::interface_library;
        for (const LinkItem& link :
             only_passes_on ? graph_.passed_on(target_) : graph_.direct(target_, LinkGraph::Purpose::linking))
            depend_on(link, true);
        for (const LinkItem& library : own_.object_libraries)
            depend_on(library, true);
        for (const Item& name : items_of(target_.properties.text(hidden::ordered_after)))
            for (const DeclaredTarget* other : interpreter_.build.targets_named(name.text.str()))
                depend_on({name, other}, false);
    }

    void add_input(const LinkItem& link) {
        open(graph_.hidden_requirements(link));
        const Item& item = link.item;
        if (link.target != nullptr) {
            if (!link.target->imported || link.target->kind == TargetKind::interface_library) return;
            const Text& file = link.target->properties.text("IMPORTED_LOCATION");
            libraries_.push_back(
                file.empty()
                    ? Item{Text::unknown("the target " + link.target->name, item.text.origin()), link.target->name}
                    : Item{item_of(file).text, item.doubt});
        } else if (is_toolkit_target(link)) {
            const Origin implied = Origin::toolkit_default_at(item.text.origin().span);
            libraries_.push_back(item);
            folders_.push_back({{toolkit_library_folder(interpreter_.setup), implied}, item.doubt});
            for (const std::string_view name :
                 split_words(toolkit_dependencies(library_name(item.text.str()), interpreter_.build.toolkit.version)))
                libraries_.push_back({{"CUDA::" + std::string(name), implied}, item.doubt});
        } else if (item.text.str().starts_with('-')) {
            add_line(item.marked());
        } else {
            libraries_.push_back(item);
        }
    }

    void add_line(const Text& line) {
        for (const Text& word : split_command_line(line, quoting_on(interpreter_.setup.is_windows()), " \t\r\n;"))
            add_argument(item_of(word));
    }

    void add_argument(const Item& argument) {
        const std::string& word = argument.text.str();
        const std::string option =
            word.size() > 1 && (word[0] == '/' || word[0] == '-') ? to_lower(word.substr(1)) : "";
        if (option.starts_with("libpath:")) folders_.push_back(argument.substr(9));
        else if (word.starts_with("-L") && word.size() > 2) folders_.push_back(argument.substr(2));
        else if (option.starts_with("nodefaultlib:")) model_.ignored_libraries.add(argument.substr(14).marked());
        else if (option == "nodefaultlib")
            model_.ignored_libraries.add({"*", argument.text.origin()}, argument.certain());
        else if (word.starts_with("-l") || is_one_of(paths::extension(word), {".lib", ".a", ".so"}))
            libraries_.push_back(argument);
        else if (!word.empty()) model_.link_arguments.add(argument.marked());
        if (word.starts_with(marker_open)) open(argument.doubt);
    }

    /// The language that links adds its standard libraries. C and C++ also pass their compile flags.
    void add_inputs_of_languages() {
        const Directory& directory = *target_.directory;
        const auto add_words = [&](const Text& line, bool only_inputs) {
            for (const Text& text : split_command_line(line, quoting_on(interpreter_.setup.is_windows()), " \t\r\n;"))
                if (const Item word = item_of(text);
                    !only_inputs || word.text.str().starts_with("-L") || word.text.str().starts_with("-l"))
                    add_argument({word.text, word.certain() ? "the language of the link" : word.doubt});
        };
        for (const std::string language : {"C", "CXX", "CUDA"}) {
            add_words(directory.variables.text("CMAKE_" + language + "_STANDARD_LIBRARIES"), false);
            if (language != "CUDA") add_words(flags_with_build_type(directory, "CMAKE_" + language + "_FLAGS"), true);
        }
    }

    void add_arguments() {
        if (!model_.is_linked()) return;
        add_line(flags_with_build_type(*target_.directory, model_.kind == TargetKind::executable
                                                               ? "CMAKE_EXE_LINKER_FLAGS"
                                                               : "CMAKE_SHARED_LINKER_FLAGS"));
        add_line(target_.properties.text("LINK_FLAGS"));
        add_inputs_of_languages();
        for (const Item& option : graph_.requirements({interpreter_, target_, "", true}, closure_, "LINK_OPTIONS"))
            add_line(option.substr(option.text.str().starts_with("SHELL:") ? 6 : 0).marked());
    }

    /// Whether objects of the CUDA language are the target's own, or come from its object libraries.
    [[nodiscard]] Truth holds_cuda_objects(const CompiledTarget& target) const {
        Truth found = target.uses_cuda_language;
        for (const LinkItem& library : target.object_libraries)
            if (const CompiledTarget* other = value_at(compiled_, library.target))
                found = either(found, both(library.item.presence(), other->uses_cuda_language));
        return found;
    }

    [[nodiscard]] Truth has_cuda_objects() const {
        Truth found = holds_cuda_objects(own_);
        for (const LinkItem& link : closure_)
            if (const CompiledTarget* other = value_at(compiled_, link.target);
                other != nullptr && !other->model->is_linked())
                found = either(found, both(link.item.presence(), holds_cuda_objects(*other)));
        return found;
    }

    /// CMake adds the runtime wherever CUDA objects are linked, but only in a folder that has the language.
    /// A static library does not pass it on.
    void add_runtime(Truth links_cuda) {
        if (target_.kind == TargetKind::static_library || target_.kind == TargetKind::object_library) return;
        const Truth added = both(links_cuda, target_.directory->has_cuda_language());
        if (added == Truth::no) return;
        const std::string doubt = added == Truth::yes ? "" : "whether CUDA code is linked";
        const Setting<CudaRuntime> runtime = cuda_runtime_of(interpreter_, target_);
        const Origin origin = Origin::build_default_at(runtime.origin.span);
        folders_.push_back({{toolkit_library_folder(interpreter_.setup), origin_}, doubt});
        if (!runtime.value) return open("CMAKE_CUDA_RUNTIME_LIBRARY");
        if (runtime.is(CudaRuntime::none)) return;
        libraries_.push_back({{"cudadevrt", origin}, doubt});
        libraries_.push_back({{runtime.is(CudaRuntime::shared_library) ? "cudart" : "cudart_static", origin}, doubt});
    }

    [[nodiscard]] Truth links_unresolved_library() const {
        Truth found = Truth::no;
        for (const LinkItem& link : closure_) {
            if (!compiled_.contains(link.target) || link.target->kind != TargetKind::static_library) continue;
            const Truth separable = as_truth(switch_of(*link.target, "CUDA_SEPARABLE_COMPILATION"));
            if (separable == Truth::no) continue;
            const Truth resolved = as_truth(switch_of(*link.target, "CUDA_RESOLVE_DEVICE_SYMBOLS"));
            found = either(found, both(link.item.presence(), both(separable, negation(resolved))));
        }
        return found;
    }

    /// As CMake's requireDeviceLinking() decides it.
    void decide_device_link(Truth links_cuda) {
        Truth runs = target_.directory->has_cuda_language();
        Origin origin = origin_;
        if (const Value* own = target_.properties.find(hidden::own_device_link)) {
            runs = truth_of(own->text.str());
            origin = own->text.origin();
        } else if (target_.kind == TargetKind::object_library || target_.kind == TargetKind::interface_library) {
            runs = Truth::no;
        } else if (target_.property("CUDA_RESOLVE_DEVICE_SYMBOLS")) {
            const Setting<bool> resolves = switch_of(target_, "CUDA_RESOLVE_DEVICE_SYMBOLS");
            runs = both(runs, as_truth(resolves));
            origin = resolves.origin;
        } else {
            const Truth is_linked = target_.kind == TargetKind::unknown ? Truth::unknown : truth(model_.is_linked());
            // Even a static library runs one for the libraries that it links, unless it is separable itself.
            const Setting<bool> separable = switch_of(target_, "CUDA_SEPARABLE_COMPILATION");
            const Truth for_libraries = both(negation(as_truth(separable)), links_unresolved_library());
            runs = both(both(runs, links_cuda), either(both(as_truth(separable), is_linked), for_libraries));
            if (separable.is(true)) origin = separable.origin;
        }
        if (runs == Truth::no && target_.directory->properties.find(hidden::exposed) != nullptr) runs = Truth::unknown;
        model_.device_link = {runs == Truth::unknown ? std::nullopt : std::optional(runs == Truth::yes), origin};
    }

    Interpreter& interpreter_;
    LinkGraph& graph_;
    const CompiledTargets& compiled_;
    const DeclaredTarget& target_;
    const CompiledTarget& own_;
    Target& model_;
    LinkItems closure_;
    Origin origin_;
    std::vector<Item> libraries_;
    std::vector<Item> folders_;
};

} // namespace

void add_link(Interpreter& interpreter, LinkGraph& graph, const CompiledTargets& compiled,
              const DeclaredTarget& target) {
    Linker(interpreter, graph, compiled, target).run();
}

} // namespace cudagen::cmake
