#pragma once

#include "project/edit/text_edit.h"
#include "project/origin.h"

namespace cudagen::edit {

/// The edits of one plan, while they are being gathered.
class Draft {
public:
    void replace(const Span& span, std::string text);
    void insert_before(const Span& span, std::string text) { replace(start_of(span), std::move(text)); }
    void insert_after(const Span& span, std::string text) { replace(end_of(span), std::move(text)); }
    /// Takes the span's lines too, if it has them to itself.
    void remove_statement(const Span& span) { replace(with_own_lines(span), ""); }
    /// Takes an entry out of a list, along with one separator.
    void remove_entry(const Origin& entry);

    std::vector<TextEdit> finish();

private:
    void finish_removal(const Origin& run);

    std::vector<TextEdit> edits_;
    std::vector<Origin> removed_entries_;
};

} // namespace cudagen::edit
