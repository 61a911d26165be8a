#include "formats/visual_studio/msbuild/evaluation/functions.h"

#include "formats/visual_studio/msbuild/evaluation/environment.h"
#include "formats/visual_studio/msbuild/evaluation/syntax.h"
#include "support/collections.h"
#include "support/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::msbuild {
namespace {

constexpr int deepest_call = 50;

/// Splits at the commas outside quotes and parentheses.
std::vector<std::string_view> split_arguments(std::string_view list) {
    std::vector<std::string_view> arguments;
    if (trim(list).empty()) return arguments;
    std::size_t begin = 0;
    for (std::size_t at = 0; at < list.size(); ++at) {
        const char c = list[at];
        if (c == '(') at = find_closing_parenthesis(list, at);
        else if (c == '\'' || c == '"' || c == '`') at = list.find(c, at + 1);
        if (at == std::string_view::npos) break;
        if (c != ',') continue;
        arguments.push_back(trim(list.substr(begin, at - begin)));
        begin = at + 1;
    }
    arguments.push_back(trim(list.substr(begin)));
    return arguments;
}

std::string_view unquoted(std::string_view argument) {
    const bool quoted =
        argument.size() >= 2 && argument.front() == argument.back() && contains("'\"`", argument.substr(0, 1));
    return quoted ? argument.substr(1, argument.size() - 2) : argument;
}

/// Follows a chain such as `Name.Split(';')[0].Trim()` from left to right.
class CallChain {
public:
    CallChain(std::string_view body, const Origin& reference, const Scope& scope)
        : rest_(trim(body)), reference_(reference), scope_(scope) {
        if (++scope_.depth > deepest_call)
            throw InputError(reference.statement,
                             fmt::format("property functions are nested more than {} deep", deepest_call));
    }

    Text evaluate() {
        if (rest_.empty()) return {"", reference_};
        if (istarts_with(rest_, "Registry:")) return Text::unknown("the registry", reference_);
        bool followed = rest_.starts_with('[') ? start_at_static_call() : start_at_property();
        while (followed && !(rest_ = trim(rest_)).empty())
            followed = rest_.starts_with('[') ? index() : method();
        if (!followed) return Text::unknown(cause_, reference_);
        if (!parts_) return {stays_unescaped_ ? value_ : escape(value_), reference_};
        for (std::string& part : *parts_)
            part = escape(part);
        return {join(*parts_, ";"), reference_};
    }

private:
    std::string_view take_name() {
        rest_ = trim(rest_);
        const auto end = std::ranges::find_if(rest_, [](char c) { return !is_word_char(c) && c != '-'; });
        const std::string_view name = rest_.substr(0, static_cast<std::size_t>(end - rest_.begin()));
        rest_ = trim(rest_.substr(name.size()));
        return name;
    }

    bool accept(const Text& text, std::string& into) {
        if (!text.known()) cause_ = unknown_cause(text.str());
        into = unescape(text.str());
        return text.known();
    }

    bool take_arguments(std::vector<std::string>& arguments) {
        if (!rest_.starts_with('(')) return true;
        const std::size_t close = find_closing_parenthesis(rest_, 0);
        if (close == std::string_view::npos) return false;
        for (const std::string_view argument : split_arguments(rest_.substr(1, close - 1)))
            if (!accept(expand_properties({unquoted(argument), reference_}, scope_), arguments.emplace_back()))
                return false;
        rest_.remove_prefix(close + 1);
        return true;
    }

    bool spell_out_roots(std::vector<std::string>& arguments) {
        for (std::string& argument : arguments) {
            if (!has_symbolic_root(argument)) continue;
            auto plain = spelled_out(argument, scope_.evaluation.session.options.toolkit);
            if (!plain) {
                cause_ = contains(argument, microsoft_root) ? "the installed Visual Studio" : installed_toolkit_cause;
                return false;
            }
            argument = std::move(*plain);
        }
        return true;
    }

    bool apply(std::span<const Function> functions, std::string_view name, Call call) {
        cause_ = fmt::format("the function {}", name.substr(name.rfind(':') + 1));
        const Function* function = first_where(functions, [&](const Function& f) { return iequals(f.name, name); });
        if (function == nullptr || !take_arguments(call.arguments) || call.size() < function->least_arguments ||
            call.size() > function->most_arguments || (!function->keeps_roots && !spell_out_roots(call.arguments)))
            return false;
        auto result = function->call(call);
        if (!result) return false;
        scope_.evaluation.spend(result->size(), reference_.statement);
        value_ = std::move(*result);
        stays_unescaped_ = is_one_of_ignoring_case(name, {"MSBuild::Unescape", "MSBuild::Escape"});
        return true;
    }

    bool start_at_property() {
        const std::string_view name = take_name();
        return !name.empty() && accept(read_property(name, reference_, scope_), value_);
    }

    bool start_at_static_call() {
        const std::size_t end = rest_.find("]::");
        if (end == std::string_view::npos) return false;
        const std::string_view type = trim(rest_.substr(1, end - 1));
        rest_.remove_prefix(end + 3);
        const std::string name = fmt::format("{}::{}", type, take_name());
        return apply(static_functions(), name, {scope_, {}});
    }

    bool split_value() {
        std::vector<std::string> separators;
        if (!take_arguments(separators) || separators.empty()) return false;
        const std::string characters = join(separators, "");
        scope_.evaluation.spend(value_.size() * sizeof(std::string), reference_.statement);
        parts_.emplace(1);
        for (const char c : value_) {
            if (characters.find(c) == std::string::npos) parts_->back() += c;
            else parts_->emplace_back();
        }
        return true;
    }

    bool method() {
        if (!rest_.starts_with('.')) return false;
        rest_.remove_prefix(1);
        const std::string_view name = take_name();
        if (!parts_)
            return iequals(name, "Split") ? split_value()
                                          : apply(string_methods(), name, {scope_, {std::move(value_)}});
        value_ = std::to_string(parts_->size());
        parts_.reset();
        return iequals(name, "Length");
    }

    bool index() {
        const std::size_t close = rest_.find(']');
        std::string written;
        if (close == std::string_view::npos ||
            !accept(expand_properties({rest_.substr(1, close - 1), reference_}, scope_), written))
            return false;
        rest_.remove_prefix(close + 1);
        const auto at = static_cast<std::size_t>(parse_int(trim(written)).value_or(-1));
        if (at >= (parts_ ? parts_->size() : value_.size())) return false;
        value_ = parts_ ? (*parts_)[at] : value_.substr(at, 1);
        parts_.reset();
        return true;
    }

    std::string_view rest_;
    Origin reference_;
    Scope scope_;
    std::string value_;
    /// In place of `value_` after Split.
    std::optional<std::vector<std::string>> parts_;
    bool stays_unescaped_ = false;
    /// Why the chain could not be followed.
    std::string cause_ = "a property function";
};

} // namespace

Text call_function(std::string_view body, const Origin& reference, const Scope& scope) {
    return CallChain(body, reference, scope).evaluate();
}

} // namespace cudagen::msbuild
