#pragma once

#include "generator/convert/target_context.h"

#include <map>
#include <set>

namespace cudagen::generator {

/// Records which file uses which value in which configuration, and then says each value once, as widely as it holds.
class UsageTable {
public:
    /// `file` is empty for what the target is linked with.
    void add(std::size_t variant, const std::string& file, bool is_cuda, const std::vector<Usage>& usages);

    /// In the order of first use. `host_languages` is "CXX" or "C,CXX".
    [[nodiscard]] std::vector<ScopedUsage> scoped(const std::vector<Variant>& variants,
                                                  std::string_view host_languages) const;

private:
    /// The files of one compiler, in each configuration.
    using Files = std::map<std::size_t, std::set<std::string>>;

    struct Users {
        Files host;
        Files cuda;
    };

    std::vector<Usage> order_;
    std::map<Usage, Users> users_;
    Users all_;
};

} // namespace cudagen::generator
