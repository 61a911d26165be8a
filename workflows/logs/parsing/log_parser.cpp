#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/toolkits.h"
#include "workflows/logs/diagnostic.h"
#include "workflows/logs/parsing/lines.h"
#include "workflows/logs/parsing/spelling.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace cudagen::logs {
namespace {

std::optional<Version> toolkit_in(std::string_view log) {
    // A missing import names the toolkit that was wanted, not the one that is there.
    if (contains(log, "msb4019")) return std::nullopt;
    const auto version = version_after(log, "cuda compiler identification is nvidia |cuda compilation tools, release |"
                                            "toolkit/cuda/v|/cuda-|/cuda/|buildcustomizations/cuda ");
    const bool is_real =
        version && (find_toolkit(*version) != nullptr || (*version > newest_toolkit().version && version->major < 20));
    return is_real ? version : std::nullopt;
}

std::string_view build_system_in(std::string_view log) {
    if (has_any(log, "building nvcc (device) object|_generated_|findcuda.cmake:")) return "FindCUDA";
    if (has_any(log, "cmakefiles|cmake error|cmakelists.txt|compiler identification")) return "CMake";
    if (has_any(log, "cpp_extension|setup.py|building wheel|-dtorch_|running build_ext")) return "PyTorch";
    if (has_any(log, ".vcxproj|.vcproj|error msb|.targets(|.cu.obj|build started: project|1>link : |1>  "))
        return "MSBuild";
    return has_any(log, "make: |make[|makefile:") ? "Make" : "";
}

/// `log` is folded.
BuildFacts build_facts_in(std::string_view log) {
    return {toolkit_in(log), build_system_in(log),
            has_any(log, "program files|.exe|.vcxproj|.obj|.dll|error lnk|error msb|c:/|d:/")};
}

std::size_t indent_of(std::string_view line) { return std::min(line.find_first_not_of(" \t"), line.size()); }

bool is_caret_line(std::string_view line) {
    return contains(line, "^") && line.find_first_not_of(" \t~^") == std::string_view::npos;
}

/// GCC's `   18 | code`.
bool has_gutter(std::string_view line) {
    const std::size_t bar = line.find_first_not_of(" +0123456789");
    return bar != std::string_view::npos && line[bar] == '|';
}

/// What says where the next error is.
bool introduces_error(std::string_view line) {
    return starts_with_any(line, "In file included from|from /|Traceback (most") ||
           has_any(line, ": In function|: in function|: In member function|: In instantiation|:   required from") ||
           (line.ends_with(':') && has_any(line, "ld: |.o: "));
}

bool is_progress(std::string_view line) {
    return starts_with_any(line, "-- |#$ |FAILED: |Remark: |ptxas info|nvlink info") ||
           (line.starts_with('[') && has_any(line, "] Building|] Linking|] Built"));
}

/// Groups lines into diagnostics, and gives each its command.
class LogParser {
public:
    explicit LogParser(std::vector<LogLine> lines) : lines_(std::move(lines)) {}

    std::vector<Diagnostic> parse() && {
        while (next_ < lines_.size())
            read_line();
        return std::move(found_);
    }

private:
    using Level = Diagnostic::Level;
    using Tool = Diagnostic::Tool;
    using Command = std::shared_ptr<const std::string>;

    [[nodiscard]] std::string_view ahead(std::size_t count = 0) const {
        return next_ + count < lines_.size() ? std::string_view(lines_[next_ + count].text) : std::string_view();
    }

    void read_line() {
        const LogLine& line = lines_[next_++];
        const std::string_view text = trim(line.text);
        if (text.size() < 4) return;
        if (text.starts_with("File \"")) return read_stack_frame(line);
        if (introduces_error(text)) return add_to_introduction(text);
        if (is_progress(text)) return note_progress(text);
        Diagnostic diagnostic = parse_line(text);
        diagnostic.shown = {line.number, std::string(text)};
        if (diagnostic.level == Level::output && note_command(text)) return;
        if (diagnostic.tool == Tool::cmake) return read_cmake_message(std::move(diagnostic), indent_of(line.text));
        if (diagnostic.tool == Tool::compiler || diagnostic.tool == Tool::linker)
            read_details(diagnostic, indent_of(line.text));
        if (diagnostic.tool == Tool::msbuild) take_quoted_command(diagnostic);
        add(std::move(diagnostic));
    }

    void add_to_introduction(std::string_view text) { introduction_.append(text).push_back('\n'); }

    void read_stack_frame(const LogLine& line) {
        add_to_introduction(trim(line.text));
        while (indent_of(ahead()) > indent_of(line.text) && parse_line(trim(ahead())).tool == Tool::unknown)
            add_to_introduction(trim(lines_[next_++].text));
    }

    void note_progress(std::string_view text) {
        if (const std::string_view rest = text_after(text, "CMakeFiles"); contains(rest, ".dir"))
            target_ = rest.substr(1, rest.find(".dir") - 1);
        // A step that prints no command is not that of an earlier one.
        if (text.starts_with('[')) commands_.clear();
    }

    bool note_command(std::string_view text) {
        const std::string_view command = command_in(text);
        if (command.empty()) return false;
        std::string whole(command);
        while (whole.ends_with('\\') && next_ < lines_.size()) {
            whole.back() = ' ';
            whole += trim(lines_[next_++].text);
        }
        note_progress(trim(command));
        commands_.push_front(std::make_shared<const std::string>(std::move(whole)));
        constexpr std::size_t most_parallel_jobs = 64;
        if (commands_.size() > most_parallel_jobs) commands_.pop_back();
        return true;
    }

    /// MSB3721 quotes the command that the errors above it came from.
    void take_quoted_command(Diagnostic& summary) {
        const std::string_view message = summary.message;
        const std::size_t open = message.find('"');
        const std::size_t close = message.rfind('"');
        const std::string_view command = open < close ? command_in(message.substr(open + 1, close - open - 1)) : "";
        if (command.empty()) return;
        summary.command = std::make_shared<const std::string>(command);
        for (auto earlier = found_.rbegin(); earlier != found_.rend() && !earlier->command; ++earlier)
            earlier->command = summary.command;
    }

    void read_details(Diagnostic& diagnostic, std::size_t indent) {
        for (; !trim(ahead()).empty(); ++next_) {
            const std::string_view line = ahead();
            const bool is_source = has_gutter(line) || is_caret_line(line) || is_caret_line(ahead(1));
            const bool is_note = has_any(line, ": note|: message :|>>> ");
            const bool is_indented = indent_of(line) > indent + 2 && parse_line(trim(line)).level == Level::output &&
                                     command_in(trim(line)).empty();
            if (!is_source && !is_note && !is_indented) break;
            diagnostic.details.append(trim(line)).push_back('\n');
        }
    }

    /// CMake indents its message and fills each line of it as a paragraph. A pasted log may have lost the indent.
    std::vector<LogLine> read_cmake_paragraphs(std::size_t indent) {
        const bool is_indented = indent_of(ahead()) > indent;
        std::vector<LogLine> paragraphs;
        bool continues = false;
        for (; next_ < lines_.size(); ++next_) {
            const std::string_view text = trim(ahead());
            if (!text.empty() &&
                (is_indented ? indent_of(ahead()) <= indent
                             : starts_with_any(text, "-- |CMake Error|CMake Warning|Call Stack|Traceback|make|[")))
                break;
            const bool is_filled = is_indented && !text.empty() && indent_of(ahead()) <= indent + 2;
            if (continues && is_filled) paragraphs.back().text.append(" ").append(text);
            else if (!text.empty()) paragraphs.push_back({lines_[next_].number, std::string(text)});
            continues = is_filled;
        }
        return paragraphs;
    }

    /// The message may quote the output of a trial build, whose errors then are the real ones.
    void read_cmake_message(Diagnostic block, std::size_t indent) {
        const std::size_t on_first_line = block.message.size();
        for (const LogLine& paragraph : read_cmake_paragraphs(indent)) {
            Diagnostic quoted = parse_line(paragraph.text);
            quoted.shown = paragraph;
            if (quoted.tool == Tool::unknown && quoted.level == Level::output) {
                if (!is_progress(paragraph.text) && !note_command(paragraph.text) && block.message.size() < 4000)
                    block.message.append(block.message.empty() ? "" : " ").append(paragraph.text);
            } else if (block.level != Level::warning) {
                if (quoted.level == Level::error) block.level = Level::summary;
                add(std::move(quoted));
            }
        }
        if (block.message.starts_with("Error generating")) block.level = Level::summary;
        if (block.message.size() > on_first_line)
            block.shown.text.append(" ").append(trim(std::string_view(block.message).substr(on_first_line)));
        commands_.clear();
        add(std::move(block));
    }

    /// In a parallel build the last command may be another file's.
    [[nodiscard]] Command command_for(const Diagnostic& diagnostic) const {
        const bool links = diagnostic.tool == Tool::linker || diagnostic.tool == Tool::nvlink;
        const auto fitting = std::ranges::find_if(commands_, [&](const Command& command) {
            return links ? !has_any(*command, " -c | -dc | --compile | /c ")
                         : contains(*command, last_element(diagnostic.file));
        });
        if (fitting != commands_.end()) return *fitting;
        return links || commands_.empty() ? nullptr : commands_.front();
    }

    void add(Diagnostic diagnostic) {
        if (diagnostic.level != Level::output) {
            diagnostic.details.insert(0, std::exchange(introduction_, {}));
            if (!diagnostic.command) diagnostic.command = command_for(diagnostic);
            if (diagnostic.target.empty()) diagnostic.target = target_;
        }
        found_.push_back(std::move(diagnostic));
    }

    std::vector<LogLine> lines_;
    std::size_t next_ = 0;
    std::vector<Diagnostic> found_;
    /// The latest first.
    std::deque<Command> commands_;
    std::string introduction_;
    std::string target_;
};

} // namespace
} // namespace cudagen::logs

namespace cudagen {

bool ParsedLog::mentions(std::string_view alternatives) const {
    if (const bool* known = value_at(mentioned_, alternatives)) return *known;
    return mentioned_.emplace(alternatives, logs::has_any(folded, alternatives)).first->second;
}

ParsedLog parse_log(std::string_view text) {
    std::vector<LogLine> lines = logs::restore_lines(text);
    ParsedLog log;
    for (const LogLine& line : lines)
        log.folded.append(logs::folded(line.text)).push_back('\n');
    log.build = logs::build_facts_in(log.folded);
    log.diagnostics = logs::LogParser(std::move(lines)).parse();
    return log;
}

} // namespace cudagen
