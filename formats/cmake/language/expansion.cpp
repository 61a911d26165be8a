#include "formats/cmake/language/expansion.h"

#include "formats/cmake/language/interpreter.h"
#include "formats/cmake/values/partial.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text/character_set.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

constexpr CharacterSet plain_in_argument([](char c) { return c != '$' && c != '\\' && c != '\r'; });
constexpr CharacterSet plain_in_reference([](char c) { return c != '}' && plain_in_argument(c); });

class Expander {
public:
    Expander(Interpreter& interpreter, const MacroArguments* macro, const Origin& origin, std::string_view text)
        : interpreter_(interpreter), macro_(macro), origin_(origin), text_(text) {
        const std::string_view written = text_of(origin.span);
        const std::less_equal<> not_after;
        in_file_ = not_after(written.data(), text.data()) &&
                   not_after(text.data() + text.size(), written.data() + written.size());
    }

    Text run() { return read(0); }
    [[nodiscard]] Text whole() const { return {text_, origin_of(0, text_.size())}; }

private:
    [[nodiscard]] Origin origin_of(std::size_t begin, std::size_t end) const {
        if (!in_file_ || text_.empty()) return origin_;
        return {origin_.span.file->span_of(text_.substr(begin, end - begin)), origin_.statement};
    }

    /// Reads to the end of the text, or inside a reference to its closing brace.
    Text read(int depth) {
        if (depth > limits::nesting_depth) throw InputError(origin_.span, "references are nested too deeply");
        Text value;
        while (at_ < text_.size()) {
            const std::size_t begin = at_;
            at_ = (depth > 0 ? plain_in_reference : plain_in_argument).skip(text_, at_);
            if (at_ > begin) value.append(text_.substr(begin, at_ - begin), origin_of(begin, at_));
            if (at_ == text_.size() || text_[at_] == '}') break;
            if (text_[at_] == '$') read_reference(value, depth);
            else read_escape(value, depth > 0);
        }
        if (value.empty()) return {{}, origin_of(0, text_.size())};
        return value;
    }

    void read_escape(Text& value, bool in_name) {
        const std::size_t begin = at_;
        const std::string_view rest = text_.substr(at_);
        std::string_view meaning = rest.substr(1, 1);
        at_ = std::min(at_ + 2, text_.size());
        if (rest.starts_with('\r')) {
            at_ = begin + 1;
            meaning = rest.starts_with("\r\n") ? "" : "\r";
        } else if (meaning == "\n" || rest.starts_with("\\\r\n")) {
            at_ = begin + rest.find('\n') + 1;
            meaning = {};
        } else if (const std::size_t known = std::string_view("tnr").find(meaning); known != std::string_view::npos) {
            meaning = meaning.empty() ? "\\" : std::string_view("\t\n\r").substr(known, 1);
        } else if ((meaning == ";" && !in_name) || is_word_char(meaning.front())) {
            meaning = rest.substr(0, 2);
        }
        value.append(meaning, origin_of(begin, at_));
    }

    void read_reference(Text& value, int depth) {
        const std::size_t begin = at_;
        std::string_view kind = text_.substr(at_ + 1, 6);
        kind = kind.substr(0, kind.find('{') + 1);
        if (!is_one_of(kind, {"{", "ENV{", "CACHE{"})) {
            ++at_;
            value.append("$", origin_of(begin, at_));
            return;
        }
        at_ += kind.size() + 1;
        Text computed;
        std::string_view name = text_.substr(at_, plain_in_reference.skip(text_, at_) - at_);
        const bool plain = text_.substr(at_ + name.size()).starts_with('}');
        if (plain) at_ += name.size();
        else name = (computed = read(depth + 1)).str();
        at_ = std::min(at_ + 1, text_.size());

        const Origin reference = origin_of(begin, at_);
        Variables& variables = interpreter_.variables;
        if (!is_known(name)) add(value, unknown_like(computed), reference);
        else if (kind == "ENV{") add(value, variables.environment_text(name), reference);
        else if (kind == "CACHE{") add(value, variables.cache.text(name), reference);
        else if (const Text* argument = plain && macro_ != nullptr ? value_at(*macro_, name) : nullptr)
            add_argument(value, *argument, reference);
        else if (name == "CMAKE_CURRENT_LIST_LINE") value.append(line_number(), reference);
        else add(value, variables.text(name), reference);
    }

    [[nodiscard]] std::string line_number() const {
        return std::to_string(origin_.span.file->position(origin_.span.begin).line);
    }

    /// CMake pastes a macro's argument into the text, so what it holds is evaluated once more.
    void add_argument(Text& value, const Text& argument, const Origin& reference) {
        if (!contains(argument.str(), "${") && !contains(argument.str(), "\\")) add(value, argument, reference);
        else add(value, Expander(interpreter_, nullptr, reference, argument.str()).run(), reference);
    }

    void add(Text& value, const Text& part, const Origin& reference) {
        interpreter_.budget.spend_on(part);
        if (part.empty()) return;
        if (part.origin_at(0) == Origin{}) value.append(part.str(), reference);
        else value += part;
    }

    Interpreter& interpreter_;
    const MacroArguments* macro_;
    Origin origin_;
    std::string_view text_;
    /// False for code that the project put together, whose text is not at its span.
    bool in_file_ = false;
    std::size_t at_ = 0;
};

Text value_of_argument(Interpreter& interpreter, const Command& command, const Argument& argument) {
    const Origin origin{argument.span, command.span};
    if (argument.kind == Argument::Kind::bracket && !argument.literal)
        return {replace_all(argument.text, "\r\n", "\n"), origin};
    if (!argument.literal) return Expander(interpreter, interpreter.macro_arguments(), origin, argument.text).run();
    auto& [remembered, value] =
        interpreter.literals[(std::hash<const void*>()(&argument) / sizeof(Argument)) % interpreter.literals.size()];
    if (std::exchange(remembered, &argument) != &argument)
        value = Expander(interpreter, nullptr, origin, argument.text).whole();
    return value;
}

/// `set(LIST ${LIST} more)` would take a long list apart only to join it again, each time that it grows.
bool is_joined_again(Interpreter& interpreter, const Command& command, const Texts& before, const Text& list) {
    constexpr std::size_t long_list = 200;
    if (list.size() < long_list || command.name != "set" || before.size() != 1 || interpreter.is_redefined("set"))
        return false;
    interpreter.budget.spend_bytes(4 * list.size());
    // Assignments of CUDA's variables are observed entry by entry, and the environment takes only one.
    return !contains(before[0].str(), "CUDA_") && !contains(before[0].str(), "{") && is_plain_list(list.str()) &&
           !contains(list.str(), "CACHE") && !list.str().ends_with("PARENT_SCOPE");
}

} // namespace

void expand_argument(Interpreter& interpreter, const Command& command, const Argument& argument, Texts& values) {
    interpreter.budget.spend_bytes(argument.text.size());
    Text value = value_of_argument(interpreter, command, argument);
    if (argument.kind == Argument::Kind::unquoted && value.str().find(';') != std::string::npos &&
        !is_joined_again(interpreter, command, values, value)) {
        interpreter.budget.spend_on_list(value);
        split_list_into(values, value);
    } else if (argument.kind != Argument::Kind::unquoted || !value.empty()) {
        values.push_back(std::move(value));
    }
}

Text configure_text(Interpreter& interpreter, const Text& text, const Call& call) {
    const bool at_only = call.has("@ONLY");
    const bool escapes_quotes = call.has("ESCAPE_QUOTES");
    const std::string& chars = text.str();
    const auto is_name_char = [](char c) { return is_word_char(c) || c == '.' || c == '-' || c == '+' || c == '/'; };
    static constexpr CharacterSet no_at([](char c) { return c != '@'; });
    static constexpr CharacterSet no_at_or_dollar([](char c) { return c != '@' && c != '$'; });
    Text configured;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = (at_only ? no_at : no_at_or_dollar).skip_many(chars, at)) < chars.size();) {
        const bool braced = chars[at] == '$';
        const std::size_t begin = at + (braced ? 2 : 1);
        std::size_t end = begin;
        while (end < chars.size() && is_name_char(chars[end]))
            ++end;
        if (end == begin || end >= chars.size() || chars[end] != (braced ? '}' : '@') ||
            (braced && chars[at + 1] != '{')) {
            ++at;
            continue;
        }
        const Text& value = interpreter.variables.text(std::string_view(chars).substr(begin, end - begin));
        interpreter.budget.spend_on(value);
        configured += text.substr(done, at - done);
        if (escapes_quotes) configured.append(replace_all(value.str(), "\"", "\\\""), value.origin());
        else configured += value;
        at = done = end + 1;
    }
    return configured += text.substr(done);
}

} // namespace cudagen::cmake
