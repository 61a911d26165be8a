#include "formats/cmake/presets.h"

#include "model/evaluation/regex.h"
#include "model/truth.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/json.h"
#include "support/text/source_file.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace cudagen::cmake {
namespace {

constexpr std::array preset_files{"CMakePresets.json", "CMakeUserPresets.json"};

class PresetReader {
public:
    PresetReader(FileCache& files, Setup& setup, const std::string& name) : files_(files), setup_(setup), name_(name) {
        for (const char* file : preset_files)
            if (const std::string path = paths::resolve(setup.root, file); files.kind(path) == FileKind::file)
                load(path, 0);
        if (!presets_.contains(name)) refuse_name();
        inherit(name, 0);
    }

    [[nodiscard]] bool apply() {
        const std::vector<Definition> definitions = expanded(cache_);
        setup_.definitions.insert(setup_.definitions.begin(), definitions.begin(), definitions.end());
        setup_.environment = expanded(environment_);
        const bool needs_windows = generator_.starts_with("Visual Studio") || generator_.starts_with("NMake");
        return (setup_.is_windows() || !needs_windows) && (condition_ == nullptr || holds(*condition_, 0) != Truth::no);
    }

private:
    struct Preset {
        Json settings;
        std::string folder;
    };
    /// A null value takes back what a parent sets.
    using Values = std::map<std::string, std::optional<std::string>>;

    void load(const std::string& path, int depth) {
        if (!loaded_.insert(path).second) return;
        const SourceFile& file = files_.load(path);
        if (depth > limits::nesting_depth)
            throw InputError(file.span(0, 0), "preset files include each other too deeply");
        Json root;
        try {
            root = Json::parse(file.text());
        } catch (const Error& error) {
            throw InputError(file.span(0, 0), error.what());
        }
        const std::string folder(paths::parent(path));
        for (const Json& preset : root["configurePresets"].items())
            presets_.try_emplace(preset["name"].string(), Preset{preset, folder});
        for (const Json& included : root["include"].items())
            load(paths::resolve(folder, expand(replace_all(included.string(), "${fileDir}", folder), 0)), depth + 1);
    }

    [[noreturn]] void refuse_name() const {
        std::vector<std::string> names;
        for (const auto& [name, preset] : presets_)
            if (!preset.settings["hidden"].boolean()) names.push_back(name);
        throw Error(fmt::format("{} has no configure preset named '{}'{}", setup_.root, name_,
                                names.empty() ? "" : "; it has " + join_in_words(names)));
    }

    /// What is set first wins: the preset's own values, then those of its parents in order.
    void inherit(const std::string& name, int depth) {
        const auto found = presets_.find(name);
        if (found == presets_.end())
            throw Error(
                fmt::format("{}: the preset '{}' inherits from '{}', which does not exist", setup_.root, name_, name));
        if (depth > limits::nesting_depth || !inherited_.insert(name).second) return;
        const auto& [settings, folder] = found->second;
        add_values(settings["cacheVariables"], folder, cache_);
        add_values(settings["environment"], folder, environment_);
        if (generator_.empty()) generator_ = settings["generator"].string();
        if (condition_ == nullptr && !settings["condition"].is_null()) condition_ = &settings["condition"];
        if (!settings["inherits"].string().empty()) inherit(settings["inherits"].string(), depth + 1);
        for (const Json& parent : settings["inherits"].items())
            inherit(parent.string(), depth + 1);
    }

    static void add_values(const Json& object, const std::string& folder, Values& values) {
        for (std::size_t i = 0; i < object.keys().size(); ++i) {
            const Json& item = object.items()[i];
            const Json& value = item.kind() == Json::Kind::object ? item["value"] : item;
            std::optional<std::string> text;
            if (value.kind() == Json::Kind::boolean) text = value.boolean() ? "TRUE" : "FALSE";
            else if (!value.is_null()) text = replace_all(value.string(), "${fileDir}", folder);
            values.try_emplace(object.keys()[i], std::move(text));
        }
    }

    [[nodiscard]] std::vector<Definition> expanded(const Values& values) const {
        std::vector<Definition> definitions;
        for (const auto& [name, value] : values)
            if (value) definitions.push_back({name, expand(*value, 0)});
        return definitions;
    }

    [[nodiscard]] std::string macro(std::string_view space, const std::string& name, int depth) const {
        constexpr int deepest_reference = 8;
        if (const auto set = environment_.find(name);
            space == "env" && set != environment_.end() && depth < deepest_reference)
            return expand(set->second.value_or(""), depth + 1);
        if (!space.empty()) return Text::unknown("the environment variable " + name, {}).str();
        if (name == "sourceDir") return setup_.root;
        if (name == "sourceParentDir") return std::string(paths::parent(setup_.root));
        if (name == "sourceDirName") return std::string(paths::filename(setup_.root));
        if (name == "presetName") return name_;
        if (name == "generator") return generator_;
        if (name == "hostSystemName") return setup_.is_windows() ? "Windows" : "Linux";
        if (name == "pathListSep") return setup_.is_windows() ? ";" : ":";
        return name == "dollar" ? "$" : Text::unknown(name, {}).str();
    }

    [[nodiscard]] std::string expand(std::string_view text, int depth) const {
        std::string result;
        for (std::size_t at = 0; at < text.size();) {
            const std::size_t dollar = std::min(text.find('$', at), text.size());
            const std::size_t open = std::min(text.find('{', dollar), text.size());
            const std::size_t close = text.find('}', open);
            if (close == std::string_view::npos) return result.append(text.substr(at));
            result.append(text.substr(at, dollar - at));
            result += macro(text.substr(dollar + 1, open - dollar - 1),
                            std::string(text.substr(open + 1, close - open - 1)), depth);
            at = close + 1;
            budget_.spend_bytes(result.size());
        }
        return result;
    }

    [[nodiscard]] Truth compares(const Json& condition, std::string_view type) const {
        const std::string subject = expand(condition[type == "equals" ? "lhs" : "string"].string(), 0);
        if (!is_known(subject)) return Truth::unknown;
        const auto is_subject = [&](const Json& other) { return expand(other.string(), 0) == subject; };
        if (type == "equals") return truth(is_subject(condition["rhs"]));
        if (type == "inlist") return truth(std::ranges::any_of(condition["list"].items(), is_subject));
        const auto regex = Regex::compile(condition["regex"].string());
        return regex ? truth(regex->search(subject, budget_).has_value()) : Truth::unknown;
    }

    [[nodiscard]] Truth holds(const Json& condition, int depth) const {
        if (condition.kind() == Json::Kind::boolean) return truth(condition.boolean());
        if (depth > limits::nesting_depth) return Truth::unknown;
        const std::string type = to_lower(condition["type"].string());
        if (type == "const") return truth(condition["value"].boolean());
        if (type == "not") return negation(holds(condition["condition"], depth + 1));
        if (type.starts_with("not")) return negation(compares(condition, type.substr(3)));
        if (type != "allof" && type != "anyof") return compares(condition, type);
        Truth verdict = truth(type == "allof");
        for (const Json& part : condition["conditions"].items())
            verdict = (type == "allof" ? both : either)(verdict, holds(part, depth + 1));
        return verdict;
    }

    FileCache& files_;
    Setup& setup_;
    std::string name_;
    std::set<std::string> loaded_;
    std::set<std::string> inherited_;
    std::map<std::string, Preset> presets_;
    Values cache_;
    Values environment_;
    std::string generator_;
    const Json* condition_ = nullptr;
    mutable Budget budget_;
};

} // namespace

bool has_presets(const std::string& folder, FileCache& files) {
    return std::ranges::any_of(
        preset_files, [&](const char* file) { return files.kind(paths::resolve(folder, file)) == FileKind::file; });
}

bool apply_preset(const std::string& name, FileCache& files, Setup& setup) {
    return PresetReader(files, setup, name).apply();
}

} // namespace cudagen::cmake
