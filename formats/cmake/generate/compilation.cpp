#include "formats/cmake/generate/compilation.h"

#include "formats/cmake/modules/toolkit_layout.h"
#include "model/compiler_arguments.h"
#include "support/collections.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// Whether an unknown word can only be the value of an option that has no bearing on the device code.
bool is_harmless_value(std::string_view word, std::string_view previous) {
    // After a complete option, as in `-O3${MORE}`, the unknown part may start with a space and hold anything.
    const std::string_view start = word.substr(0, word.find(marker_open));
    const bool awaits_value = start.empty() || !(is_letter(start.back()) || is_digit(start.back()));
    const auto takes_it = [&](std::string_view option) {
        return previous == option || start == option || (awaits_value && start.starts_with(option));
    };
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"-D", "/D", "-I", "/I", "-isystem", "-W", "-O", "-ccbin", "-Xcompiler",
                                                "--compiler-options", "-Xcudafe", "-Xptxas", "--ptxas-options",
                                                "-maxrregcount", "--maxrregcount", "--threads", "-std=", "--std="},
        takes_it);
}

void add_word(List& flags, const Text& word) {
    if (word.known()) return flags.add(word);
    const Item item = item_of(word);
    const std::string_view previous = flags.entries.empty() ? std::string_view() : flags.entries.back().text;
    if (!item.text.known() && is_harmless_value(item.text.str(), previous))
        flags.entries.push_back({word.str(), word.origin(), false});
    else if (!item.text.empty()) flags.add(word);
}

void add_words(List& flags, const Text& line, bool windows, std::string_view separators = " \t\r\n") {
    // In a merged value, `;` parts the alternatives.
    for (const Text& word : split_command_line(line, quoting_on(windows), line.known() ? separators : " \t\r\n;"))
        add_word(flags, word);
}

/// Entries of COMPILE_OPTIONS, of which CMake passes each only once. Returns those that it leaves out.
std::vector<DroppedOption> add_options(List& flags, const std::vector<Item>& options, const std::string& target) {
    std::vector<DroppedOption> dropped;
    std::unordered_set<std::string> seen;
    const Item* repeated = nullptr;
    for (const Item& option : options) {
        if (seen.contains(option.text.str())) {
            repeated = &option;
            continue;
        }
        if (const Item* before = std::exchange(repeated, nullptr);
            before != nullptr && before->certain() && option.certain())
            dropped.push_back({target, before->entry(), option.entry()});
        if (option.certain()) seen.insert(option.text.str());
        constexpr std::string_view shell = "SHELL:";
        if (option.text.str().starts_with(shell)) add_words(flags, option.substr(shell.size()).marked(), false);
        else add_word(flags, option.marked());
    }
    return dropped;
}

std::string_view without_kind(std::string_view entry) {
    for (const std::string_view kind : {"-real", "-virtual"})
        if (entry.ends_with(kind)) return entry.substr(0, entry.size() - kind.size());
    return entry;
}

/// `86` for `sm_86` or `8.6`, and `75;86` for `75 86` or `75,86`; empty if that does not help.
std::string evident_meaning(std::string_view entry) {
    std::vector<std::string> numbers;
    for (const std::string_view word : split_words(entry, " ,")) {
        numbers.push_back(replace_all(replace_all(replace_all(word, "sm_", ""), "compute_", ""), ".", ""));
        if (!Architecture::parse(without_kind(numbers.back()))) return {};
    }
    return join(numbers, ";");
}

/// Adds what a value of CUDA_ARCHITECTURES builds: `86`, `86-real`, `86-virtual`, `all`, `all-major` or `native`.
void add_cmake_architectures(const Text& list, const Toolkit& toolkit, Architectures& architectures) {
    const std::vector<Item> items = items_of(list);
    // OFF and the special words count only as the whole value.
    const bool is_list = std::ranges::count_if(items, &Item::certain) > 1;
    for (const Item& item : items) {
        const Entry entry = item.entry();
        const auto architecture = Architecture::parse(without_kind(entry.text));
        if (!item.text.known()) {
            if (architectures.open_because.empty()) architectures.open_because = item.doubt;
        } else if (is_one_of(entry.text, {"native", "all", "all-major"})) {
            if (is_list && entry.certain)
                architectures.malformed.push_back(
                    {entry.text, "has to stand alone, not in a list of architectures", "", entry.origin});
            else add_architecture_shorthand(entry, toolkit, architectures);
        } else if (architecture) {
            if (architectures.entries.empty()) architectures.origin = entry.origin;
            const auto add = [&](GpuCode code) {
                architectures.entries.push_back({code, *architecture, entry.origin, entry.certain});
            };
            if (!entry.text.ends_with("-virtual")) add(GpuCode::machine_code_for(*architecture));
            if (!entry.text.ends_with("-real")) add(GpuCode::ptx_for(*architecture));
        } else if (entry.certain && (is_list || !is_false_constant(entry.text))) {
            architectures.malformed.push_back({entry.text, "is no architecture like 86, 86-real or 86-virtual",
                                               evident_meaning(entry.text), entry.origin});
        }
    }
}

Text toolkit_headers(const Span& brought_in_by) {
    return {toolkit_folder("include"), Origin::toolkit_default_at(brought_in_by)};
}

int standard_number(std::string_view year) { return year == "98" ? 3 : parse_int(year).value_or(0); }

} // namespace

Text flags_with_build_type(const Directory& directory, const std::string& name) {
    Text flags = directory.variables.text(name);
    const Text& type = directory.variables.text("CMAKE_BUILD_TYPE");
    return flags.append(" ", {}) +=
           type.known() ? directory.variables.text(name + "_" + to_upper(type.str())) : unknown_like(type);
}

void add_distinct(List& list, const std::vector<Item>& items) {
    NameMap<std::size_t> places;
    for (std::size_t place = 0; place < list.entries.size(); ++place)
        places.emplace(list.entries[place].text, place);
    for (const Item& item : items) {
        const auto [known, is_new] = places.try_emplace(item.text.str(), list.entries.size());
        if (is_new) list.add(item.text, item.certain());
        else if (item.certain() && !list.entries[known->second].certain) list.entries[known->second] = item.entry();
    }
}

void add_folders(List& list, std::vector<Item> folders, const std::string& base) {
    for (Item& folder : folders)
        folder.text = absolute_path(base, folder.text);
    add_distinct(list, folders);
}

Setting<bool> switch_of(const DeclaredTarget& target, std::string_view property) {
    const Text text = target.property(property).value_or(Value{}).text;
    return {text.known() ? std::optional(is_true_constant(text.str())) : std::nullopt,
            text.origin().span ? text.origin() : target.default_origin()};
}

Setting<CudaRuntime> cuda_runtime_of(Interpreter& interpreter, const DeclaredTarget& target) {
    const Text choice = evaluate_expressions(target.properties.text("CUDA_RUNTIME_LIBRARY"), {interpreter, target, ""});
    if (!choice.known()) return {std::nullopt, choice.origin()};
    if (iequals(choice.str(), "None")) return {CudaRuntime::none, choice.origin()};
    if (iequals(choice.str(), "Shared")) return {CudaRuntime::shared_library, choice.origin()};
    return {CudaRuntime::static_library, choice.empty() ? target.default_origin() : choice.origin()};
}

Compilation::Compilation(Interpreter& interpreter, LinkGraph& graph, const DeclaredTarget& target)
    : interpreter_(interpreter), graph_(graph), target_(target), directory_(*target.directory),
      toolkit_(nearest_toolkit(interpreter.build.toolkit.version)), windows_(interpreter.setup.is_windows()),
      usage_(graph.closure(target, LinkGraph::Purpose::compiling)) {}

Text Compilation::evaluated(const Text& text, std::string_view language) const {
    return evaluate_expressions(text, {interpreter_, target_, language});
}

std::shared_ptr<const CompileOptions> Compilation::options(std::string_view language, const std::string& path) {
    OwnProperties own;
    std::string key(language);
    for (const auto& [name, value] : {std::pair{"COMPILE_FLAGS", &own.flags},
                                      {"COMPILE_OPTIONS", &own.options},
                                      {"COMPILE_DEFINITIONS", &own.defines},
                                      {"INCLUDE_DIRECTORIES", &own.include_folders}}) {
        if (directory_.source_properties.empty()) break;
        *value = evaluated(directory_.source_property(path, name), language);
        key.append("\n").append(value->str());
    }
    auto& made = made_[key];
    if (!made) made = std::make_shared<const CompileOptions>(make(language, own));
    return made;
}

void Compilation::add_preprocessor_settings(std::string_view language, CompileOptions& options) {
    const ExpressionContext context{interpreter_, target_, language};
    options.reads_c_as_cxx = language == "CXX";
    options.defines.origin = options.include_folders.origin = options.arguments.origin = default_origin();
    add_distinct(options.defines, items_of(evaluated(directory_.properties.text("COMPILE_DEFINITIONS"), language)));
    add_distinct(options.defines, graph_.requirements(context, usage_, "COMPILE_DEFINITIONS"));

    std::vector<Item> folders = graph_.requirements(context, usage_, "INCLUDE_DIRECTORIES");
    if (is_true_constant(directory_.variables.text("CMAKE_INCLUDE_CURRENT_DIR").str()))
        folders.insert(folders.begin(),
                       {{{directory_.binary, default_origin()}, {}}, {{directory_.source, default_origin()}, {}}});
    for (const LinkItem& link : usage_) {
        if (is_toolkit_target(link))
            folders.push_back({toolkit_headers(link.item.text.origin().span), link.item.doubt});
        else if (const std::string cause = graph_.hidden_requirements(link); !cause.empty())
            options.include_folders.open(cause);
    }
    if (language == "CUDA") folders.push_back({toolkit_headers(interpreter_.build.toolkit.origin.span), {}});
    else append_all(folders, items_of(directory_.variables.text("CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES")));
    add_folders(options.include_folders, std::move(folders), directory_.source);
}

Text Compilation::c_runtime_flag(std::string_view language) const {
    if (!windows_ || !interpreter_.build.sets_c_runtime) return {};
    const Value* property = target_.properties.find("MSVC_RUNTIME_LIBRARY");
    const bool debug = iequals(directory_.variables.text("CMAKE_BUILD_TYPE").str(), "Debug");
    const Text choice =
        property != nullptr ? evaluated(property->text, language) : Text(debug ? "MDd" : "MD", default_origin());
    if (!choice.known()) return unknown_like(choice);
    const auto runtime = parse_c_runtime(choice.str());
    if (!runtime) return {};
    // The whole property, since a generator expression in it may have chosen a part.
    return {(language == "CUDA" ? "-Xcompiler=-" : "-") + std::string(name_of(*runtime)),
            property != nullptr ? property->text.origin() : choice.origin()};
}

List Compilation::flags(std::string_view language, const OwnProperties& own) {
    List all{.origin = default_origin()};
    add_words(all, flags_with_build_type(directory_, "CMAKE_" + std::string(language) + "_FLAGS"), windows_);
    if (const Text runtime = c_runtime_flag(language); runtime.known() && !runtime.empty()) all.add(runtime);
    if (const Setting<bool> independent = switch_of(target_, "POSITION_INDEPENDENT_CODE");
        !windows_ && independent.is(true))
        all.add({std::string(language == "CUDA" ? "-Xcompiler=" : "") +
                     (target_.kind == TargetKind::executable ? "-fPIE" : "-fPIC"),
                 default_origin()});
    add_words(all, directory_.properties.text(hidden::definition_flags), windows_, " \t\r\n;");
    add_words(all, target_.properties.text("COMPILE_FLAGS"), windows_);
    const auto dropped = add_options(
        all, graph_.requirements({interpreter_, target_, language}, usage_, "COMPILE_OPTIONS"), target_.name);
    if (language == "CUDA") append_all(interpreter_.facts.dropped_options, dropped);
    add_words(all, own.flags, windows_);
    for (const Text& option : split_list(own.options))
        add_word(all, option);
    interpreter_.budget.spend(4 * all.entries.size());
    return all;
}

Setting<int> Compilation::standard(std::string_view language) {
    if (language == "C") return {0, default_origin()};
    const bool cuda = language == "CUDA";
    // Without a standard of its own, CUDA takes that of C++.
    const std::string owner = cuda && target_.properties.find("CUDA_STANDARD") != nullptr ? "CUDA" : "CXX";
    const auto property = target_.property(owner + "_STANDARD");
    if (property && !property->text.known()) return {std::nullopt, property->text.origin()};
    Setting<int> chosen{property ? standard_number(property->text.str()) : 0,
                        property ? property->text.origin() : default_origin()};
    if (cuda && *chosen.value > toolkit_.max_standard && !switch_of(target_, owner + "_STANDARD_REQUIRED").is(true))
        chosen.value = toolkit_.max_standard;

    const int implied = windows_ || toolkit_.version < Version{11} ? 14 : 17;
    for (const Item& feature : graph_.requirements({interpreter_, target_, language}, usage_, "COMPILE_FEATURES")) {
        const std::string& name = feature.text.str();
        if (!feature.text.known()) return {std::nullopt, feature.text.origin()};
        const bool applies = name.starts_with("cuda_std_") ? cuda : name.starts_with("cxx_std_") && owner == "CXX";
        int needed = applies ? standard_number(name.substr(name.rfind('_') + 1)) : 0;
        if (cuda && name.starts_with("cxx_")) needed = std::min(needed, toolkit_.max_standard);
        if (needed <= (chosen.is(0) ? implied : *chosen.value)) continue;
        if (!feature.certain()) return {std::nullopt, feature.text.origin()};
        chosen = {needed, feature.text.origin()};
    }
    return chosen;
}

void Compilation::add_cuda_settings(CompileOptions& options) const {
    options.forwards_unknown_arguments = toolkit_.version >= Version{10, 2};
    if (options.forwards_unknown_arguments)
        options.generated_arguments.add({"-forward-unknown-to-host-compiler", default_origin()});
    options.relocatable = switch_of(target_, "CUDA_SEPARABLE_COMPILATION");
    options.cuda_runtime = cuda_runtime_of(interpreter_, target_);
    for (const auto& [property, output] : {std::pair{"CUDA_PTX_COMPILATION", "ptx"},
                                           {"CUDA_CUBIN_COMPILATION", "cubin"},
                                           {"CUDA_FATBIN_COMPILATION", "fatbin"},
                                           {"CUDA_OPTIX_COMPILATION", "optix-ir"}})
        if (const Setting<bool> wanted = switch_of(target_, property); wanted.is(true))
            options.intermediate_output = {output, wanted.origin};
    if (const Text& compiler = directory_.variables.text("CMAKE_CUDA_HOST_COMPILER"); !compiler.empty())
        options.host_compiler = {compiler.known() ? std::optional(compiler.str()) : std::nullopt, compiler.origin()};
    options.architectures.origin = default_origin();
    add_cmake_architectures(evaluated(target_.properties.text("CUDA_ARCHITECTURES"), "CUDA"), toolkit_,
                            options.architectures);
}

void Compilation::apply(const List& flags, bool for_nvcc, CompileOptions& options) const {
    const ArgumentContext context{toolkit_, directory_.binary, windows_};
    if (for_nvcc) apply_nvcc_arguments(flags, context, options);
    else apply_host_arguments(flags, context, options);
    options.arguments.open_because = flags.open_because;
    const Text runtime = c_runtime_flag(for_nvcc ? "CUDA" : "CXX");
    if (!runtime.known()) options.c_runtime = {std::nullopt, runtime.origin()};
    for (const Entry& flag : flags.entries) {
        if (flag.text == runtime.str() && flag.origin == runtime.origin()) continue;
        if (!flag.origin.is_default()) options.arguments.entries.push_back(flag);
        else if (!flag.text.starts_with("-D") && !flag.text.starts_with("/D"))
            options.generated_arguments.entries.push_back(flag);
    }
    for (const Entry& argument : for_nvcc ? options.host_arguments.entries : flags.entries) {
        if (is_known(argument.text) || argument.text.starts_with("-W") || argument.text.starts_with("-O")) continue;
        options.defines.open(unknown_cause(argument.text));
        if (for_nvcc && argument.text.front() == marker_open) options.host_arguments.open(unknown_cause(argument.text));
        if (windows_ && argument.text.front() == marker_open) options.c_runtime.value.reset();
    }
}

void Compilation::open_if_exposed(CompileOptions& options) const {
    const std::string own = exposure_in(target_.properties);
    const std::string cause = own.empty() ? exposure_in(directory_.properties) : own;
    if (cause.empty()) return;
    for (List* list : {&options.defines, &options.include_folders, &options.arguments, &options.host_arguments})
        list->open(cause);
    for (Setting<bool>* setting : {&options.extended_lambda, &options.relocatable})
        if (setting->is(false)) setting->value.reset();
    if (options.standard.is(0)) options.standard.value.reset();
    const auto& entries = options.architectures.entries;
    if (!own.empty() && (entries.empty() || entries.front().origin.is_default()))
        options.architectures = {.open_because = cause, .origin = default_origin()};
}

CompileOptions Compilation::make(std::string_view language, const OwnProperties& own) {
    const bool cuda = language == "CUDA";
    CompileOptions options;
    add_folders(options.include_folders, items_of(own.include_folders), directory_.source);
    add_preprocessor_settings(language, options);
    add_distinct(options.defines, items_of(own.defines));
    if (target_.kind == TargetKind::shared_library && target_.properties.find("DEFINE_SYMBOL") == nullptr)
        options.defines.add({replace_all(readable(target_.name), "-", "_") + "_EXPORTS", default_origin()});
    else if (target_.kind == TargetKind::shared_library)
        add_distinct(options.defines, items_of(target_.properties.text("DEFINE_SYMBOL")));
    for (const Item& header : graph_.requirements({interpreter_, target_, language}, usage_, "PRECOMPILE_HEADERS"))
        if (!cuda && !header.text.str().starts_with('<')) options.forced_includes.add(header.text, header.certain());
    const Setting<int> chosen = standard(language);
    options.standard = chosen;
    if (cuda) add_cuda_settings(options);
    apply(flags(language, own), cuda, options);
    // CMake puts its own flag after those of CMAKE_<LANG>_FLAGS, and which one wins then varies.
    if (chosen.is_not(0) && options.standard.value != chosen.value) options.standard.value.reset();
    else if (chosen.is_not(0)) options.standard = chosen;
    open_if_exposed(options);
    if (cuda) apply_default_architecture(toolkit_, interpreter_.build.toolkit.origin.span, options.architectures);
    return options;
}

std::shared_ptr<const CompileOptions> Compilation::options(const WrappedSource& wrapped) {
    auto& made = made_[join({wrapped.flags.str(), wrapped.host_flags.str(), wrapped.defines.str(),
                             wrapped.include_folders.str(), wrapped.target},
                            "\n")];
    if (made) return made;
    CompileOptions options;
    add_folders(options.include_folders, items_of(evaluated(wrapped.include_folders, "")), directory_.source);
    add_distinct(options.defines, items_of(evaluated(wrapped.defines, "")));
    if (!wrapped.target.empty()) add_preprocessor_settings("CUDA", options);
    else options.include_folders.add(toolkit_headers(interpreter_.build.toolkit.origin.span));

    // The module writes the flags into a script, which splits them once more.
    List all{.origin = default_origin()};
    add_words(all, evaluated(wrapped.flags, ""), true, " \t\r\n;");
    List host;
    add_words(host, wrapped.host_flags, true, " \t\r\n;");
    // It moves this one standard over to nvcc.
    for (const Entry& flag : host.entries)
        if (flag.text == "-std=c++11") options.standard = {11, flag.origin};
    std::erase_if(host.entries, [](const Entry& flag) { return flag.text == "-std=c++11"; });
    interpreter_.budget.spend(4 * (all.entries.size() + host.entries.size()));
    options.host_arguments.append(host);
    apply_host_arguments(host, {toolkit_, directory_.binary, windows_}, options);
    apply(all, true, options);
    // With no switch at all, cl.exe takes the static runtime.
    if (windows_ && options.c_runtime.is(CRuntime::none)) options.c_runtime = {CRuntime::mt, default_origin()};
    open_if_exposed(options);
    apply_default_architecture(toolkit_, interpreter_.build.toolkit.origin.span, options.architectures);
    return made = std::make_shared<const CompileOptions>(std::move(options));
}

} // namespace cudagen::cmake
