#pragma once

#include "formats/python/edit/words.h"
#include "model/edit/edit_context.h"

namespace cudagen::python {

/// A string literal, with the quotes that the target's script uses most.
std::string literal_for(const Target& target, std::string_view text);
/// Where the words of the flag at `at` are written: one, or an option and its value.
std::vector<Span> words_of_flag(const Origin& at, const Target& target);

/// The changes of one plan, in terms of an extension's flags and arguments.
class ScriptEdits {
public:
    explicit ScriptEdits(edit::ParsedFiles& parsed) : files(parsed), words(parsed) {}

    edit::ParsedFiles& files;
    WordEdits words;

    /// No flags take it out.
    void replace_flag(const Origin& at, const Target& target, const std::vector<std::string>& flags);
    void add_nvcc_flag(const Target& target, const std::string& flag);
    /// `keyword` names a list of the extension's, as setuptools does; "nvcc" is that part of extra_compile_args.
    void add_element(const Target& target, const std::string& keyword, const std::string& code);
    /// Puts a statement after the imports that the script of the target starts with.
    void add_statement(const Target& target, const std::string& code);
    /// The same, unless those imports bring the name already.
    void add_import(const Target& target, std::string_view name, const std::string& code);

    void finish(edit::Draft& draft);

private:
    /// The flags that go after a written one.
    std::map<const Node*, std::vector<std::string>> followers_;
    /// By call and keyword.
    std::map<std::pair<const Node*, std::string>, std::vector<std::string>> elements_;
    std::map<const SourceFile*, std::vector<std::string>> statements_;
};

/// `intents` are all for one target.
void edit_architectures(const edit::Intents& intents, ScriptEdits& edits);

} // namespace cudagen::python
