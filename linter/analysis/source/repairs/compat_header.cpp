#include "linter/analysis/source/repairs/compat_header.h"

#include "linter/analysis/source/repairs/helpers.h"
#include "source/preprocessor/headers.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <set>

namespace cudagen::source {
namespace compat_headers {

/// The names in some code.
struct Names {
    std::set<std::string, std::less<>> used;
    /// Many of cutil's macros were blocks, and so were written without a semicolon.
    std::set<std::string, std::less<>> without_semicolon;
};

Names names_in(const Outline& outline) {
    Names names;
    const FileLayout& code = layout_of(outline);
    for (const Token& token : code.tokens()) {
        if (!token.is_identifier()) continue;
        names.used.emplace(token.text());
        const Token* open = &token + 1;
        if (open->opens('(') && !open[open->partner + 1].is_any(";,)") && code.directive_around(open).empty())
            names.without_semicolon.emplace(token.text());
    }
    return names;
}

/// Of all the sources that include one of the old headers, apart from the functions that they define themselves.
struct Users : Names {
    /// The deepest folder that holds each file with such an `#include`.
    std::string folder;
};

void add_unit(const CompatHeader& compat, const Unit& unit, Users& users, std::set<std::string>& defined,
              std::set<const SourceFile*>& seen) {
    bool includes_one = false;
    for (const Mention& header : unit.external_headers) {
        if (!compat.replaces(header.name)) continue;
        includes_one = true;
        const std::string_view folder = paths::parent(header.where.file->path());
        if (users.folder.empty()) users.folder = folder;
        while (!paths::is_inside(folder, users.folder) && paths::parent(users.folder) != users.folder)
            users.folder = std::string(paths::parent(users.folder));
    }
    if (!includes_one) return;
    for (const IncludedFile& file : unit.files) {
        if (!seen.insert(file.outline->file).second) continue;
        for (const Function& function : file.outline->functions)
            if (function.defined) defined.insert(function.name->text);
        const Names& names = file.outline->analysis<names_in>();
        users.used.insert(names.used.begin(), names.used.end());
        users.without_semicolon.insert(names.without_semicolon.begin(), names.without_semicolon.end());
    }
}

Users users_in(const CompatHeader& compat, const Workspace& workspace) {
    Users users;
    std::set<std::string> defined;
    std::set<const SourceFile*> seen;
    for (const auto& [project, configuration, target] : all_targets(workspace))
        for (const Source& source : target.sources)
            if (source.code) add_unit(compat, *source.code, users, defined, seen);
    std::erase_if(users.used, [&](const std::string& name) { return defined.contains(name); });
    return users;
}

std::string text_for(const CompatHeader::Piece& piece, std::string_view name, const Users& users) {
    const std::string text = replace_all(trim(piece.text), "{name}", name);
    return replace_all(text, "{;}", users.without_semicolon.contains(name) ? ";" : "") + '\n';
}

std::string header_text(const CompatHeader& compat, const Users& users) {
    auto names = users.used;
    std::string body;
    for (auto piece = compat.pieces.rbegin(); piece != compat.pieces.rend(); ++piece) {
        std::string text;
        const std::vector<std::string_view> defined = split_words(piece->names);
        for (const std::string_view name : defined)
            if (names.contains(name) && (text.empty() || contains(piece->text, "{name}")))
                text += text_for(*piece, name, users);
        if (text.empty()) continue;
        for (const std::string_view word : split_words(text, " \n(){},;*&"))
            names.emplace(word);
        std::erase_if(names, [&](const std::string& name) { return has_item(defined, name); });
        body.insert(0, '\n' + text);
    }
    for (const std::string& name : names)
        if (compat.is_named_like_it(name))
            body += fmt::format("\n// {} define {}, or do without it; it came from {}.\n", task_marker, name,
                                compat.source);
    std::string includes;
    for (const std::string_view header : split_words(compat.includes))
        includes += fmt::format("#include <{}>\n", header);
    return fmt::format("// {0}\n#ifndef {1}\n#define {1}\n\n{2}{3}\n#endif\n", compat.comment,
                       to_upper(replace_all(compat.name, ".", "_")), includes, body);
}

} // namespace compat_headers

bool CompatHeader::replaces(std::string_view header) const { return has_item(split_words(stands_in_for), header); }

std::vector<Intent> CompatHeader::repair(const Workspace& workspace, const std::vector<Span>& places) const {
    const compat_headers::Users users = compat_headers::users_in(*this, workspace);
    if (users.folder.empty()) return {};
    const std::string path = paths::resolve(users.folder, name);
    std::vector<Intent> edits;
    for (const Span& quoted : places) {
        // A macro may stand for the name.
        if (!replaces(unquoted(text_of(quoted)))) return {};
        const std::string way = paths::relative(path, paths::parent(quoted.file->path()));
        edits.push_back(Intent::replace_text(quoted, '"' + way + '"'));
    }
    edits.push_back(create_file(path, compat_headers::header_text(*this, users)));
    return edits;
}

} // namespace cudagen::source
