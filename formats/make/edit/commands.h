#pragma once

#include "formats/make/facts.h"
#include "model/edit/edit_context.h"

/// Adds words to the commands of recipes.
namespace cudagen::make {

using Steps = std::vector<const RecipeStep*>;

/// The commands that compile the sources in an intent's scope.
Steps compile_steps(const Intent& intent);
/// Throws CannotEdit if no command links the intent's target.
const RecipeStep& link_step(const Intent& intent);
/// The words of the recipe line that make up this command, as they are written.
std::vector<Span> written_words(const RecipeStep& step);
/// The word before the first of `wanted`; the program if there is none.
Span word_before(const std::vector<Span>& words, std::initializer_list<std::string_view> wanted);
/// Whether one of the command's words starts in this part of a file.
bool takes_from(const RecipeStep& step, const Span& part);

/// Adds an option to the variable that holds the options of these commands, if it serves no others; otherwise to
/// their recipes.
void add_option(const Steps& steps, const std::string& option, const Intent& intent, edit::EditContext& context);
/// Adds to the end of a command's recipe line, or to the variable that a built-in rule has there.
void add_last(const RecipeStep& step, const std::string& words, const Intent& intent, edit::EditContext& context);
/// Adds after the libraries of a link.
void add_library(const RecipeStep& link, const std::string& words, const Intent& intent, edit::EditContext& context);
void add_line_before(const RecipeStep& step, const std::string& command, edit::EditContext& context);

/// A word as a Makefile has to write it for the shell. Throws CannotEdit for one that cannot be written safely.
std::string as_recipe_word(std::string_view word);
const SourceFile& makefile_of(const RecipeStep& step, const Intent& intent);
/// Where add_last() writes.
Span place_of(const RecipeStep& step, const Intent& intent);

} // namespace cudagen::make
