#pragma once

#include "model/intent.h"
#include "source/tokens/file_layout.h"
#include "source/unit.h"

/// What the repairs of removed names share: finding where a name is written, and adding code to a file.
namespace cudagen::source {

/// A comment with this in it leaves a task at its line. `cudagen upgrade` lists it until it is taken out.
inline constexpr std::string_view task_marker = "TODO(CUDA upgrade):";

const FileLayout& layout_of(const Outline& outline);
/// Null for a file that is not part of the unit.
const FileLayout* layout_of(const Unit& unit, const SourceFile& file);

/// Where the name stands in the file, outside the code that is only for some toolkits. `name` is as the index of
/// names has it; of `cub::Max`, the tokens are those of `Max`.
std::vector<const Token*> written_uses(const FileLayout& code, std::string_view name);

/// A function or type that takes the place of something removed.
struct Helper {
    std::string_view name;
    /// A macro that is defined once the headers that it needs are included.
    std::string_view needs;
    std::string_view definition;
};

/// Defines the helper just before the declaration that first uses it, where all of the uses see it. Nothing if the
/// file has it already. For the same uses it gives the same edit, which is then made once.
std::optional<Intent> define_helper(const FileLayout& code, const Helper& helper,
                                    const std::vector<const Token*>& uses);

/// Puts the whole lines from `first` to `last` between `#if condition` and `#endif`. Nothing if they hold other code.
std::vector<Intent> put_under_condition(const FileLayout& code, const Token* first, const Token* last,
                                        std::string_view condition);
/// The same for a function, from its first specifier to its closing brace.
std::vector<Intent> put_definition_under_condition(const FileLayout& code, const Function& function,
                                                   std::string_view condition);

} // namespace cudagen::source
