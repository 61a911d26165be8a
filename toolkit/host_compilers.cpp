#include "toolkit/host_compilers.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <array>

namespace cudagen {
namespace {

constexpr std::array<Toolset, 10> toolset_table{{
    {"v80", 2005, 8, 1400, 1400},
    {"v90", 2008, 9, 1500, 1500},
    {"v100", 2010, 10, 1600, 1600},
    {"v110", 2012, 11, 1700, 1700},
    {"v120", 2013, 12, 1800, 1800},
    {"v140", 2015, 14, 1900, 1900},
    {"v141", 2017, 15, 1910, 1916},
    {"v142", 2019, 16, 1920, 1929},
    {"v143", 2022, 17, 1930, 1944},
    {"v145", 2026, 18, 1950, 1951},
}};

} // namespace

std::span<const Toolset> toolsets() { return toolset_table; }

const Toolset* find_toolset(std::string_view name) {
    if (iends_with(name, "_xp")) name.remove_suffix(3);
    return first_where(toolset_table, [&](const Toolset& toolset) { return iequals(toolset.name, name); });
}

const Toolset* toolset_of_year(int year) { return first_with(toolset_table, year, &Toolset::year); }

const Toolset* toolset_of_msvc(int msvc) {
    return first_where(toolset_table, [&](const Toolset& toolset) {
        return msvc >= toolset.min_msvc && msvc / 10 <= toolset.max_msvc / 10;
    });
}

bool toolkit_accepts_msvc(const Toolkit& toolkit, int msvc) {
    return msvc >= toolkit.min_msvc && msvc <= toolkit.max_msvc;
}

// From the release tags of Microsoft's STL, and for 1952 from its main branch.
Version oldest_toolkit_for_stl(int msvc) {
    if (msvc >= 1952) return {13, 3};
    if (msvc >= 1951) return {13, 2};
    if (msvc >= 1941) return {12, 4};
    if (msvc >= 1934) return {11, 6};
    if (msvc >= 1929) return {10, 1};
    return {};
}

Fit toolset_fit(const Toolkit& toolkit, const Toolset& toolset) {
    const auto works = [&](int msvc) {
        return toolkit_accepts_msvc(toolkit, msvc) && toolkit.version >= oldest_toolkit_for_stl(msvc);
    };
    if (works(toolset.max_msvc)) return Fit::yes;
    return works(toolset.min_msvc) ? Fit::depends_on_update : Fit::no;
}

const Toolset& newest_toolset_for(const Toolkit& toolkit) {
    const Toolset* newest = toolset_table.data();
    for (const Toolset& toolset : toolset_table)
        if (toolset_fit(toolkit, toolset) == Fit::yes) newest = &toolset;
    return *newest;
}

const Toolkit& newest_toolkit_for(const Toolset* toolset) {
    const Toolkit* newest = &newest_toolkit();
    for (const Toolkit& toolkit : toolkits())
        if (toolset != nullptr && toolset_fit(toolkit, *toolset) == Fit::yes) newest = &toolkit;
    return *newest;
}

bool toolkit_accepts_compiler(const Toolkit& toolkit, std::string_view family, Version version) {
    return family == "clang" ? version.major <= toolkit.max_clang : version.without_patch() <= toolkit.max_gcc;
}

} // namespace cudagen
