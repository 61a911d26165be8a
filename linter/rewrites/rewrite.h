#pragma once

#include "linter/context.h"
#include "source/outline/written_code.h"
#include "source/unit.h"

namespace cudagen::rewrites {

using source::Outline;
using source::Routine;
using source::Token;
using source::Tokens;
using source::Unit;
using source::WrittenCode;

/// Edits that are made together or not at all.
class Rewrite {
public:
    void add(Intent edit) { edits_.push_back(std::move(edit)); }
    void replace(const Span& span, std::string text) { add(Intent::replace_text(span, std::move(text))); }
    void insert(const SourceFile& file, std::size_t at, std::string text) {
        replace(file.span(at, at), std::move(text));
    }
    /// Gives up. `reason` says what stands at the place, and `remedy` what a person should do about it.
    void refuse(const Span& where, std::string reason, std::string remedy);

    /// Gives the findings the edits as their fix, or the first reason for giving up.
    void offer_to(const std::vector<Finding*>& findings) const;

private:
    std::vector<Intent> edits_;
    RelatedPlace obstacle_;
    std::string remedy_;
};

/// A header of helpers that a rewrite adds to the project.
class HelperHeader {
public:
    /// It lies where one of `files` has it already, or else in the nearest folder that holds all of its `users`.
    HelperHeader(std::string_view name, std::string_view text, const std::vector<const Outline*>& files,
                 const std::vector<const Outline*>& users);

    /// Includes it at the start of a line, unless the file does so already.
    void include_at(const WrittenCode& code, std::size_t line, Rewrite& rewrite) const;

private:
    std::string path_;
    /// Empty if it is there.
    std::string_view text_;
};

/// The sources of the configuration, each once.
std::vector<const Unit*> units_of(const RuleContext& context);
/// The files of the units, each once.
std::vector<const Outline*> files_of(const std::vector<const Unit*>& units);
bool mentions(const Outline& outline, std::initializer_list<std::string_view> any_of);
/// The findings that lie in one of the files.
std::vector<Finding*> findings_in(const std::vector<Finding*>& findings, const std::vector<const Outline*>& files);

} // namespace cudagen::rewrites
