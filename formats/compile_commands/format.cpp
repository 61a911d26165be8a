#include "formats/compile_commands/format.h"

#include "model/commands/command_targets.h"
#include "model/commands/words.h"
#include "support/error.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/text/json.h"
#include "support/text/source_file.h"

#include <algorithm>
#include <unordered_map>

namespace cudagen::compile_commands {
namespace {

/// The JSON library keeps no places. Its strings come in the order of the file, so this walks along beside it.
class StringPlaces {
public:
    explicit StringPlaces(const SourceFile& file) : file_(file) {}

    /// Between the quotes of the next string.
    Span next() {
        const std::string_view text = file_.text();
        const std::size_t begin = std::min(text.find('"', at_), text.size() - 1) + 1;
        for (at_ = begin; at_ < text.size() && text[at_] != '"'; ++at_)
            if (text[at_] == '\\') ++at_;
        return file_.span(begin, std::min(at_++, text.size()));
    }

    /// The strings of a value, each with its place.
    std::vector<Text> strings_of(const Json& value) {
        if (value.kind() == Json::Kind::string) return {placed(value.string(), next())};
        std::vector<Text> strings;
        for (const Json& item : value.items()) {
            if (value.kind() == Json::Kind::object) next();
            std::ranges::move(strings_of(item), std::back_inserter(strings));
        }
        return strings;
    }

private:
    /// Piece by piece between the backslashes, so that each word of a command gets its own place.
    static Text placed(const std::string& value, const Span& span) {
        const Text written(text_of(span), Origin::at(span));
        Text pieces;
        std::size_t begin = 0;
        for (std::size_t at = 0; (at = written.str().find('\\', at)) != std::string::npos; at += 2) {
            pieces += written.substr(begin, at - begin);
            begin = at + 1;
        }
        pieces += written.substr(begin);
        return pieces.str() == value ? pieces : Text(value, Origin::at(span));
    }

    const SourceFile& file_;
    std::size_t at_ = 0;
};

Json parse_entries(const SourceFile& file) {
    Json entries;
    try {
        entries = Json::parse(file.text());
    } catch (const Error& error) {
        throw InputError(file.span(0, 0), std::string("this is not valid JSON: ") + error.what());
    }
    if (entries.kind() != Json::Kind::array)
        throw InputError(file.span(0, 0), "a compilation database is a JSON array of commands");
    return entries;
}

struct DatabaseEntry {
    std::vector<Text> arguments;
    Text command;
    std::string directory;
};

DatabaseEntry read_entry(const Json& written, StringPlaces& places, const SourceFile& file) {
    DatabaseEntry entry{.directory = paths::resolve(paths::parent(file.path()), written["directory"].string())};
    Span start = file.span(0, 0);
    for (std::size_t i = 0; i < written.keys().size(); ++i) {
        const Span key = places.next();
        if (i == 0) start = key;
        std::vector<Text> strings = places.strings_of(written.items()[i]);
        if (written.keys()[i] == "arguments") entry.arguments = std::move(strings);
        else if (written.keys()[i] == "command" && !strings.empty()) entry.command = strings.front();
    }
    if (entry.arguments.empty() && entry.command.empty())
        throw InputError(start, R"(each entry of a compilation database needs "command" or "arguments")");
    return entry;
}

struct Database {
    std::vector<ShellCommand> commands;
    bool is_windows = false;
};

/// Throws an InputError for a file that is no compilation database.
Database read_database(const SourceFile& file, FileCache& files) {
    const Json entries = parse_entries(file);
    StringPlaces places(file);
    Database database;
    for (const Json& written : entries.items()) {
        DatabaseEntry entry = read_entry(written, places, file);
        const bool is_windows = entry.directory.size() > 1 && entry.directory[1] == ':';
        database.is_windows = database.is_windows || is_windows;
        if (entry.arguments.empty() && is_windows)
            entry.arguments = split_command_line(entry.command, Quoting::windows);
        if (entry.arguments.empty())
            std::ranges::move(split_shell_line(entry.command, entry.directory, files),
                              std::back_inserter(database.commands));
        else database.commands.push_back({std::move(entry.arguments), entry.directory});
    }
    // An option that every command repeats has one cause, so it is reported once, where it first stands.
    std::unordered_map<std::string, Text> first_uses;
    for (ShellCommand& command : database.commands) {
        std::string before;
        for (Text& word : command.words) {
            const std::string with_option = word.str().starts_with('-') ? word.str() : before + ' ' + word.str();
            before = word.str();
            word = first_uses.try_emplace(with_option, word).first->second;
        }
    }
    return database;
}

FileRole role_of(std::string_view path) {
    return paths::filename(path) == "compile_commands.json" ? FileRole::fallback : FileRole::none;
}

Configuration configuration_of(const SourceFile& file, const ReadOptions& options, FileCache& files) {
    const Database database = read_database(file, files);
    std::vector<ToolCommand> commands;
    for (const ShellCommand& command : database.commands) {
        ToolCommand& parsed = commands.emplace_back(parse_tool_command(command, files));
        // A database lists compilations, whether or not they say -c.
        if (parsed.step != ToolCommand::Step::none) parsed.step = ToolCommand::Step::compile;
    }
    Configuration configuration{.name = database.is_windows ? "Default|windows" : "Default|linux",
                                .origin = Origin::build_default_at(file.span(0, 0)),
                                .system = database.is_windows ? OperatingSystem::windows : OperatingSystem::gnu_linux};
    const auto may_be_generated = [&](const std::string& path) {
        return paths::is_inside(path, paths::parent(file.path()));
    };
    add_command_targets(commands, options, files, may_be_generated, configuration);
    // The path of nvcc says what the build found when it was configured, not what the project demands.
    configuration.toolkit.pinned = false;
    return configuration;
}

void read_databases(const std::vector<std::string>& paths, const ReadOptions& options, FileCache& files,
                    Workspace& workspace) {
    for (const std::string& path : paths) {
        try {
            auto project = std::make_unique<Project>(Project{.path = path, .build_system = &format()});
            Configuration configuration = configuration_of(files.load(path), options, files);
            if (options.selects(configuration.name)) project->configurations.push_back(std::move(configuration));
            workspace.projects.push_back(std::move(project));
        } catch (const InputError& error) {
            workspace.failures.push_back({.project = path, .where = error.where(), .message = error.what()});
        }
    }
}

Conventions conventions_of(const Configuration& /*configuration*/) {
    return {
        .wording = {.set_architectures = "name your GPU in the build that wrote this file, so that nvcc gets -arch"},
        .is_generated = true};
}

} // namespace

const BuildSystem& format() {
    static constexpr BuildSystem definition{.name = "compilation database",
                                            .file_names = "compile_commands.json",
                                            .role_of = role_of,
                                            .read = read_databases,
                                            .conventions = conventions_of};
    return definition;
}

} // namespace cudagen::compile_commands
