#include "formats/python/library/library.h"
#include "model/evaluation/regex.h"
#include "support/collections.h"
#include "support/files/file_cache.h"
#include "support/files/paths.h"
#include "support/text/strings.h"
#include "toolkit/toolkit_path.h"

namespace cudagen::python {
namespace {

Origin origin_of_end(const Text& path) { return path.origin_at(path.empty() ? 0 : path.size() - 1); }

Text folder_of(const Text& path) {
    const std::size_t slash = path.str().rfind('/');
    return path.substr(0, slash == std::string::npos ? 0 : std::max<std::size_t>(slash, 1));
}

Text name_of_file(const Text& path) { return path.substr(path.str().rfind('/') + 1); }

std::size_t start_of_extension(const Text& path) { return path.size() - paths::extension(path.str()).size(); }

std::string below(const std::string& folder, std::string_view name) {
    return folder + (folder.empty() || folder.ends_with('/') ? "" : "/") + std::string(name);
}

/// The project's files. What lies far from them belongs to whichever computer builds it, and is unknown.
class ProjectFiles {
public:
    ProjectFiles(Interpreter& python, const Text& path)
        : python_(python), files_(*python.machine.files), origin_(origin_of_end(path)) {}

    [[nodiscard]] std::string absolute(std::string_view path) const { return paths::resolve(python_.folder, path); }

    [[nodiscard]] bool can_see(std::string_view path) const {
        const std::string& folder = python_.folder;
        const std::size_t second_slash = folder.find('/', 1);
        const std::size_t end = second_slash == std::string::npos ? second_slash : folder.find('/', second_slash + 1);
        return is_known(path) && paths::is_inside(absolute(path), folder.substr(0, end));
    }

    [[nodiscard]] std::optional<Value> test(std::string_view name, const std::string& path) const {
        if (path.starts_with(toolkit_root()) &&
            is_one_of(path.substr(toolkit_root().size()), {"", "/bin/nvcc", "/include", "/lib64"}))
            return Value::of(true);
        if (!can_see(path)) return std::nullopt;
        const FileKind kind = files_.kind(absolute(path));
        if (kind == FileKind::missing && python_.outcome.makes_files) return std::nullopt;
        return Value::of(kind != FileKind::missing &&
                         (name == "exists" || (kind == FileKind::folder) == name.ends_with("dir")));
    }

    /// `**` stands for any number of folders if `is_recursive`.
    std::optional<Value> glob(const std::string& pattern, bool is_recursive, Value::Kind kind) {
        const std::size_t start = pattern.rfind('/', pattern.find_first_of("*?[")) + 1;
        if (!is_known(pattern) || !can_see(pattern.substr(0, start))) return std::nullopt;
        std::vector<std::string> found{pattern.substr(0, start)};
        const std::vector<std::string_view> parts = split_words(std::string_view(pattern).substr(start), "/");
        for (const std::string_view& part : parts)
            found =
                is_recursive && part == "**" ? with_subfolders(found, &part == &parts.back()) : matching(found, part);
        Value all = listed(found, kind);
        if (found.empty() && python_.outcome.makes_files)
            python_.heap.add(all, Item::any_number("the files that setup.py makes"));
        return all;
    }

    /// The names of the folders, the files, or with `missing` of both.
    Value names_in(const std::string& folder, FileKind wanted) {
        std::vector<std::string> names;
        for (const FolderEntry& entry : entries_of(folder))
            if (wanted == FileKind::missing || entry.kind == wanted) names.push_back(entry.name);
        return listed(names, Value::Kind::string);
    }

    Value walk(const std::string& top) {
        std::vector<Value> steps;
        for (const std::string& folder : with_subfolders({top}, false))
            steps.push_back(
                python_.heap.make_list({Value::of_string(folder, origin_), names_in(folder, FileKind::folder),
                                        names_in(folder, FileKind::file)},
                                       Value::Kind::tuple));
        return python_.heap.make_list(steps);
    }

private:
    const std::vector<FolderEntry>& entries_of(const std::string& folder) {
        const std::vector<FolderEntry>& entries = files_.list(absolute(folder));
        python_.budget.spend(16 + entries.size());
        return entries;
    }

    Value listed(const std::vector<std::string>& names, Value::Kind kind) {
        const auto value_of = [&](const std::string& name) { return Value{kind, {name, origin_}}; };
        return python_.heap.make_list(transformed(names, value_of));
    }

    std::vector<std::string> with_subfolders(std::vector<std::string> found, bool with_files) {
        for (std::size_t at = 0; at < found.size(); ++at)
            for (const FolderEntry& entry : entries_of(found[at]))
                if (!entry.name.starts_with('.') && (entry.kind == FileKind::folder ? !entry.is_link : with_files))
                    found.push_back(below(found[at], entry.name));
        return found;
    }

    std::vector<std::string> matching(const std::vector<std::string>& folders, std::string_view pattern) {
        std::string expression;
        for (const char c : pattern)
            expression += contains(".+()|^$\\", {&c, 1}) ? std::string{'\\', c} : std::string(1, c);
        expression = replace_all(replace_all(replace_all(expression, "*", ".*"), "?", "."), "[!", "[^");
        const std::optional<Regex> regex = Regex::compile('^' + expression + '$');
        std::vector<std::string> found;
        for (const std::string& folder : folders) {
            if (pattern == "." || pattern == "..") found.push_back(below(folder, pattern));
            for (const FolderEntry& entry : entries_of(folder))
                if (regex && entry.name.starts_with('.') == pattern.starts_with('.') &&
                    regex->search(entry.name, python_.budget))
                    found.push_back(below(folder, entry.name));
        }
        return found;
    }

    Interpreter& python_;
    FileCache& files_;
    Origin origin_;
};

std::optional<Value> call_os_path(std::string_view name, const Text& path, const Call& call) {
    const ProjectFiles files(call.python, path);
    const Origin origin = origin_of_end(path);
    const auto pair = [&](const Text& a, const Text& b) {
        return call.python.heap.make_list({Value::of(a), Value::of(b)}, Value::Kind::tuple);
    };
    if (name == "join") return Value::of(join_paths(call.arguments));
    if (!path.known()) return std::nullopt;
    if (name == "dirname") return Value::of(folder_of(path));
    if (name == "basename") return Value::of(name_of_file(path));
    if (name == "split") return pair(folder_of(path), name_of_file(path));
    if (name == "splitext")
        return pair(path.substr(0, start_of_extension(path)), path.substr(start_of_extension(path)));
    if (name == "abspath" || name == "realpath") return Value::of_string(files.absolute(path.str()), origin);
    if (name == "normpath") return Value::of_string(paths::normalize(path.str()), origin);
    if (name == "isabs") return Value::of(paths::is_absolute(path.str()));
    if (is_one_of(name, {"exists", "isdir", "isfile"})) return files.test(name, path.str());
    if (const Value start = call.argument(1, "start"); name == "relpath" && start.is_known())
        return Value::of_string(paths::relative(files.absolute(path.str()), files.absolute(start.str())), origin);
    return std::nullopt;
}

std::optional<Value> as_path(std::optional<Value> value) {
    if (value && value->is_text()) value->kind = Value::Kind::path;
    return value;
}

} // namespace

Text join_paths(const std::vector<Value>& parts) {
    Text path;
    for (const Value& part : parts) {
        const Text more = part.as_text();
        if (paths::is_absolute(more.str()) || path.empty()) path = more;
        else path.append(path.str().ends_with('/') ? "" : "/", origin_of_end(path)) += more;
    }
    return path;
}

std::optional<Value> call_file_function(std::string_view name, const Call& call) {
    Interpreter& python = call.python;
    if (!call.open_because.empty()) return std::nullopt;
    const Text path = call.arguments.empty() ? Text(".", call.origin) : call.arguments.front().as_text();
    ProjectFiles files(python, path);
    if (constexpr std::string_view module = "os.path."; name.starts_with(module))
        return call_os_path(name.substr(module.size()), path, call);
    if (name == "pathlib.Path") return as_path(Value::of(call.arguments.empty() ? path : join_paths(call.arguments)));
    if (name == "os.fspath") return Value::of(path);
    if (name == "os.getcwd") return Value::of_string(python.folder, call.origin);
    if (name == "pathlib.Path.cwd") return as_path(Value::of_string(python.folder, call.origin));
    if (name == "glob.glob" || name == "glob.iglob")
        return files.glob(path.str(), call.argument(1, "recursive").number != 0, Value::Kind::string);
    if (name == "open" && call.argument(1, "mode").str().find_first_of("wax") != std::string::npos)
        python.outcome.makes_files = true;
    if (name == "os.chdir") python.folder = path.known() ? files.absolute(path.str()) : path.str();
    if (!files.can_see(path.str())) return std::nullopt;
    if (name == "os.listdir") return files.names_in(path.str(), FileKind::missing);
    if (name == "os.walk") return files.walk(path.str());
    return std::nullopt;
}

std::optional<Value> call_path_method(const Value& path, std::string_view name, const Call& call) {
    Call on_path = call;
    on_path.arguments.insert(on_path.arguments.begin(), path);
    for (const auto& [method, function] : {std::pair{"resolve", "abspath"},
                                           {"absolute", "abspath"},
                                           {"joinpath", "join"},
                                           {"relative_to", "relpath"},
                                           {"exists", "exists"},
                                           {"is_dir", "isdir"},
                                           {"is_file", "isfile"}})
        if (name == method) return as_path(call_os_path(function, path.text, on_path));
    if (name == "as_posix") return Value::of(path.text);
    if (!is_one_of(name, {"glob", "rglob", "iterdir"})) return std::nullopt;
    const Text last = name == "iterdir" ? Text("*", call.origin) : call.argument(0, "pattern").as_text();
    const Text pattern = join_paths({path, Value::of(Text(name == "rglob" ? "**/" : "", call.origin) += last)});
    return ProjectFiles(call.python, pattern).glob(pattern.str(), true, Value::Kind::path);
}

std::optional<Value> path_attribute(const Value& path, std::string_view name, Interpreter& python) {
    if (!path.is_known()) return std::nullopt;
    const Text file = name_of_file(path.text);
    if (name == "name") return Value::of(file);
    if (name == "stem") return Value::of(file.substr(0, start_of_extension(file)));
    if (name == "suffix") return Value::of(file.substr(start_of_extension(file)));
    if (name == "parent") return as_path(Value::of(contains(path.str(), "/") ? folder_of(path.text) : Text(".", {})));
    if (name != "parents") return std::nullopt;
    std::vector<Value> parents;
    for (Text folder = folder_of(path.text); folder.size() > 1; folder = folder_of(folder)) {
        python.budget.spend_on(folder);
        parents.push_back({Value::Kind::path, folder});
    }
    return python.heap.make_list(parents, Value::Kind::tuple);
}

} // namespace cudagen::python
