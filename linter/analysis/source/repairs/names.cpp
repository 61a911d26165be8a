#include "linter/analysis/source/repairs/names.h"

#include "linter/analysis/source/repairs/stand_ins.h"
#include "model/edit/text_edit.h"
#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api_index.h"
#include "toolkit/removed_api.h"
#include "toolkit/toolkits.h"

#include <fmt/core.h>

namespace cudagen::source {
namespace name_repairs {

using Edits = std::vector<Intent>;

/// A name at one of the places where it is written.
struct Written {
    const FileLayout& code;
    /// The last of its tokens.
    const Token* token;
    std::string_view name;
    const ApiFacts& facts;

    /// With its namespace.
    [[nodiscard]] const Token* first() const {
        if (!contains(name, "::")) return token;
        return token[-3].is("::") && !token[-4].is_identifier() ? token - 3 : token - 2;
    }
    [[nodiscard]] Span span() const { return code.span_of(first(), token); }
    [[nodiscard]] bool is_in_macro() const { return !code.directive_around(token).empty(); }
    /// Empty if it is not called.
    [[nodiscard]] std::vector<Tokens> arguments() const {
        return split_list(token[1].is('(') ? inside(token + 1) : Tokens());
    }
    /// An `#if` condition that holds from that release on, or else before it.
    [[nodiscard]] std::string version_test(std::string_view comparison, Version release) const {
        return fmt::format("{} {} {}", version_macro(), comparison, cudart_version(release));
    }
    [[nodiscard]] std::string_view version_macro() const {
        return facts.library == "cuda" ? "CUDA_VERSION" : "CUDART_VERSION";
    }
};

Span after(const FileLayout& code, const Token& token) { return edit::end_of(code.span_of(&token, &token)); }

Edits use_stand_in(const Written& written, const StandIn& stand_in, const std::vector<const Token*>& all_uses) {
    const Token* token = written.token;
    const std::vector<Tokens> arguments = written.arguments();
    const bool lacks_last = arguments.size() + 1 == stand_in.parameters;
    if ((stand_in.parameters != 0 && arguments.size() != stand_in.parameters && !lacks_last) ||
        (written.name == "thrust::identity" && (!token[1].is('<') || token[2].is('>'))))
        return {};
    Edits edits{Intent::replace_text(written.span(), std::string(stand_in.name))};
    if (lacks_last) edits.push_back(Intent::replace_text(after(written.code, token[token[1].partner]), ", 0"));
    const Helper helper{stand_in.name, stand_in.needs, stand_in.definition};
    if (!helper.definition.empty())
        if (const auto definition = define_helper(written.code, helper, all_uses)) edits.push_back(*definition);
    return edits;
}

/// `struct Twice : public thrust::unary_function<int, int> {` loses its base class.
Edits drop_base_class(const Written& written) {
    const Token* first = written.first();
    if (is_one_of(first[-1].text(), {"public", "protected", "private"})) --first;
    const Tokens all = written.code.tokens();
    const auto open = static_cast<std::size_t>(written.token + 1 - all.data());
    const auto end = written.token[1].is('<') ? skip_template_arguments(all, open) : std::nullopt;
    const std::string_view text = written.code.file().text();
    const bool uses_its_types = contains(text, "result_type") || contains(text, "argument_type");
    if (!end || !first[-1].is_any(":,") || uses_its_types) return {};
    const Token* next = all.data() + *end;
    const SourceFile& file = written.code.file();
    if (next->is('{')) return {Intent::replace_text(file.span(first[-2].end, next[-1].end), "")};
    return next->is(',') ? Edits{Intent::replace_text(file.span(first->begin, next[1].begin), "")} : Edits();
}

bool ends_with_jump(const Token* semicolon) {
    if (!semicolon->is(';')) return false;
    const Token* first = semicolon;
    while (!first[-1].is_any(";:{}"))
        --first;
    return first->is("return") || first->is("break");
}

/// A `case` for a constant that is gone stays for the toolkits that have it.
Edits guard_case(const Written& written) {
    const Token* label = written.token - 1;
    const Token* last = written.token + 1;
    const Token* block = written.code.bracket_around(label);
    if (!label->is("case") || !last->is(':') || block == nullptr || written.is_in_macro()) return {};
    const auto ends_case = [&](const Token* token) {
        return token == block + block->partner || token->is("case") || token->is("default") || token->is('#');
    };
    const Token* before = label - 1;
    while (!written.code.directive_around(before).empty())
        --before;
    // The statements go too, unless another case falls through into them.
    if (before == block || ends_with_jump(before))
        while (!ends_case(last + 1))
            last += 1 + std::max(last[1].partner, 0);
    return put_under_condition(
        written.code, label, last,
        fmt::format("defined({}) && {}", written.version_macro(), written.version_test("<", written.facts.removed_in)));
}

/// Where a parameter was added that may be null, the statement is written once for each side of that release.
Edits pass_null(const Written& written, const ParameterChange& change, std::size_t index) {
    const std::vector<Tokens> arguments = written.arguments();
    if (arguments.size() <= index || arguments.size() > change.counts_before.back() || arguments[index].empty())
        return {};
    const FileLayout& code = written.code;
    const SourceFile& file = code.file();
    const std::size_t at = arguments[index].front().begin;
    if (written.is_in_macro()) return {Intent::replace_text(file.span(at, at), "NULL, ")};
    const Token* open = written.token + 1;
    for (const Token* outer = nullptr; (outer = code.bracket_around(open)) != nullptr && outer->is('(');)
        open = outer;
    const Token* last = open + open->partner;
    while (!last->is(';') && code.next_line_after(last) == 0)
        ++last;
    const Token* first = open;
    while (!edit::starts_line(code.span_of(first, first)) && first != code.tokens().data())
        --first;
    const std::size_t begin = file.span_of(file.line_at(first->begin)).begin;
    const std::size_t end = file.span_of(file.line_at(last->begin)).end;
    const std::string_view lines = file.text().substr(begin, end - begin);
    // The brace of a block follows both forms, so that editors still find its partner.
    const bool opens_block = lines.ends_with('{');
    const std::string_view old_form = opens_block ? lines.substr(0, lines.find_last_not_of("{ \t") + 1) : lines;
    const std::string brace = opens_block ? fmt::format("\n{}{{", edit::indent_of(code.span_of(first, first))) : "";
    // A directive, a block or a comment that goes on below cannot be written twice.
    const auto count = [&](std::string_view part) { return old_form.size() - replace_all(old_form, part, "").size(); };
    if (code.branch_of(first) != code.branch_of(last) || count("/*") != count("*/") || count("{") != count("}") ||
        trim(old_form).starts_with('}') || old_form.ends_with('\\'))
        return {Intent::replace_text(file.span(at, at), "NULL, ")};
    return {Intent::replace_text(file.span(begin, end),
                                 fmt::format("#if {}\n{}NULL, {}\n#else\n{}\n#endif{}",
                                             written.version_test(">=", change.release), old_form.substr(0, at - begin),
                                             old_form.substr(at - begin), old_form, brace))};
}

Edits repair_at(const Written& written, const std::vector<const Token*>& all_uses) {
    if (const std::string_view successor = successor_of(written.name); !successor.empty())
        return {Intent::replace_text(written.span(), std::string(successor))};
    if (const StandIn* stand_in = find_stand_in(written.name)) return use_stand_in(written, *stand_in, all_uses);
    if (is_one_of(written.name, {"thrust::unary_function", "thrust::binary_function"})) return drop_base_class(written);
    if (const auto index = added_null_argument(written.name); index && written.facts.parameters)
        return pass_null(written, *written.facts.parameters, *index);
    return guard_case(written);
}

Edits repair_header(const FileLayout& code, std::string_view header, const Span& where) {
    if (header == "thrust/optional.h") {
        const Tokens line = code.directive_around(code.token_at(where.begin));
        Edits edits =
            line.empty() ? Edits() : put_under_condition(code, line.data(), &line.back(), "THRUST_VERSION < 300000");
        if (!edits.empty()) edits.front().value.insert(0, "#include <thrust/version.h>\n");
        return edits;
    }
    const std::string_view successor = successor_of(header);
    const std::size_t at = text_of(where).find(header);
    if (successor.empty() || at == std::string_view::npos) return {};
    // The successor is included just above.
    const std::string_view text = where.file->text();
    const std::size_t line = text.rfind('\n', where.begin) + 1;
    const std::size_t end = text.find('\n', where.begin);
    if (trim(text.substr(0, line)).ends_with("\n#include <" + std::string(successor) + '>') &&
        end != std::string_view::npos && trim(text.substr(0, end)).ends_with('>'))
        return {Intent::replace_text(where.file->span(line, end + 1), "")};
    return {
        Intent::replace_text(where.file->span_of(text_of(where).substr(at, header.size())), std::string(successor))};
}

/// Repairs those of the name's uses in the file that are wanted.
template <class IsWanted>
void add_repairs(const FileLayout& code, std::string_view name, IsWanted is_wanted, Edits& edits) {
    const std::vector<const Token*> uses = written_uses(code, name);
    for (const Token* use : uses)
        if (is_wanted(use)) append_all(edits, repair_at({code, use, name, *find_api(name)}, uses));
}

} // namespace name_repairs

std::vector<Intent> repair_name(const Unit& unit, std::string_view name, const Span& where) {
    using namespace name_repairs;
    const ApiFacts* facts = find_api(name);
    const FileLayout* own = layout_of(unit, *where.file);
    if (facts == nullptr || own == nullptr) return {};
    if (facts->kind == ApiFacts::Kind::header) return repair_header(*own, name, where);
    Edits edits;
    const std::string_view last_word = split_words(name, ":").back();
    if (text_of(where) == last_word) {
        add_repairs(*own, name, [&](const Token* use) { return use->begin == where.begin; }, edits);
        return edits;
    }
    for (const IncludedFile& file : unit.files) {
        if (!contains(file.outline->file->text(), last_word)) continue;
        const FileLayout& code = layout_of(*file.outline);
        // It may also be among the macro's arguments.
        const auto is_behind_it = [&](const Token* use) {
            return !code.directive_around(use).empty() || where.contains(code.span_of(use, use));
        };
        add_repairs(code, name, is_behind_it, edits);
    }
    return edits;
}

} // namespace cudagen::source
