#include "source/outline/outline.h"

#include "source/tokens/expression.h"
#include "support/limits.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace cudagen::source {
namespace {

/// A longer statement is a table; its first tokens tell its name and type.
constexpr std::size_t longest_global = 100;

struct Enclosure {
    bool is_class = false;
    bool is_template = false;
    bool is_unnamed_namespace = false;
    int depth = 0;
};

/// What stands before a `{` or a `;`, outside any function.
struct Head {
    /// Of a function: the indices of its name and of the parenthesis that follows.
    std::optional<std::size_t> name;
    std::size_t parameters = 0;
    bool is_template = false;
    bool is_class = false;
    bool is_namespace = false;
    bool has_initializer = false;
    /// After the parameters, `:` or `->` has been seen.
    bool past_declarator = false;
};

bool is_in_capitals(const Token& token) {
    return token.is_identifier() && token.text().size() > 3 &&
           std::ranges::none_of(token.text(), [](char c) { return c != to_upper(c); });
}

std::uint32_t reference_parameters(Tokens parameters) {
    const auto is_reference = [](const Token& token) { return token.is('&') || token.is("&&"); };
    if (std::ranges::none_of(parameters, is_reference)) return 0;
    std::uint32_t references = 0;
    std::uint32_t bit = 1;
    for (const Tokens parameter : split_list(parameters, Function::parameters_told_apart)) {
        if (std::ranges::any_of(parameter, is_reference) && !read_parameter(parameter).is_const) references |= bit;
        bit <<= 1U;
    }
    return references;
}

/// Reads the statements outside functions. It skips what it does not know, to the next `;` or `}`.
class FileScopeReader {
public:
    FileScopeReader(Outline& outline, Tokens tokens) : outline_(outline), tokens_(tokens) {}

    void read(std::size_t begin, std::size_t end, const Enclosure& enclosure) {
        Head head;
        for (std::size_t at = begin; at < end;) {
            const Token& token = tokens_[at];
            if (token.is(';')) {
                read_statement(begin, at, head, enclosure);
            } else if (token.is('{') && !opens_initializer(at, head)) {
                read_braces(begin, at, head, enclosure);
            } else if (!token.is('}')) {
                at = extend(head, at, begin, end);
                continue;
            }
            begin = at = index_after(tokens_, at);
            head = {};
        }
    }

private:
    [[nodiscard]] bool opens_initializer(std::size_t at, const Head& head) const {
        if (head.has_initializer) return true;
        if (at == 0 || head.is_namespace || (head.is_class && !head.name)) return false;
        const Token& before = tokens_[at - 1];
        if (!head.name) return before.is_identifier() || before.is(']');
        // In `A() : b{1} {`, the body is the brace that follows a bracket.
        const std::size_t after = index_after(tokens_, at);
        return head.past_declarator && (before.is_identifier() || before.is('>')) && after < tokens_.size() &&
               tokens_[after].is_any(",{");
    }

    /// Takes the token at `at` into the head, and returns the index of the next.
    std::size_t extend(Head& head, std::size_t at, std::size_t begin, std::size_t end) const {
        const Token& token = tokens_[at];
        if (token.is("template") && at + 1 < end) {
            head.is_template = true;
            return tokens_[at + 1].is('<') ? skip_template_arguments(tokens_, at + 1).value_or(at + 2) : at + 1;
        }
        if (head.has_initializer || head.past_declarator) return index_after(tokens_, at);
        if (token.is("operator")) return extend_by_operator(head, at, end);
        if (token.is("namespace") || token.kind == Token::Kind::string) {
            head.is_namespace = at + 1 < end && (token.is_name() || tokens_[at + 1].is('{'));
        } else if (token.is(Role::specifier) && is_one_of(token.text(), {"class", "struct", "union"})) {
            head.is_class = true;
            head.name.reset();
        } else if (token.is('=')) {
            head.has_initializer = true;
        } else if (token.is(':') || token.is("->")) {
            head.past_declarator = head.name.has_value() && !is_access_label(at - 1);
        } else if (token.is_identifier() && at + 1 < end) {
            const std::size_t next =
                tokens_[at + 1].is('<') ? skip_template_arguments(tokens_, at + 1).value_or(at + 1) : at + 1;
            const bool is_attribute = is_in_capitals(token) && at > begin && (head.name || head.is_class);
            if (next < end && tokens_[next].opens('(') && !is_attribute) {
                head.name = at;
                head.parameters = next;
            }
            return next;
        }
        return index_after(tokens_, at);
    }

    [[nodiscard]] bool is_access_label(std::size_t at) const {
        return is_one_of(tokens_[at].text(), {"public", "protected", "private"});
    }

    std::size_t extend_by_operator(Head& head, std::size_t at, std::size_t end) const {
        std::size_t open = at + 2;
        while (open < end && !tokens_[open].is_any("(;{"))
            ++open;
        if (open < end && tokens_[open].opens('(')) {
            head.name = at;
            head.parameters = open;
        }
        return std::min(open, end);
    }

    void read_braces(std::size_t begin, std::size_t open, const Head& head, const Enclosure& enclosure) {
        if (head.name && !head.is_namespace) {
            read_function(begin, open, head, enclosure);
        } else if (tokens_[open].partner != 0 && (head.is_namespace || head.is_class) &&
                   enclosure.depth < limits::nesting_depth) {
            read(open + 1, partner_of(tokens_, open),
                 {.is_class = !head.is_namespace,
                  .is_template = enclosure.is_template || head.is_template,
                  .is_unnamed_namespace = enclosure.is_unnamed_namespace || tokens_[open - 1].is("namespace"),
                  .depth = enclosure.depth + 1});
        }
    }

    void read_function(std::size_t begin, std::size_t open, const Head& head, const Enclosure& enclosure) {
        const Token& name = tokens_[*head.name];
        if (tokens_[open].partner == 0) {
            // A macro may open a block that one out of view closes.
            if (name.certain && !name.from_macro && !is_in_capitals(name))
                outline_.problem = fmt::format("has a function, {}, whose closing brace was not found", name.text());
            return;
        }
        Function& function = add_function(begin, head, enclosure);
        function.read_definition(tokens_.subspan(head.parameters, index_after(tokens_, open) - head.parameters));
        if (!function.body && launches(function))
            outline_.problem = fmt::format("has a function, {}, that is too long to check", name.text());
    }

    void read_statement(std::size_t begin, std::size_t end, const Head& head, const Enclosure& enclosure) {
        const Tokens statement = tokens_.subspan(begin, end - begin);
        const bool is_prototype = head.name && !statement[0].is("typedef") && !has_value_arguments(head);
        if (is_prototype) add_function(begin, head, enclosure);
        else if (!enclosure.is_class && !head.is_template) add_globals(statement);
    }

    /// `dim3 block(16, 16);` is no function.
    [[nodiscard]] bool has_value_arguments(const Head& head) const {
        return tokens_[head.parameters + 1].kind == Token::Kind::number ||
               (*head.name > 0 && tokens_[*head.name - 1].is("dim3") && tokens_[head.parameters].partner > 1);
    }

    void add_globals(Tokens statement) {
        const Tokens start = statement.first(std::min(statement.size(), longest_global));
        const std::size_t count = read_declaration(start).size();
        for (std::size_t i = 0; i < count; ++i) {
            Global& global = outline_.globals.emplace_back(Global{{start.begin(), start.end()}, {}});
            global.variable = std::move(read_declaration(global.tokens)[i]);
            if (start.size() < statement.size()) global.variable.initializer = {};
        }
    }

    Function& add_function(std::size_t begin, const Head& head, const Enclosure& enclosure) {
        const Token& name = tokens_[*head.name];
        const Tokens specifiers = tokens_.subspan(begin, *head.name - begin);
        const auto has = [&](std::initializer_list<std::string_view> words) {
            return std::ranges::any_of(specifiers, [&](const Token& token) {
                return token.is(Role::specifier) && is_one_of(token.text(), words);
            });
        };
        Function& function = outline_.functions.emplace_back();
        function.name = name.word;
        function.where = outline_.file->span(name.begin, name.end);
        if (has({"__global__"})) function.space = Space::kernel;
        else if (has({"__device__"})) function.space = has({"__host__"}) ? Space::host_device : Space::device;
        function.certain = name.certain;
        function.references = reference_parameters(inside(tokens_, head.parameters));
        function.is_template = head.is_template || enclosure.is_template;
        function.is_member = enclosure.is_class || (!specifiers.empty() && specifiers.back().is("::"));
        function.is_local =
            function.is_template || enclosure.is_class || enclosure.is_unnamed_namespace ||
            has({"static", "inline", "constexpr", "__inline", "__inline__", "__forceinline", "__forceinline__"});
        function.has_unknown_specifier = std::ranges::any_of(
            specifiers, [](const Token& token) { return !token.certain || is_in_capitals(token) || token.is("weak"); });
        return function;
    }

    Outline& outline_;
    Tokens tokens_;
};

bool is_notable(const Function& function) {
    if (function.body || function.device_lambda || function.name->text == "atomicAdd") return true;
    if (!function.defined) return function.runs_on_device() && function.space != Space::kernel && !function.is_template;
    return function.runs_on_device() &&
           std::ranges::any_of(function.calls, [](const Call& call) { return call.name->feature != nullptr; });
}

/// As in `run(launch_small)`, `{ns::launch<4>, …}` or `return &launch;`.
bool stands_as_value(Tokens tokens, std::size_t at) {
    std::size_t first = at;
    while (first > 2 && tokens[first - 1].is("::"))
        first -= 2;
    if (first == 0 || at + 1 == tokens.size() ||
        !(tokens[first - 1].is_any("(,=&{?:<)") || tokens[first - 1].is("return")))
        return false;
    const std::size_t next = tokens[at + 1].is('<') ? skip_template_arguments(tokens, at + 1).value_or(at + 1) : at + 1;
    return next < tokens.size() && tokens[next].is_any(",);}:>");
}

bool has_offset_within_braces(Tokens tokens, const std::vector<std::uint32_t>& offsets) {
    for (std::size_t at = 0; at < tokens.size(); at = index_after(tokens, at)) {
        if (!tokens[at].is('{')) continue;
        const auto next = std::ranges::lower_bound(offsets, tokens[at].begin);
        if (next != offsets.end() && *next < tokens[partner_of(tokens, at)].begin) return true;
    }
    return false;
}

} // namespace

Outline Outline::read(const SourceFile& file, Tokens tokens, const std::vector<std::uint32_t>& includes) {
    Outline outline;
    outline.file = &file;
    FileScopeReader(outline, tokens).read(0, tokens.size(), {});
    for (Function& function : outline.functions) {
        const auto next = std::ranges::lower_bound(includes, function.where.begin);
        function.opaque = function.opaque || (next != includes.end() && *next < function.end);
    }
    outline.toolkit_names = ToolkitNames::find(tokens);
    outline.functions.shrink_to_fit();
    outline.includes_within_braces = has_offset_within_braces(tokens, includes);
    outline.make_indices(tokens);
    return outline;
}

void Outline::make_indices(Tokens tokens) {
    auto& [function_keys, global_keys, caller_keys, value_keys] = keys_;
    for (std::size_t at = 0; at < tokens.size(); ++at)
        if (tokens[at].is_identifier() && stands_as_value(tokens, at)) value_keys.push_back({tokens[at].word, 0});
    for (std::uint32_t i = 0; i < functions.size(); ++i) {
        function_keys.push_back({functions[i].name, i});
        if (functions[i].certain && is_notable(functions[i])) notable.push_back(i);
        bool calls_toolkit = false;
        for (const Call& call : functions[i].calls) {
            caller_keys.push_back({call.name, i});
            calls_toolkit = calls_toolkit || call.name->library != nullptr || call.name->role == Role::runtime_function;
        }
        if (calls_toolkit) toolkit_callers.push_back(i);
    }
    for (std::uint32_t i = 0; i < globals.size(); ++i)
        global_keys.push_back({globals[i].variable.name->word, i});
    for (std::vector<Key>& table : keys_) {
        std::ranges::sort(table, {}, [](const Key& key) { return std::pair(key.name, key.index); });
        table.erase(std::ranges::unique(table).begin(), table.end());
        table.shrink_to_fit();
    }
}

std::span<const Outline::Key> Outline::find(Table table, const Word* name) const {
    return std::ranges::equal_range(keys(table), name, {}, &Key::name);
}

bool Outline::is_skipped(std::size_t offset) const {
    return std::ranges::any_of(gaps, [&](const Gap& gap) {
        return gap.text.data() == file->text().data() + gap.offset && gap.offset <= offset &&
               offset < gap.offset + gap.text.size();
    });
}

bool Outline::gap_mentions(std::uint32_t begin, std::uint32_t end, std::string_view part,
                           bool (*counts)(std::string_view name)) const {
    const auto is_wanted = [&](std::string_view name) { return icontains(name, part) && counts(name); };
    const auto mentions = [&](std::string_view text) {
        return icontains(text, part) &&
               (counts == nullptr || std::ranges::any_of(split_words(text, " \t\r\n(){}<>,;:=!&|"), is_wanted));
    };
    // Every use of a macro brings the same text of all its definitions.
    std::unordered_set<const char*> searched;
    const char* latest = nullptr;
    return std::any_of(std::ranges::lower_bound(gaps, begin, {}, &Gap::offset),
                       std::ranges::lower_bound(gaps, std::max(begin, end), {}, &Gap::offset), [&](const Gap& gap) {
                           return gap.text.data() != std::exchange(latest, gap.text.data()) &&
                                  searched.insert(gap.text.data()).second && mentions(gap.text);
                       });
}

} // namespace cudagen::source
