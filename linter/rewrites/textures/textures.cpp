#include "linter/rewrites/rewrites.h"
#include "linter/rewrites/textures/modes.h"
#include "linter/rewrites/textures/texture_header.h"
#include "model/edit/text_edit.h"
#include "source/tokens/expression.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudagen::rewrites {

using namespace source;

namespace {

/// These work on a reference's address, which an object cannot stand in for.
bool handles_reference_by_address(std::string_view name) {
    return is_one_of(name, {"textureReference", "surfaceReference", "cudaGetTextureReference",
                            "cudaGetSurfaceReference", "cudaGetTextureAlignmentOffset"});
}

bool is_about_references(const Finding* finding) {
    return is_one_of(finding->subject, {"texture", "surface"}) || find_binding_function(finding->subject) != nullptr ||
           handles_reference_by_address(finding->subject);
}

bool uses_references(const Outline* outline) {
    if (!mentions(*outline, {"texture", "surface", "cudaBind", "cudaUnbind"})) return false;
    return std::ranges::any_of(code_of(*outline).tokens(), [](const Token& token) {
        return ((token.is("texture") || token.is("surface")) && (&token)[1].is('<')) ||
               (token.text().starts_with("cuda") && find_binding_function(token.text()) != nullptr);
    });
}

/// Sources that share a file with references have to change together.
struct UnitGroup {
    std::vector<const Unit*> units;
    std::set<const SourceFile*> files;
};

std::vector<UnitGroup> groups_of(const std::vector<const Unit*>& units) {
    std::vector<UnitGroup> groups;
    for (const Unit* unit : units) {
        UnitGroup joined{{unit}};
        for (const Outline* outline : filtered(files_of({unit}), uses_references))
            joined.files.insert(outline->file);
        if (joined.files.empty()) continue;
        const auto is_apart = [&](const UnitGroup& group) {
            return std::ranges::none_of(group.files,
                                        [&](const SourceFile* file) { return joined.files.contains(file); });
        };
        for (const UnitGroup& group : std::ranges::stable_partition(groups, is_apart)) {
            append_all(joined.units, group.units);
            joined.files.insert(group.files.begin(), group.files.end());
        }
        std::erase_if(groups, std::not_fn(is_apart));
        groups.push_back(std::move(joined));
    }
    return groups;
}

bool is_in_class(const WrittenCode& code, const Token* token) {
    if (code.routine_around(token) != nullptr) return false;
    const Token* first = code.tokens().data();
    while (token > first && !token->is('{'))
        token += token->partner < 0 ? token->partner - 1 : -1;
    if (token <= first) return false;
    for (--token; !token->is_any(";{}"); --token)
        if (token->is("struct") || token->is("class")) return true;
    return false;
}

/// What holds for all of a configuration's sources.
struct Surroundings {
    HelperHeader header;
    /// The references that some file declares `extern`.
    std::set<std::string_view> shared_names;
    /// The name in a call that asks the driver API for a reference.
    std::vector<Span> looked_up_by_driver;
};

Surroundings surroundings_of(const std::vector<const Outline*>& files) {
    const std::vector<const Outline*> users = filtered(files, uses_references);
    Surroundings found{HelperHeader(texture_header_name, texture_header_text, files, users)};
    const References references(users);
    for (const TypeUse& use : references.type_uses())
        for (const Tokens variable : use.variables)
            if (use.has("extern")) found.shared_names.insert(variable[0].text());
    for (const Outline* outline : files)
        if (mentions(*outline, {"cuModuleGetTexRef", "cuModuleGetSurfRef"}))
            for (const Token& token : code_of(*outline).tokens())
                if (token.is("cuModuleGetTexRef") || token.is("cuModuleGetSurfRef"))
                    found.looked_up_by_driver.push_back(code_of(*outline).span_of(&token));
    return found;
}

bool is_project_code(const Outline* outline) { return paths::filename(outline->file->path()) != texture_header_name; }

class TextureRewrite {
public:
    TextureRewrite(const std::vector<const Unit*>& units, const Surroundings& surroundings)
        : units_(units), files_(filtered(files_of(units), is_project_code)), surroundings_(surroundings),
          references_(files_) {}

    void offer_to(const std::vector<Finding*>& findings) {
        for (const Span& call : surroundings_.looked_up_by_driver)
            rewrite_.refuse(call, "the driver API looks a reference up by its name",
                            "make an object with cuTexObjectCreate or cuSurfObjectCreate, and pass it to the kernel");
        include_header();
        for (const TypeUse& use : references_.type_uses())
            rewrite_type(use);
        for (const Outline* outline : files_) {
            const WrittenCode& code = code_of(*outline);
            rewrite_modes(references_, code, rewrite_);
            for (const Token& token : code.tokens()) {
                rewrite_binding(code, &token);
                if (!token.is("textureReference") || !rewrite_general_parameter(code, &token))
                    look_for_obstacle(*outline, &token);
            }
        }
        rewrite_.offer_to(findings_in(findings, files_));
    }

private:
    void include_header() {
        std::vector<const Outline*> users;
        for (const TypeUse& use : references_.type_uses())
            if (use.type[0].is("texture") || use.type[0].is("surface")) users.push_back(use.outline);
        // A header that is included inside a namespace would take the helpers in there.
        for (const Unit* unit : units_)
            if (std::ranges::any_of(unit->files, [](const auto& file) { return file.outline->includes_within_braces; }))
                users.push_back(unit->files.front().outline);
        users.erase(std::ranges::unique(users).begin(), users.end());
        for (const Outline* user : users)
            surroundings_.header.include_at(code_of(*user), user->after_includes, rewrite_);
    }

    void rewrite_type(const TypeUse& use) {
        const WrittenCode& code = code_of(*use.outline);
        const Token& name = use.type[0];
        if (!use.variables.empty() && (is_in_class(code, &name) || use.variables.front().data()[1].is_any("<") ||
                                       use.variables.front().data()[1].is("::")))
            return refuse(*use.outline, use.type, "a reference is a member of a class", "declare it outside the class");
        if (!use.variables.empty() && use.has("const"))
            return refuse(*use.outline, use.type, "a reference is const", "leave 'const' out");
        const bool is_in_gpu_memory = use.has("__device__") || use.has("__constant__");
        const auto is_shared = [&](Tokens variable) { return surroundings_.shared_names.contains(variable[0].text()); };
        std::string specifiers;
        if (!use.variables.empty() && !is_in_gpu_memory) {
            // Every source had its own copy of a reference in a header.
            const bool has_linkage =
                use.has("static") || use.has("extern") || std::ranges::any_of(use.variables, is_shared);
            specifiers = has_linkage ? "__constant__ " : "static __constant__ ";
        }
        const std::size_t begin = (&name)[-1].is("::") ? (&name)[-1].begin : name.begin;
        if (name.is("surface"))
            rewrite_.replace(code.file.span(begin, use.type.back().end), specifiers + "cudaSurfaceObject_t");
        else if (name.is("texture")) rewrite_.replace(code.file.span(begin, name.end), specifiers + "TypedTexture");
        else if (!specifiers.empty()) rewrite_.insert(code.file, begin, specifiers);
        for (const Tokens variable : use.variables)
            rewrite_initializer(code, use, variable);
    }

    /// A variable in the GPU's memory can have no constructor.
    void rewrite_initializer(const WrittenCode& code, const TypeUse& use, Tokens variable) {
        const Tokens name = pasted_name_from(variable.data());
        if (name.size() >= variable.size()) return;
        const Tokens initializer = variable.subspan(name.size());
        const std::vector<Tokens> modes =
            initializer[0].is('(') ? split_list(inside(initializer, 0)) : std::vector<Tokens>();
        const auto is_default = [](Tokens mode) {
            return mode.size() == 1 &&
                   is_one_of(mode[0].text(), {"0", "false", "cudaFilterModePoint", "cudaAddressModeClamp"});
        };
        constexpr std::size_t most_modes = 3;
        if (!modes.empty() && std::ranges::all_of(modes, is_default)) {
            rewrite_.replace(code.file.span(name.back().end, initializer.back().end), "");
        } else if (modes.empty() || modes.size() > most_modes || use.variables.size() > 1) {
            refuse(*use.outline, initializer, "a reference has an initializer", "set its modes in a function instead");
        } else {
            const bool is_in_macro = code.routine_around(name.data()) != nullptr;
            rewrite_.replace(code.file.span(name.back().end, initializer[0].end),
                             fmt::format(";{1}static const bool {0}{2}HasModes = setTextureModes({0}, ",
                                         text_of(code.span_of(name)), is_in_macro ? " " : "\n",
                                         is_in_macro ? "##" : ""));
        }
    }

    void rewrite_binding(const WrittenCode& code, const Token* name) {
        const BindingFunction* function =
            name->text().starts_with("cuda") ? find_binding_function(name->text()) : nullptr;
        if (function == nullptr) return;
        rewrite_.replace(code.span_of(name), std::string(function->successor));
        // The C functions take the addresses of the reference and of the format.
        const Tokens reference = argument_after(code, name, function->reference);
        if (reference.empty() || !reference[0].is('&')) return;
        rewrite_.replace(code.span_of(reference.data()), "");
        const Tokens format = argument_after(code, name, function->format);
        if (format.empty()) return;
        if (format[0].is('&')) rewrite_.replace(code.span_of(format.data()), "");
        else rewrite_.insert(code.file, format[0].begin, "*");
    }

    /// A function that takes any reference becomes a template, which its callers have to see.
    bool rewrite_general_parameter(const WrittenCode& code, const Token* type) {
        if (type[-1].is("struct") && type[1].is(';')) {
            rewrite_.replace(edit::with_own_lines(code.span_of({type - 1, 3})), "");
            return true;
        }
        const Token* open = type;
        while (!open->is_any("(;{}"))
            open += open->partner < 0 ? open->partner - 1 : -1;
        const Token* head = open - 1;
        while (open->is('(') && !head[-1].is_any(";{}:)"))
            --head;
        const auto defines_it = [&](const Outline* outline) {
            return std::ranges::any_of(code_of(*outline).routines(),
                                       [&](const Routine& one) { return one.name->is(open[-1].text()); });
        };
        const auto forbids_template = [](const Token& token) {
            return is_one_of(token.text(), {"template", "virtual", "extern"});
        };
        const bool is_head = open->opens('(') && !head[-1].is(')') && code.routine_around(head) == nullptr;
        if (!is_head || !type[1].is('&') || units_.size() != 1 || std::ranges::none_of(files_, defines_it) ||
            std::ranges::any_of(head, open, forbids_template) || references_.names().empty() ||
            std::ranges::count(open, open + open->partner, type->word, &Token::word) != 1)
            return false;
        rewrite_.insert(code.file, head->begin, "template <class AnyTexture> ");
        rewrite_.replace(code.span_of({type[-1].is("struct") ? type - 1 : type, type + 1}), "AnyTexture");
        return true;
    }

    void look_for_obstacle(const Outline& outline, const Token* token) {
        const WrittenCode& code = code_of(outline);
        if (token->is_name() && handles_reference_by_address(token->text()))
            refuse(outline, {token, 1}, fmt::format("{} is used", token->text()), "name the reference itself there");
        if (token->is("<<<") && token->partner > 0)
            for (const Tokens argument : split_list(inside(token + token->partner + 1)))
                if (argument.size() == 1 && is_declared(argument[0].text()) && references_.is_reference(code, argument))
                    refuse(outline, argument, "a reference is passed to a kernel", "let the kernel name it");
        if (token->kind == Token::Kind::string && contains(token->text(), "tex.") && contains(token->text(), "["))
            for (const std::string_view word : split_words(token->text(), " \t,[]{}"))
                if (is_declared(word))
                    refuse(outline, {token, 1}, "assembly code names a reference", "fetch with tex2D or its kin there");
    }

    void refuse(const Outline& outline, Tokens where, std::string reason, std::string_view remedy) {
        if (!outline.is_skipped(where.front().begin))
            rewrite_.refuse(code_of(outline).span_of(where), std::move(reason),
                            fmt::format("{}, and run the fix again", remedy));
    }

    [[nodiscard]] bool is_declared(std::string_view name) const { return references_.names().contains(name); }

    const std::vector<const Unit*>& units_;
    std::vector<const Outline*> files_;
    const Surroundings& surroundings_;
    References references_;
    Rewrite rewrite_;
};

} // namespace

void fix_texture_references(const RuleContext& context, const std::vector<Finding*>& findings) {
    const std::vector<Finding*> own = filtered(findings, is_about_references);
    if (own.empty()) return;
    const std::vector<const Unit*> units = units_of(context);
    const Surroundings surroundings = surroundings_of(files_of(units));
    for (const UnitGroup& group : groups_of(units))
        TextureRewrite(group.units, surroundings).offer_to(own);
}

} // namespace cudagen::rewrites
