#include "linter/settings/settings.h"

#include "linter/settings/rule_selection.h"
#include "linter/settings/toolkit_list.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/gpus.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <functional>

namespace cudagen {
namespace {

constexpr std::string_view settings_format = "1";

/// Whether cudagen's version meets one bound, such as ">=0.2". A bare version is a minimum.
bool meets_version_bound(std::string_view bound) {
    const std::size_t number = std::min(bound.find_first_not_of("<=> "), bound.size());
    const std::string_view relation = trim(bound.substr(0, number));
    const auto wanted = Version::parse(bound.substr(number));
    if (!wanted || !is_one_of(relation, {"", ">=", ">", "<=", "<", "=", "=="}))
        throw Error(fmt::format("'{}' is not a version bound such as \">=0.1\"", bound));
    const Version own = program_version();
    if (own == *wanted) return relation.empty() || relation.ends_with('=');
    return own > *wanted ? relation.empty() || relation.starts_with('>') : relation.starts_with('<');
}

Severity parse_severity(std::string_view word) {
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error})
        if (iequals(word, name_of(severity))) return severity;
    throw Error(fmt::format("'{}' is not note, warning or error", word));
}

class SettingsReader {
public:
    explicit SettingsReader(Settings& settings) : settings_(settings), file_(*settings.file), text_(file_.text()) {
        // TOML has no line end of a carriage return alone.
        if (!contains(text_, "\n")) std::ranges::replace(text_, '\r', '\n');
    }

    void read() {
        refuse_merge_conflict(file_);
        refuse_deep_keys();
        const toml::table table = parse();
        // These two first: a file for a later release may well hold keys that this one does not know.
        for (const std::string_view name : {"required-version", "version"})
            if (const auto entry = table.find(name); entry != table.end()) read_entry(entry->first, entry->second);
        for (const auto& [key, value] : table)
            read_entry(key, value);
    }

private:
    struct Key {
        std::string_view name;
        std::function<void()> read;
    };

    /// toml++ recurses once for each part of a dotted key, with no limit of its own.
    void refuse_deep_keys() const {
        constexpr int most_dots = 500;
        for (const std::string_view line : split(file_.text(), '\n'))
            if (std::ranges::count(line, '.') > most_dots)
                throw InputError(file_.span_of(line), fmt::format("the line passes the limit of {} dots", most_dots));
    }

    [[nodiscard]] toml::table parse() const {
        try {
            return toml::parse(text_);
        } catch (const toml::parse_error& error) {
            throw InputError(span_of(error.source()), std::string(error.description()));
        }
    }

    [[nodiscard]] std::size_t offset_of(const toml::source_position& position) const {
        const std::string_view text = text_;
        std::size_t at = 0;
        for (toml::source_index line = 1; line < position.line && at < text.size(); ++line)
            at = std::min(text.find('\n', at), text.size() - 1) + 1;
        for (toml::source_index column = 1; column < position.column && at < text.size(); ++column)
            for (++at; at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80;)
                ++at;
        return at;
    }

    [[nodiscard]] Span span_of(const toml::source_region& region) const {
        return file_.span(offset_of(region.begin), offset_of(region.end));
    }

    /// A number is taken as it is written, so that `toolkit = 12.10` is not read as 12.1.
    [[nodiscard]] std::string text(const toml::node& value) const {
        if (const auto* string = value.as_string()) return string->get();
        if (!value.is_number() && !value.is_boolean()) throw Error("expected a string");
        return std::string(text_of(span_of(value.source())));
    }

    [[nodiscard]] std::vector<std::string> texts(const toml::node& value) const {
        if (!value.is_array()) return {text(value)};
        return transformed(*value.as_array(), [&](const toml::node& item) { return text(item); });
    }

    [[nodiscard]] std::vector<const Rule*> rules(const toml::node& value) const {
        return parse_rule_list(join(texts(value), ","));
    }

    static const toml::table& table_of(const toml::node& value) {
        if (!value.is_table()) throw Error("expected a table");
        return *value.as_table();
    }

    void read_version(const toml::node& value) const {
        if (text(value) != settings_format)
            throw Error(fmt::format("this cudagen reads format {}, not {}", settings_format, text(value)));
    }

    void read_required_version(const toml::node& value) const {
        const std::string bounds = text(value);
        if (!std::ranges::all_of(split_words(bounds, ","), meets_version_bound))
            throw Error(
                fmt::format("this is cudagen {}, and the project asks for {}", program_version().str(), bounds));
    }

    void read_toolkit(const toml::node& value) {
        const std::string written = join(texts(value), ",");
        if (value.is_array() || names_several_toolkits(written)) {
            settings_.toolkits = parse_toolkit_list(written);
            return;
        }
        settings_.toolkit = written;
        settings_.toolkit_span = span_of(value.source());
        if (!iequals(settings_.toolkit, "native")) parse_toolkit_version(settings_.toolkit);
    }

    void read_torch(const toml::node& value) {
        settings_.torch = text(value);
        if (!iequals(settings_.torch, "native")) parse_torch(settings_.torch);
    }

    void read_gpus(const toml::node& value) {
        settings_.gpus = join(texts(value), ",");
        for (const std::string_view gpu : split_words(settings_.gpus, ",;"))
            if (!iequals(gpu, "native")) parse_gpu(gpu);
    }

    void read_excludes(const toml::node& value) {
        for (const std::string& written : texts(value))
            add_exclude(written, paths::parent(file_.path()), settings_.excludes);
    }

    void read_definitions(const toml::node& value) {
        for (const auto& [name, definition] : table_of(value))
            settings_.definitions.push_back({std::string(name.str()), join(texts(definition), ";")});
    }

    void read_severities(const toml::node& value) {
        // A rule's own entry wins over its family's.
        for (const bool single : {false, true})
            for (const auto& [name, severity] : table_of(value))
                for (const Rule* rule : parse_rule_list(name.str()))
                    if (single == (find_rule(name.str()) != nullptr))
                        settings_.severities[rule] = parse_severity(text(severity));
    }

    void read_fail_on(const toml::node& value) {
        settings_.fail_on = to_lower(text(value));
        if (!is_one_of(settings_.fail_on, {"warning", "error", "never"}))
            throw Error(fmt::format("'{}' is not warning, error or never", text(value)));
    }

    static bool flag(const toml::node& value) {
        if (!value.is_boolean()) throw Error("expected true or false");
        return value.as_boolean()->get();
    }

    void read_entry(const toml::key& key, const toml::node& value) {
        const std::array keys{
            Key{"version", [&] { read_version(value); }},
            Key{"required-version", [&] { read_required_version(value); }},
            Key{"toolkit", [&] { read_toolkit(value); }},
            Key{"torch", [&] { read_torch(value); }},
            Key{"gpus", [&] { read_gpus(value); }},
            Key{"arch", [&] { read_gpus(value); }},
            Key{"configuration", [&] { settings_.configuration = text(value); }},
            Key{"preset", [&] { settings_.preset = text(value); }},
            Key{"exclude", [&] { read_excludes(value); }},
            Key{"definitions", [&] { read_definitions(value); }},
            Key{"select", [&] { settings_.select = rules(value); }},
            Key{"extend-select", [&] { settings_.extend_select = rules(value); }},
            Key{"ignore", [&] { settings_.ignore = rules(value); }},
            Key{"severities", [&] { read_severities(value); }},
            Key{"fail-on", [&] { read_fail_on(value); }},
            Key{"fail-on-unchecked", [&] { settings_.fail_on_unchecked = flag(value); }},
            Key{"nested", [&] { settings_.nested = flag(value); }},
            Key{"baseline", [&] { settings_.baseline = paths::resolve(paths::parent(file_.path()), text(value)); }},
        };
        const Key* known = first_with(keys, key.str(), &Key::name);
        if (known == nullptr) {
            const auto names = transformed(keys, [](const Key& each) { return std::string(each.name); });
            const auto meant = closest_word(key.str(), names);
            throw InputError(span_of(key.source()), fmt::format("unknown key '{}'; {}", key.str(),
                                                                meant ? "did you mean '" + *meant + "'?"
                                                                      : "the keys are " + join(names, ", ")));
        }
        try {
            known->read();
        } catch (const Error& error) {
            throw InputError(span_of(key.source()), fmt::format("{}: {}", known->name, error.what()));
        }
    }

    Settings& settings_;
    const SourceFile& file_;
    /// Has the same offsets as the file's text.
    std::string text_;
};

} // namespace

SettingsError::SettingsError(std::shared_ptr<const SourceFile> settings_file, const InputError& fault)
    : Error(fmt::format("{}:{}:{}: {}", fault.path(), fault.line(), settings_file->position(fault.where().begin).column,
                        fault.what())),
      file(std::move(settings_file)), cause(fault) {}

void Settings::complete(ReadOptions& options) const {
    if (options.configuration.empty()) options.configuration = configuration;
    if (options.preset.empty()) options.preset = preset;
    for (const Definition& definition : definitions)
        if (std::ranges::none_of(options.definitions,
                                 [&](const Definition& given) { return iequals(given.name, definition.name); }))
            options.definitions.push_back(definition);
    append_all(options.excludes, excludes);
}

void add_exclude(const std::string& written, std::string_view folder, std::vector<std::string>& excludes) {
    if (trim(written).empty()) return;
    const bool anchored = written.find_first_of("/\\") < written.size() - 1;
    excludes.push_back(paths::resolve(folder, (anchored ? "./" : "**/") + written));
    excludes.push_back(excludes.back() + "/**");
}

std::string find_settings_file(const std::string& path, const FileSystem& files) {
    for (std::string_view folder = path;; folder = paths::parent(folder)) {
        std::string candidate = paths::resolve(folder, settings_file_name);
        if (files.kind(candidate) != FileKind::missing) return candidate;
        if (paths::parent(folder) == folder) return {};
    }
}

Settings load_settings(const std::string& path, const FileSystem& files) {
    // Each number is looked up in the text from its start.
    constexpr std::size_t largest_file = std::size_t{64} << 10;
    Settings settings;
    const std::string found = find_settings_file(path, files);
    if (found.empty()) return settings;
    try {
        settings.file = std::make_shared<SourceFile>(found, files.read(found));
        if (settings.file->text().size() > largest_file) throw Error("it is larger than the limit of 64 KiB");
        SettingsReader(settings).read();
    } catch (const InputError& error) {
        throw SettingsError(settings.file, error);
    } catch (const Error& error) {
        throw Error(fmt::format("{} cannot be read: {}", found, error.what()));
    }
    return settings;
}

} // namespace cudagen
