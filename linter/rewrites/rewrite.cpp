#include "linter/rewrites/rewrite.h"

#include "linter/analysis/source/faults.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace cudagen::rewrites {

void Rewrite::refuse(const Span& where, std::string reason, std::string remedy) {
    if (obstacle_.where) return;
    obstacle_ = {where, std::move(reason)};
    remedy_ = std::move(remedy);
}

void Rewrite::offer_to(const std::vector<Finding*>& findings) const {
    // Any one finding's fix cures all, so a huge rewrite need not be copied to each.
    constexpr std::size_t most_copied_edits = 20'000;
    std::size_t copied = 0;
    for (Finding* finding : findings) {
        if (obstacle_.where) {
            finding->help += fmt::format(" (not done for you: {}; {})", obstacle_.message, remedy_);
            finding->relate(obstacle_.where, obstacle_.message);
        } else if (copied < most_copied_edits) {
            copied += edits_.size();
            for (const Intent& edit : edits_)
                finding->fix(edit);
        }
    }
}

HelperHeader::HelperHeader(std::string_view name, std::string_view text, const std::vector<const Outline*>& files,
                           const std::vector<const Outline*>& users) {
    const std::string_view first_line = text.substr(0, text.find('\n'));
    for (const Outline* outline : files)
        if (paths::filename(outline->file->path()) == name && outline->file->text().starts_with(first_line))
            path_ = outline->file->path();
    if (!path_.empty() || users.empty()) return;
    std::string_view folder = paths::parent(users.front()->file->path());
    for (const Outline* user : users)
        while (!paths::is_inside(user->file->path(), folder) && paths::parent(folder) != folder)
            folder = paths::parent(folder);
    path_ = paths::resolve(folder, name);
    text_ = text;
}

void HelperHeader::include_at(const WrittenCode& code, std::size_t line, Rewrite& rewrite) const {
    const auto is_this = [&](const Span& include) { return contains(text_of(include), paths::filename(path_)); };
    if (!text_.empty()) rewrite.add(create_file(path_, std::string(text_)));
    if (std::ranges::any_of(code.includes(), is_this)) return;
    const std::string way = paths::relative(path_, paths::parent(code.file.path()));
    const bool stands_alone = code.includes().empty() && !trim(code.file.line_at(line)).empty();
    rewrite.insert(code.file, line, fmt::format("#include \"{}\"\n{}", way, stands_alone ? "\n" : ""));
}

std::vector<const Unit*> units_of(const RuleContext& context) {
    std::vector<const Unit*> units;
    std::unordered_set<const Unit*> seen;
    for (const TargetSource& compiled : source::possible_sources(context))
        if (seen.insert(compiled.source.code.get()).second) units.push_back(compiled.source.code.get());
    return units;
}

std::vector<const Outline*> files_of(const std::vector<const Unit*>& units) {
    std::vector<const Outline*> files;
    std::unordered_set<const SourceFile*> seen;
    for (const Unit* unit : units)
        for (const source::IncludedFile& included : unit->files)
            if (seen.insert(included.outline->file).second) files.push_back(included.outline);
    return files;
}

bool mentions(const Outline& outline, std::initializer_list<std::string_view> any_of) {
    return std::ranges::any_of(any_of, [&](std::string_view part) { return contains(outline.file->text(), part); });
}

std::vector<Finding*> findings_in(const std::vector<Finding*>& findings, const std::vector<const Outline*>& files) {
    return filtered(findings, [&](const Finding* one) { return has_item(files, one->where.file, &Outline::file); });
}

} // namespace cudagen::rewrites
