#include "formats/cmake/language/variables.h"

#include "toolkit/toolkit_path.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// What find modules call their results, whatever the package's name.
bool looks_like_package_result(std::string_view name) {
    const std::string_view ending = name.substr(name.rfind('_') + 1);
    return contains(name, "_VERSION") || is_one_of(ending, {"FOUND", "LIBRARY", "LIBRARIES", "LIBS", "DIR", "DIRS",
                                                            "INCLUDES", "EXECUTABLE", "DEFINITIONS", "FILE"});
}

} // namespace

std::string_view name_inside(std::string_view word, std::string_view opening) {
    if (!word.starts_with(opening) || !word.ends_with('}')) return {};
    return word.substr(opening.size(), word.size() - opening.size() - 1);
}

bool Variables::may_be_set_elsewhere(std::string_view name) const {
    if (name.empty() || is_digit(name.front()) || name.starts_with("CMAKE_") || name.starts_with("ARGV")) return false;
    if (!std::ranges::all_of(name, is_word_char)) return false;
    // FindCUDAToolkit shares FindCUDA's prefix, but leaves these two of its results unset.
    if (!is_one_of(name, {"CUDA_INCLUDE_DIRS", "CUDA_LIBRARIES"}))
        for (std::size_t end = name.find('_'); end != std::string_view::npos; end = name.find('_', end + 1))
            if (prefixes_.contains(to_upper(name.substr(0, end))) && looks_like_package_result(name))
                return !name.starts_with("CUDA_") || !assigned_.contains(name);
    if (assigned_.contains(name)) return false;
    const auto starts_name = [&](const std::string& package) { return istarts_with(name, package + '_'); };
    const auto overrides = [&](const ScriptFile* file) { return file->overrides.contains(name); };
    if (!looks_like_package_result(name) && std::ranges::any_of(scripts_, overrides)) return false;
    return !exposure_.empty() || (!packages_.empty() && looks_like_package_result(name)) ||
           std::ranges::any_of(packages_, starts_name);
}

// Not clear(), whose time depends on the largest size that the map ever had.
void Variables::forget_judgements() { judged_ = NameMap<bool>(); }

const Value* Variables::find(std::string_view name) {
    const Value* value = current_->find(name);
    if (value != nullptr || (exposure_.empty() && prefixes_.empty())) return value;
    auto judged = judged_.find(name);
    if (judged == judged_.end()) {
        for (; indexed_scripts_ < scripts_.size(); ++indexed_scripts_)
            assigned_.insert(scripts_[indexed_scripts_]->assigned.begin(), scripts_[indexed_scripts_]->assigned.end());
        judged = judged_.emplace(name, may_be_set_elsewhere(name)).first;
    }
    if (!judged->second || current_->mentions(name)) return nullptr;
    auto unknown = unknowns_.find(name);
    if (unknown == unknowns_.end()) unknown = unknowns_.emplace(name, Value{Text::unknown(name, {}), true}).first;
    return &unknown->second;
}

const Text& Variables::text(std::string_view name) {
    static const Text none;
    const Value* value = find(name);
    return value != nullptr ? value->text : none;
}

Text Variables::environment_text(std::string_view name) const {
    if (environment.mentions(name)) return environment.text(name);
    if (is_one_of(name, {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT"})) return {toolkit_root(), {}};
    if (constexpr std::string_view prefix = "CUDA_PATH_V"; name.starts_with(prefix))
        if (const auto version = Version::parse(replace_all(name.substr(prefix.size()), "_", ".")))
            return {toolkit_root(version), {}};
    // These only override defaults, and a project has to work without them.
    if (is_one_of(name, {"CUDAARCHS", "CUDAFLAGS", "CUDACXX", "CUDAHOSTCXX", "CFLAGS", "CXXFLAGS", "LDFLAGS"}))
        return {};
    return Text::unknown("the environment variable " + std::string(name), {});
}

void Variables::set(std::string_view name, Text value) {
    if (is_known(name)) current_->set(name, std::move(value));
}

void Variables::append(std::string_view name, const Text& more, std::string_view separator) {
    if (!is_known(name)) return;
    // A name that is not set may still stand for something unknown.
    if (const Value* unknown = current_->find(name) == nullptr ? find(name) : nullptr)
        current_->set(name, unknown->text);
    current_->append(name, more, separator);
}

void Variables::set_in_parent(std::string_view name, const Value* value) {
    Table* parent = current_->parent();
    if (parent == nullptr || parent == &initial_ || !is_known(name)) return;
    current_->detach(name);
    if (value != nullptr) parent->set(name, *value);
    else parent->unset(name);
}

void Variables::set_cache_default(std::string_view name, Text value) {
    const Value* present = cache.find(name);
    if (present == nullptr) cache.set(name, std::move(value));
    else if (present->maybe_unset) cache.set(name, Text::unknown(name, value.origin()));
}

void Variables::add_script(const ScriptFile& script) {
    if (!seen_scripts_.insert(&script).second) return;
    scripts_.push_back(&script);
    forget_judgements();
}

void Variables::expose_to(const std::string& cause) {
    if (!exposure_.empty()) return;
    exposure_ = cause;
    forget_judgements();
}

void Variables::expect_prefix(std::string_view prefix) {
    prefixes_.insert(to_upper(prefix));
    forget_judgements();
}

void Variables::expect_package(std::string_view name) {
    constexpr std::size_t most_packages = 200;
    if (packages_.size() < most_packages) add_unique(packages_, name);
    expect_prefix(name);
}

} // namespace cudagen::cmake
