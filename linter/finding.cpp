#include "linter/finding.h"

#include "support/collections.h"
#include "support/text/strings.h"

#include <algorithm>

namespace cudagen {

Finding& Finding::causes(std::string_view text) {
    consequence = text;
    return *this;
}

Finding& Finding::advise(std::string_view wording, std::string_view name) {
    return advise(replace_all(wording, "{0}", name));
}

Finding& Finding::advise(std::string_view text) {
    help = text;
    return *this;
}

Finding& Finding::relate(const Span& span, std::string text) {
    if (span && span != where && !has_item(related, span, &RelatedPlace::where))
        related.push_back({span, std::move(text)});
    return *this;
}

Finding& Finding::fix(Intent intent, FixSafety at_best) {
    safety = std::max({safety, rule->fix, at_best});
    intents.push_back(std::move(intent));
    return *this;
}

Finding& Finding::fix_by_setting(const Target& target, Intent::Subject setting, std::string value, const Origin& at,
                                 const Source* source) {
    return fix({Intent::Action::set, setting, std::move(value), {}, at, &target, source});
}

Finding& Finding::fix_by_adding(const Target& target, Intent::Subject list, std::string value, const Origin& at) {
    return fix({Intent::Action::append, list, std::move(value), {}, at, &target});
}

Finding& Finding::fix_by_replacing(const Target& target, Intent::Subject list, const Entry& entry, std::string value) {
    return fix({Intent::Action::replace, list, std::move(value), entry.text, entry.origin, &target});
}

} // namespace cudagen
