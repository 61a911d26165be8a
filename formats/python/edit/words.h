#pragma once

#include "formats/python/syntax/node.h"
#include "model/edit/draft.h"

#include <map>

namespace cudagen::python {

/// The nodes that hold a span, from the script inward.
using Lineage = std::vector<const Node*>;
Lineage lineage_of(const Span& span, edit::ParsedFiles& files);

/// A string literal with that quote.
std::string quoted(std::string_view text, char quote);

/// Changes the words of lists: the elements of a list, the arguments of `append`, or the entries of a string such as
/// "7.5;8.6". It gathers all changes first, since the commas depend on what is left.
class WordEdits {
public:
    explicit WordEdits(edit::ParsedFiles& files) : files_(files) {}

    /// Puts `words` in the place of the one at `span`; none takes it out. `separator` is for a string that turns into
    /// several entries; zero makes several elements instead.
    void replace(const Span& span, const std::vector<std::string>& words, char separator = 0);
    /// The same with Python code, for a word that has a literal to itself.
    void replace_with_code(const Span& span, std::vector<std::string> codes);

    void finish(edit::Draft& draft);

private:
    struct Entry {
        Span span;
        std::string text;
    };
    struct Collection {
        Lineage lineage;
        std::map<const Node*, std::vector<std::string>> changed;
    };
    struct Block {
        Lineage lineage;
        std::set<const Node*> removed;
    };

    void remove_statement(Lineage lineage);
    void finish_collection(const Collection& collection, edit::Draft& draft);
    static void finish_block(const Block& block, edit::Draft& draft);

    edit::ParsedFiles& files_;
    /// By the piece of a string, and then by offset.
    std::map<const Node*, std::map<std::uint32_t, Entry>> entries_;
    std::map<const Node*, Collection> collections_;
    std::map<const Node*, Block> blocks_;
    std::vector<Entry> replacements_;
};

} // namespace cudagen::python
