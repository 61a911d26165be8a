#include "generator/templates/renderer.h"

#include "generator/cmake/script.h"
#include "model/source_kind.h"
#include "model/xml/escaping.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/limits.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace cudagen::generator {
namespace {

constexpr std::string_view delimiter = "@@";

/// Fit for an attribute too.
std::string in_xml(std::string_view text) { return replace_all(escape_xml(text), "\"", "&quot;"); }

std::string escape_for(std::string_view path, std::string_view value) {
    const std::string_view extension = paths::extension(path);
    if (is_one_of_ignoring_case(extension, {".props", ".targets", ".vcxproj", ".csproj"}))
        return in_xml(escape_msbuild(value));
    if (is_one_of_ignoring_case(extension, {".xml", ".natvis", ".html"})) return in_xml(value);
    if (iequals(extension, ".cmake") || iequals(paths::filename(path), "CMakeLists.txt")) return escape_cmake(value);
    if (source_kind(path) != SourceKind::other || is_one_of_ignoring_case(extension, {".json", ".toml", ".py", ".cs"}))
        return replace_all(replace_all(value, "\\", "\\\\"), "\"", "\\\"");
    return std::string(value);
}

class Renderer {
public:
    Renderer(std::string_view text, const TemplateValues& values, std::string_view path)
        : text_(text), values_(values), path_(path) {}

    std::string run() {
        while ((tag_ = text_.find(delimiter, done_)) != std::string_view::npos) {
            const std::size_t close = text_.find(delimiter, tag_ + delimiter.size());
            if (close == std::string_view::npos)
                fail("'@@' is never closed; write '@@@@' for the characters themselves");
            const std::string_view tag = text_.substr(tag_ + delimiter.size(), close - tag_ - delimiter.size());
            if (!tag.empty() && contains("#^/", tag.substr(0, 1))) section(tag, close + delimiter.size());
            else substitute(tag, close + delimiter.size());
        }
        if (!open_.empty()) {
            tag_ = open_.back().offset;
            fail(fmt::format("the section '{}' is never closed", open_.back().name));
        }
        emit(text_.substr(done_));
        return std::move(output_);
    }

private:
    struct Section {
        std::string_view name;
        std::size_t offset = 0;
        bool shown = false;
    };

    [[noreturn]] void fail(const std::string& message) const {
        throw Error(fmt::format("{}:{}: {}", path_, std::ranges::count(text_.substr(0, tag_), '\n') + 1, message));
    }

    template <class Map> const typename Map::mapped_type& look_up(const Map& map, std::string_view name) const {
        if (const auto* found = value_at(map, name)) return *found;
        const auto known = transformed(map, [](const auto& entry) { return entry.first; });
        constexpr std::size_t longest_quote = 40;
        fail(fmt::format("unknown name '{}'; there are {}", name.substr(0, longest_quote), join_in_words(known)));
    }

    [[nodiscard]] bool shown() const { return open_.empty() || open_.back().shown; }

    void emit(std::string_view part) {
        if (shown()) output_ += part;
        if (output_.size() > limits::file_bytes) fail("the result is larger than the limit of 64 MiB");
    }

    void substitute(std::string_view name, std::size_t end) {
        emit(text_.substr(done_, tag_ - done_));
        emit(name.empty() ? std::string(delimiter) : escape_for(path_, look_up(values_.texts, name)));
        done_ = end;
    }

    void section(std::string_view tag, std::size_t end) {
        std::size_t begin = tag_;
        while (begin > done_ && (text_[begin - 1] == ' ' || text_[begin - 1] == '\t'))
            --begin;
        const std::size_t line_end = end + (text_.substr(end).starts_with('\r') ? 1 : 0);
        const bool alone = (begin == 0 || text_[begin - 1] == '\n') && text_.substr(line_end).starts_with('\n');
        emit(text_.substr(done_, (alone ? begin : tag_) - done_));
        done_ = alone ? line_end + 1 : end;

        const std::string_view name = tag.substr(1);
        if (tag.front() == '/') {
            if (open_.empty() || open_.back().name != name) fail(fmt::format("no section '{}' is open here", name));
            open_.pop_back();
            return;
        }
        const bool holds = look_up(values_.flags, name) == (tag.front() == '#');
        open_.push_back({name, tag_, holds && shown()});
    }

    std::string_view text_;
    const TemplateValues& values_;
    std::string_view path_;
    std::string output_;
    std::vector<Section> open_;
    /// Where the current tag starts, and how much of the text has been dealt with.
    std::size_t tag_ = 0;
    std::size_t done_ = 0;
};

} // namespace

std::string render(std::string_view text, const TemplateValues& values, std::string_view path) {
    return Renderer(text, values, path).run();
}

} // namespace cudagen::generator
