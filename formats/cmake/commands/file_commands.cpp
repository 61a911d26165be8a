#include "formats/cmake/commands/commands.h"
#include "formats/cmake/values/partial.h"
#include "formats/cmake/values/truth.h"
#include "model/source_kind.h"
#include "support/files/paths.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

/// CMake's wildcards also have `[a-z]`, which FileCache's lack; they are matched by a regular expression afterwards.
struct GlobPattern {
    std::string wildcards;
    std::string regex;

    GlobPattern(std::string_view pattern, bool recursive) {
        const std::size_t name = pattern.rfind('/') + 1;
        bool has_class = false;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            const char c = pattern[at];
            if (recursive && at == name) add("**/", "(.*/)?");
            const std::size_t close = c == '[' && at >= name ? pattern.find(']', at + 2) : std::string_view::npos;
            if (close != std::string_view::npos) {
                add("?", replace_all(pattern.substr(at, close + 1 - at), "[!", "[^"));
                has_class = true;
                at = close;
            } else if (c == '*') {
                if (!wildcards.ends_with('*')) add("*", "[^/]*");
            } else {
                add({&c, 1}, c == '?' ? "[^/]" : std::string{'\\', c});
            }
        }
        regex = has_class ? "^" + regex + "$" : "";
    }

private:
    void add(std::string_view as_wildcard, std::string_view as_regex) {
        wildcards += as_wildcard;
        regex += as_regex;
    }
};

std::vector<std::string> matching_paths(Interpreter& interpreter, const std::string& written, bool recursive,
                                        bool with_folders) {
    FileCache& files = interpreter.files.cache;
    const bool ignore_case = interpreter.setup.is_windows();
    const GlobPattern pattern(written, recursive);
    std::vector<std::string> found = files.glob(pattern.wildcards, ignore_case);
    interpreter.budget.spend(recursive ? 1000 : 20);
    const std::string folder(paths::parent(pattern.wildcards));
    if (with_folders && folder.find_first_of("*?") == std::string::npos)
        for (const FolderEntry& entry : files.list(folder))
            if (entry.kind == FileKind::folder &&
                paths::matches_glob(entry.name, paths::filename(pattern.wildcards), ignore_case))
                found.push_back(folder + "/" + entry.name);
    const Regex* regex = pattern.regex.empty() ? nullptr : interpreter.regex(pattern.regex);
    std::erase_if(found, [&](const std::string& path) {
        interpreter.budget.spend(4);
        return interpreter.files.is_in_build_folder(path) ||
               (regex != nullptr && !regex->search(path, interpreter.budget));
    });
    return found;
}

void run_glob(Interpreter& interpreter, const Call& call) {
    const bool recursive = call[0] == "GLOB_RECURSE";
    bool with_folders = !recursive;
    std::string base;
    Texts found;
    for (std::size_t at = 2; at < call.size(); ++at) {
        if (call[at] == "RELATIVE") {
            base = paths::normalize(call[++at]);
        } else if (call[at] == "LIST_DIRECTORIES") {
            with_folders = is_true_constant(call[++at]);
        } else if (!is_one_of(call[at], {"CONFIGURE_DEPENDS", "FOLLOW_SYMLINKS"})) {
            const Item pattern = item_of(interpreter.absolute(call.text(at)));
            if (!interpreter.files.is_visible(pattern.text.str()) || !is_known(base)) {
                found.push_back(call.unknown_result());
                continue;
            }
            for (const std::string& path : matching_paths(interpreter, pattern.text.str(), recursive, with_folders))
                found.push_back(
                    Item{{base.empty() ? path : paths::relative(path, base), pattern.text.origin()}, pattern.doubt}
                        .marked());
        }
    }
    std::ranges::stable_sort(found, {}, &Text::str);
    found.erase(std::ranges::unique(found, {}, &Text::str).begin(), found.end());
    interpreter.variables.set(call[1], join_list(found));
}

std::size_t number_after(const Keywords& keywords, std::string_view keyword, int otherwise) {
    return static_cast<std::size_t>(parse_int(keywords.one(keyword).str()).value_or(otherwise));
}

std::optional<Text> lines_of(Interpreter& interpreter, const Text& content, const Keywords& keywords) {
    const Regex* regex = keywords.has("REGEX") ? interpreter.regex(keywords.one("REGEX").str()) : nullptr;
    if (keywords.has("REGEX") && regex == nullptr) return std::nullopt;
    const std::size_t most = number_after(keywords, "LIMIT_COUNT", -1);
    const std::size_t shortest = number_after(keywords, "LENGTH_MINIMUM", 0);
    interpreter.budget.spend(static_cast<std::size_t>(std::ranges::count(content.str(), '\n')));
    std::vector<std::string_view> lines = split(content.str(), '\n');
    if (lines.back().empty()) lines.pop_back();
    Texts kept;
    for (std::string_view line : lines) {
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (kept.size() == most) break;
        if (line.size() < shortest || (regex != nullptr && !regex->search(line, interpreter.budget))) continue;
        interpreter.budget.spend_on(kept.emplace_back(replace_all(line, ";", "\\;"), part_of(content, line).origin()));
    }
    return join_list(kept);
}

void run_read(Interpreter& interpreter, const Call& call) {
    const Keywords keywords(call.from(3), {"REGEX", "LIMIT_COUNT", "LENGTH_MINIMUM", "OFFSET", "LIMIT", "HEX",
                                           "ENCODING", "NEWLINE_CONSUME", "NO_HEX_CONVERSION"});
    std::optional<Text> content = interpreter.files.read(interpreter.absolute(call.text(1)).str());
    if (keywords.has("HEX") || keywords.has("NEWLINE_CONSUME") || !call.known()) content.reset();
    if (content) {
        interpreter.budget.spend_on(*content);
        if (call[0] == "STRINGS") content = lines_of(interpreter, *content, keywords);
        else content = content->substr(number_after(keywords, "OFFSET", 0), number_after(keywords, "LIMIT", -1));
    }
    if (content && contains(content->str(), "\r\n"))
        content = Text(replace_all(content->str(), "\r\n", "\n"), content->origin());
    const std::string cause = "the file " + readable(paths::filename(call[1]));
    interpreter.variables.set(call[2], content.value_or(Text::unknown(cause, call.origin())));
}

/// Turns each `#cmakedefine` and `#cmakedefine01` into what its variable makes of it.
Text with_cmakedefines(Interpreter& interpreter, const Text& text, const Call& call) {
    if (!text.known() || !contains(text.str(), "cmakedefine")) return text;
    std::string lines;
    for (const std::string_view line : split(text.str(), '\n')) {
        const std::string_view directive = trim(line).starts_with('#') ? trim(trim(line).substr(1)) : "";
        const auto words = split_words(directive, " \t");
        if (words.size() < 2 || !is_one_of(words[0], {"cmakedefine", "cmakedefine01"})) {
            lines.append(line) += '\n';
            continue;
        }
        const std::string name(words[1].substr(0, words[1].find('(')));
        const Value* value = interpreter.variables.find(name);
        if (value != nullptr && (value->maybe_unset || !value->text.known())) return call.unknown_result();
        const bool is_on = value != nullptr && !is_false_constant(value->text.str());
        if (words[0] == "cmakedefine01") lines += "#define " + name + (is_on ? " 1\n" : " 0\n");
        else if (is_on) lines.append("#define").append(directive.substr(words[0].size())) += '\n';
        else lines += "/* #undef " + name + " */\n";
    }
    return {lines, call.text(0).origin()};
}

/// Remembers a file instead of writing it.
void pretend_to_write(Interpreter& interpreter, std::string_view folder, const Text& path, Text content) {
    if (!path.known()) return;
    const std::string full = paths::resolve(folder, path.str());
    if (is_header(full) && !interpreter.build.written_files.mentions(full))
        interpreter.build.written_headers.push_back(full);
    interpreter.build.written_files.set(full, std::move(content));
}

void run_write(Interpreter& interpreter, const Call& call) {
    const Directory& directory = interpreter.directory();
    const Keywords keywords(call.from(1), {"OUTPUT", "CONTENT"});
    if (call[0] == "WRITE") {
        pretend_to_write(interpreter, directory.source, call.text(1), join_list(call.from(2), ""));
    } else if (call[0] == "APPEND") {
        const std::string path = interpreter.absolute(call.text(1)).str();
        interpreter.build.written_files.append(path, join_list(call.from(2), ""), "");
    } else if (call[0] == "CONFIGURE") {
        pretend_to_write(
            interpreter, directory.binary, keywords.one("OUTPUT"),
            configure_text(interpreter, with_cmakedefines(interpreter, keywords.one("CONTENT"), call), call));
    } else if (call[0] == "GENERATE") {
        pretend_to_write(interpreter, directory.binary, keywords.one("OUTPUT"), call.unknown_result());
    } else {
        pretend_to_write(interpreter, directory.source, call.text(call[0] == "TOUCH" ? 1 : 2), call.unknown_result());
    }
}

void run_file_path(Interpreter& interpreter, const Call& call) {
    const bool relative = call[0] == "RELATIVE_PATH";
    const Keywords keywords(call.from(3), {"BASE_DIRECTORY"});
    std::string path;
    if (relative) {
        path = paths::relative(paths::normalize(call[3]), paths::normalize(call[2]));
        if (path == ".") path.clear();
    } else if (call[0] == "REAL_PATH") {
        path = paths::resolve(interpreter.resolve(keywords.one("BASE_DIRECTORY").str()), call[1]);
    } else {
        path = replace_all(call[1], "\\", "/");
        if (path.size() > 1 && path.ends_with('/')) path.pop_back();
    }
    const Origin origin = call.text(relative ? 3 : 1).origin();
    interpreter.variables.set(call[relative ? 1 : 2], call.known() ? Text(path, origin) : call.unknown_result());
}

void run_file(Interpreter& interpreter, const Call& call) {
    const std::string& verb = call[0];
    if (verb.starts_with("GLOB")) run_glob(interpreter, call);
    else if (verb == "READ" || verb == "STRINGS") run_read(interpreter, call);
    else if (verb.ends_with("_PATH")) run_file_path(interpreter, call);
    else if (is_one_of(verb, {"WRITE", "APPEND", "CONFIGURE", "GENERATE", "TOUCH", "DOWNLOAD", "COPY_FILE", "RENAME"}))
        run_write(interpreter, call);
    else if (is_one_of(verb, {"MD5", "SIZE", "TIMESTAMP", "READ_SYMLINK"}) || verb.starts_with("SHA"))
        interpreter.variables.set(call[2], call.unknown_result());
    if (!is_one_of(verb, {"DOWNLOAD", "UPLOAD", "LOCK", "RENAME", "COPY_FILE", "CREATE_LINK"})) return;
    for (std::size_t at = 2; at + 1 < call.size(); ++at)
        if (is_one_of(call[at], {"STATUS", "LOG", "RESULT", "RESULT_VARIABLE"}))
            interpreter.variables.set(call[at + 1], call.unknown_result());
}

void run_configure_file(Interpreter& interpreter, const Call& call) {
    // Only scripts and headers are ever read back.
    std::optional<Text> content;
    if (call[1].ends_with(".cmake") || is_header(call[1]))
        content = interpreter.files.read(interpreter.absolute(call.text(0)).str());
    if (content) interpreter.budget.spend_on(*content);
    if (content && !call.has("COPYONLY"))
        content = configure_text(interpreter, with_cmakedefines(interpreter, *content, call), call);
    pretend_to_write(interpreter, interpreter.directory().binary, call.text(1),
                     content.value_or(call.unknown_result()));
}

void run_aux_source_directory(Interpreter& interpreter, const Call& call) {
    const std::string folder = interpreter.absolute(call.text(0)).str();
    if (!interpreter.files.is_visible(folder)) return interpreter.variables.append(call[1], call.unknown_result(), ";");
    for (const FolderEntry& entry : interpreter.files.cache.list(folder))
        if (entry.kind == FileKind::file &&
            is_one_of(paths::extension(entry.name), {".c", ".C", ".c++", ".cc", ".cpp", ".cxx", ".cu"}))
            interpreter.variables.append(call[1], {call[0] + "/" + entry.name, call.text(0).origin()}, ";");
}

} // namespace

void add_file_commands(CommandTable& table) {
    table["file"] = run_file;
    table["configure_file"] = run_configure_file;
    table["aux_source_directory"] = run_aux_source_directory;
}

} // namespace cudagen::cmake
