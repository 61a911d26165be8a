#include "formats/make/language/startup.h"

#include "formats/make/language/assignment.h"
#include "formats/make/language/environment.h"
#include "formats/make/language/expansion.h"
#include "formats/make/language/reading.h"
#include "support/collections.h"
#include "support/files/paths.h"

#include <algorithm>
#include <array>

namespace cudagen::make {
namespace {

/// As `make -p` prints them.
constexpr auto built_in_variables = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"AR", "ar"},
    {"ARFLAGS", "rv"},
    {"AS", "as"},
    {"CC", "cc"},
    {"CPP", "$(CC) -E"},
    {"CXX", "g++"},
    {"FC", "f77"},
    {"LD", "ld"},
    {"LEX", "lex"},
    {"YACC", "yacc"},
    {"RM", "rm -f"},
    {"MAKE", "make"},
    {"MAKE_VERSION", "4.3"},
    {"SHELL", "/bin/sh"},
    {"OUTPUT_OPTION", "-o $@"},
    {"COMPILE.c", "$(CC) $(CFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c"},
    {"COMPILE.cc", "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c"},
    {"COMPILE.cpp", "$(COMPILE.cc)"},
    {"COMPILE.C", "$(COMPILE.cc)"},
    {"COMPILE.f", "$(FC) $(FFLAGS) $(TARGET_ARCH) -c"},
    {"COMPILE.F", "$(FC) $(FFLAGS) $(CPPFLAGS) $(TARGET_ARCH) -c"},
    {"COMPILE.s", "$(AS) $(ASFLAGS) $(TARGET_MACH)"},
    {"COMPILE.S", "$(CC) $(ASFLAGS) $(CPPFLAGS) $(TARGET_MACH) -c"},
    {"LINK.o", "$(CC) $(LDFLAGS) $(TARGET_ARCH)"},
    {"LINK.c", "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)"},
    {"LINK.cc", "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS) $(TARGET_ARCH)"},
    {"LINK.cpp", "$(LINK.cc)"},
    {"LINK.C", "$(LINK.cc)"},
});

constexpr std::string_view built_in_rules =
    ".SUFFIXES: .out .a .ln .o .c .cc .C .cpp .p .f .F .m .r .y .l .s .S .mod .def .h .sh\n"
    ".o: ; $(LINK.o) $^ $(LOADLIBES) $(LDLIBS) -o $@\n"
    ".c: ; $(LINK.c) $^ $(LOADLIBES) $(LDLIBS) -o $@\n"
    ".cc .C .cpp: ; $(LINK.cc) $^ $(LOADLIBES) $(LDLIBS) -o $@\n"
    ".c.o: ; $(COMPILE.c) $(OUTPUT_OPTION) $<\n"
    ".cc.o: ; $(COMPILE.cc) $(OUTPUT_OPTION) $<\n"
    ".C.o: ; $(COMPILE.C) $(OUTPUT_OPTION) $<\n"
    ".cpp.o: ; $(COMPILE.cpp) $(OUTPUT_OPTION) $<\n"
    ".f.o: ; $(COMPILE.f) $(OUTPUT_OPTION) $<\n"
    ".F.o: ; $(COMPILE.F) $(OUTPUT_OPTION) $<\n"
    ".s.o: ; $(COMPILE.s) -o $@ $<\n"
    ".S.o: ; $(COMPILE.S) -o $@ $<\n"
    ".y.c: ; $(YACC) $(YFLAGS) $<\n"
    ".l.c: ; $(LEX) $(LFLAGS) -t $< > $@\n"
    ".sh: ; cat $< >$@\n";

void set_initial_variables(Process& process, const Origin& origin) {
    const Invocation& invocation = process.invocation;
    for (const auto& [name, text] : built_in_variables)
        process.globals.set(name, {.text = Text(text, {}), .setter = Setter::built_in});
    for (const char* name : {"CURDIR", "PWD"})
        define_variable(process, name, {invocation.folder, origin}, Setter::environment);
    define_variable(process, "MAKEFILE_LIST", {}, Setter::file);
    define_variable(process, "MAKELEVEL", {std::to_string(invocation.level), origin}, Setter::environment);
    if (!invocation.goals.empty())
        define_variable(process, "MAKECMDGOALS", list_of(invocation.goals), Setter::built_in);
    if (process.machine.system == OperatingSystem::windows)
        define_variable(process, "OS", {"Windows_NT", origin}, Setter::environment);
    for (const auto& [name, text] : invocation.environment) {
        process.globals.set(name, {.text = text, .setter = Setter::environment});
        process.exported.insert(name);
    }
    for (const Assignment& definition : invocation.definitions)
        assign(process, process.globals, definition, Setter::command_line);
}

void inherit_environment(Process& parent, Invocation& invocation) {
    std::set<std::string> names = parent.exported;
    const auto exports_all = [](const Rule& rule) {
        return has_item(rule.targets, ".EXPORT_ALL_VARIABLES", &Text::str);
    };
    if (parent.exports_all || std::ranges::any_of(parent.rules, exports_all))
        names.insert(parent.assigned.begin(), parent.assigned.end());
    for (const std::string& name : names)
        if (parent.scope->find(name) && !name.starts_with('.') && !name.starts_with("MAKE"))
            invocation.environment[name] = value_of(parent, name);
}

/// The value of `-C dir`, `-Cdir`, `--directory dir` or `--directory=dir`. Moves `at` to its last word.
std::optional<std::string> option_value(const Words& words, std::size_t& at, std::string_view letter,
                                        std::string_view name) {
    const std::string& word = words[at].str();
    if (word == letter || word == name) return at + 1 < words.size() ? words[++at].str() : "";
    if (word.starts_with(letter)) return word.substr(letter.size());
    if (word.starts_with(std::string(name) + '=')) return word.substr(name.size() + 1);
    return std::nullopt;
}

} // namespace

std::unique_ptr<Process> start_make(Machine& machine, Invocation invocation) {
    static const std::vector<Line> built_in_lines =
        parse_lines(Text(built_in_rules, {.kind = Origin::Kind::build_default}));
    const SourceFile& first = machine.files.load(invocation.first_makefile());
    const Origin origin = Origin::build_default_at(first.span(0, 0));
    machine.budget.move_to(origin.span);
    constexpr int most_attempts = 8;
    for (int attempt = 1;; ++attempt) {
        auto process = std::make_unique<Process>(machine, invocation);
        run_lines(*process, built_in_lines);
        set_initial_variables(*process, origin);
        for (const std::string& name : invocation.makefiles)
            read_makefile(*process, {name, origin});
        if (!process->stop || process->stop->unset.empty() || attempt == most_attempts) return process;
        for (const std::string& name : process->stop->unset)
            invocation.environment[name] = value_from_user(name, origin);
    }
}

std::string default_makefile(const std::string& folder, FileCache& files) {
    for (const char* name : {"GNUmakefile", "makefile", "Makefile"})
        if (has_item(files.list(folder), name, &FolderEntry::name)) return name;
    return {};
}

bool starts_make(const ShellCommand& command) {
    return is_one_of(paths::filename(command.words.front().str()), {"make", "gmake", "mingw32-make"});
}

Invocation sub_make_invocation(Process& parent, const ShellCommand& command) {
    Invocation invocation{.folder = command.folder,
                          .definitions = parent.invocation.definitions,
                          .level = parent.invocation.level + 1,
                          .unread = parent.invocation.unread};
    const Words& words = command.words;
    for (std::size_t at = 1; at < words.size(); ++at) {
        const Text& word = words[at];
        if (const auto folder = option_value(words, at, "-C", "--directory"))
            invocation.folder = paths::resolve(invocation.folder, *folder);
        else if (const auto file = option_value(words, at, "-f", "--file")) invocation.makefiles.push_back(*file);
        else if (auto definition = parse_assignment(word)) {
            if (!word.str().starts_with('-')) invocation.definitions.push_back(std::move(*definition));
        } else if (!word.str().starts_with('-') && word.known() && !word.empty() && !parse_int(word.str()))
            invocation.goals.push_back(word);
    }
    FileCache& files = parent.machine.files;
    if (invocation.makefiles.empty()) invocation.makefiles.push_back(default_makefile(invocation.folder, files));
    const auto is_there = [&](const std::string& name) {
        return files.kind(paths::resolve(invocation.folder, name)) == FileKind::file;
    };
    if (std::ranges::all_of(invocation.makefiles, is_there)) inherit_environment(parent, invocation);
    else invocation.makefiles.clear();
    return invocation;
}

std::string identity_of(const Invocation& invocation) {
    std::map<std::string, std::string> values;
    for (const auto& [name, text] : invocation.environment)
        values[name] = text.str();
    for (const Assignment& definition : invocation.definitions)
        values[definition.name.str()] = definition.value.str();
    std::string identity = invocation.folder + '\n' + join(invocation.makefiles, "\n");
    for (const auto& [name, text] : values)
        identity += '\n' + name + '=' + text;
    return identity;
}

} // namespace cudagen::make
