#include "formats/cmake/generate/expressions.h"

#include "formats/cmake/language/targets.h"
#include "formats/cmake/values/partial.h"
#include "support/error.h"
#include "support/text/character_set.h"

#include <algorithm>

namespace cudagen::cmake {
namespace {

class Expressions {
public:
    Expressions(const Text& text, const ExpressionContext& context, int depth)
        : text_(text), chars_(text.str()), context_(context), depth_(depth) {}

    Text run() {
        Text value = read("");
        return value.empty() ? text_.substr(0, 0) : value;
    }

private:
    /// Reads up to one of `stops` that is outside any nested expression.
    Text read(std::string_view stops) {
        Text value;
        std::size_t begin = at_;
        static constexpr CharacterSet ordinary(
            [](char c) { return c != '$' && c != '<' && c != '>' && c != ':' && c != ','; });
        while ((at_ = ordinary.skip(chars_, at_)) < chars_.size() &&
               stops.find(chars_[at_]) == std::string_view::npos) {
            if (chars_.substr(at_).starts_with("$<")) {
                if (at_ > begin) value += text_.substr(begin, at_ - begin);
                value += read_expression();
                begin = at_;
            } else if (chars_.substr(at_).starts_with("<CUDA_PATH")) {
                // A real toolkit's path would hold no `>`.
                at_ = std::min(chars_.find('>', at_), chars_.size() - 1) + 1;
            } else {
                ++at_;
            }
        }
        if (at_ > begin) value += text_.substr(begin, at_ - begin);
        return value;
    }

    Text read_expression() {
        constexpr int deepest = limits::nesting_depth / 2;
        origin_ = text_.origin_at(at_);
        if (++depth_ > deepest)
            throw InputError(origin_.span ? origin_.span : context_.head.origin.span,
                             "generator expressions are nested too deeply");
        const std::size_t begin = at_;
        at_ += 2;
        const Text name = read(":>");
        Texts parameters;
        while (at_ < chars_.size()) {
            if (chars_[at_++] == '>') break;
            parameters.push_back(read(",>"));
        }
        origin_ = text_.origin_at(begin);
        Text value = chars_[at_ - 1] == '>' ? apply(name, parameters) : text_.substr(begin);
        context_.interpreter.budget.spend_on(value);
        --depth_;
        return value;
    }

    [[nodiscard]] Text make(std::string_view chars) const { return {chars, origin_}; }
    [[nodiscard]] Text unknown(std::string_view name) const { return Text::unknown(name, origin_); }

    Text apply(const Text& name, const Texts& parameters) {
        const std::string& function = name.str();
        const auto content = [&] { return join_list(parameters, ","); };
        if (!name.known()) return possible_entries(content(), unknown_cause(function));
        if (is_one_of(function,
                      {"1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "TARGET_NAME", "HOST_LINK", "SHELL_PATH"}))
            return content();
        if (is_one_of(function, {"0", "INSTALL_INTERFACE", "DEVICE_LINK"})) return {};
        if (function == "LINK_ONLY" || function == "COMPILE_ONLY")
            return context_.linking == (function == "LINK_ONLY") ? content() : Text();
        if (function == "TARGET_OBJECTS") return (make(target_objects) += content()).append(">", origin_);
        if (const auto verdict = logic(function, parameters)) return as_text(*verdict, content());
        if (const auto value = structure(function, parameters)) return *value;
        if (const Text all = content(); !all.known()) return unknown_like(all);
        if (const auto actual = setting(function))
            return parameters.empty() ? *actual : one_of(*actual, parameters, function == "CONFIG");
        if (const auto verdict = comparison(function, parameters)) return as_text(*verdict, unknown(function));
        return conversion(function, parameters).value_or(unknown("the generator expression " + function));
    }

    [[nodiscard]] Text as_text(Truth verdict, const Text& cause) const {
        return verdict == Truth::unknown ? unknown_like(cause) : make(verdict == Truth::yes ? "1" : "0");
    }

    [[nodiscard]] Text one_of(const Text& actual, std::span<const Text> choices, bool ignore_case) const {
        const auto is_it = [&](const Text& choice) {
            return ignore_case ? iequals(choice.str(), actual.str()) : choice.str() == actual.str();
        };
        return as_text(actual.known() ? truth(std::ranges::any_of(choices, is_it)) : Truth::unknown, actual);
    }

    static std::optional<Truth> logic(std::string_view function, const Texts& parameters) {
        if (parameters.empty()) return std::nullopt;
        if (function == "BOOL") return truth_of(parameters[0].str());
        if (function == "NOT") return negation(is_on(parameters[0].str()));
        if (function != "AND" && function != "OR") return std::nullopt;
        Truth verdict = truth(function == "AND");
        for (const Text& parameter : parameters)
            verdict = (function == "AND" ? both : either)(verdict, is_on(parameter.str()));
        return verdict;
    }

    /// The expressions that keep what is known of a partly unknown parameter.
    std::optional<Text> structure(std::string_view function, const Texts& parameters) {
        if (parameters.empty()) return std::nullopt;
        const Text& first = parameters[0];
        if (function == "IF" && parameters.size() == 3)
            return first.known() ? parameters[first.str() == "1" ? 1 : 2]
                                 : merge_values(parameters[1], parameters[2], unknown_cause(first.str()));
        if (function == "JOIN") {
            const Text glue = join_list(std::span(parameters).subspan(1), ",");
            context_.interpreter.budget.spend_bytes(first.size() * glue.size());
            return join_list(split_list(first), glue.str());
        }
        if (function == "LINK_LIBRARY" || function == "LINK_GROUP") return join_list(std::span(parameters).subspan(1));
        if (function == "GENEX_EVAL" || function == "TARGET_GENEX_EVAL")
            return Expressions(parameters.back(), context_, depth_).run();
        if (function == "REMOVE_DUPLICATES") {
            std::unordered_set<std::string> seen;
            Texts entries = split_list(first);
            std::erase_if(entries, [&](const Text& entry) { return !seen.insert(entry.str()).second; });
            return join_list(entries);
        }
        return std::nullopt;
    }

    [[nodiscard]] Text compiler(std::string_view language, std::string_view what) const {
        if (what == "VERSION")
            return context_.head.directory->variables.text("CMAKE_" + std::string(language) + "_COMPILER_VERSION");
        if (language == "CUDA") return make("NVIDIA");
        if (language != "C" && language != "CXX") return {};
        return make(context_.interpreter.setup.is_windows() ? "MSVC" : "GNU");
    }

    /// The expressions that give a value without parameters, and compare it with any that they have.
    [[nodiscard]] std::optional<Text> setting(std::string_view function) const {
        if (function == "CONFIG" || function == "CONFIGURATION")
            return make(context_.head.directory->variables.text("CMAKE_BUILD_TYPE").str());
        if (function == "PLATFORM_ID") return make(context_.interpreter.setup.is_windows() ? "Windows" : "Linux");
        if (function == "COMPILE_LANGUAGE") return make(context_.language);
        constexpr std::string_view infix = "_COMPILER_";
        const std::size_t at = function.find(infix);
        if (at == std::string_view::npos) return std::nullopt;
        return compiler(function.substr(0, at), function.substr(at + infix.size()));
    }

    [[nodiscard]] std::optional<Truth> comparison(std::string_view function, const Texts& parameters) const {
        if (function == "TARGET_EXISTS" && !parameters.empty())
            return target_exists(context_.interpreter, parameters[0].str());
        if (parameters.size() < 2) return std::nullopt;
        const std::string& a = parameters[0].str();
        const std::string& b = parameters[1].str();
        if (function == "STREQUAL" || function == "PATH_EQUAL") return truth(a == b);
        if (function == "EQUAL") return truth(parse_int(a) == parse_int(b));
        if (function.starts_with("VERSION_")) return truth(relation_holds(function.substr(8), compare_versions(a, b)));
        if (function == "IN_LIST")
            return is_on(one_of(parameters[0], split_list(parameters[1], Empties::keep), false).str());
        if (function != "COMPILE_LANG_AND_ID") return std::nullopt;
        return both(truth(a == context_.language),
                    is_on(one_of(compiler(a, "ID"), std::span(parameters).subspan(1), false).str()));
    }

    std::optional<Text> conversion(std::string_view function, const Texts& parameters) {
        for (const auto& [name, character] :
             {std::pair{"COMMA", ","}, {"SEMICOLON", ";"}, {"ANGLE-R", ">"}, {"QUOTE", "\""}})
            if (function == name) return make(character);
        if (parameters.empty()) return std::nullopt;
        const std::string& first = parameters[0].str();
        if (function == "LOWER_CASE") return make(to_lower(first));
        if (function == "UPPER_CASE") return make(to_upper(first));
        if (function == "TARGET_PROPERTY") return property(parameters);
        if (function == "FILTER" && parameters.size() == 3) return filter(parameters);
        if (function != "TARGET_NAME_IF_EXISTS") return std::nullopt;
        const Truth exists = target_exists(context_.interpreter, first);
        if (exists == Truth::unknown) return possible_entry(parameters[0], "the target " + first);
        return exists == Truth::yes ? parameters[0] : Text();
    }

    [[nodiscard]] std::optional<Text> filter(const Texts& parameters) const {
        const Regex* regex = context_.interpreter.regex(parameters[2].str());
        if (regex == nullptr) return std::nullopt;
        Texts entries = split_list(parameters[0]);
        std::erase_if(entries, [&](const Text& entry) {
            return regex->search(entry.str(), context_.interpreter.budget).has_value() !=
                   (parameters[1].str() == "INCLUDE");
        });
        return join_list(entries);
    }

    std::optional<Text> property(const Texts& parameters) {
        const DeclaredTarget* target = &context_.head;
        if (parameters.size() > 1) {
            const auto found = context_.interpreter.build.targets_named(parameters[0].str());
            if (found.size() != 1) return std::nullopt;
            target = found.front();
        }
        const std::string& name = parameters.back().str();
        const auto value = target->property(name);
        const bool is_requirement =
            contains(name, "COMPILE_") || name.ends_with("_DIRECTORIES") || name.ends_with("LINK_OPTIONS");
        if (!is_requirement) return value ? value->text : Text();
        // These take in what the target's libraries pass on, which is not followed here.
        constexpr int deepest_reference = 8;
        Text own = value && depth_ < deepest_reference ? Expressions(value->text, context_, depth_).run() : Text();
        const bool links = target->properties.find(name.starts_with("INTERFACE_") ? "INTERFACE_LINK_LIBRARIES"
                                                                                  : "LINK_LIBRARIES") != nullptr;
        if (links || depth_ >= deepest_reference) append_entry(own, unknown("the libraries of " + target->name));
        return own;
    }

    const Text& text_;
    std::string_view chars_;
    const ExpressionContext& context_;
    int depth_;
    std::size_t at_ = 0;
    /// Of the expression that is being applied.
    Origin origin_;
};

} // namespace

Text evaluate_expressions(const Text& text, const ExpressionContext& context) {
    context.interpreter.budget.spend_on_list(text);
    return contains(text.str(), "$<") ? Expressions(text, context, 0).run() : text;
}

} // namespace cudagen::cmake
