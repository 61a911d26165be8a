#include "project/cmake/generate/link_graph.h"

#include "project/cmake/modules/modules.h"
#include "toolkit/libraries.h"

#include <algorithm>

namespace cudagen::cmake {

const LinkItems& LinkGraph::items(const DeclaredTarget& head, const DeclaredTarget& owner, std::string_view property,
                                  Purpose purpose) {
    const Text& written = owner.properties.text(property);
    const bool depends_on_head = contains(written.str(), "$<TARGET_PROPERTY");
    const auto [known, is_new] =
        items_.try_emplace({&owner, depends_on_head ? &head : nullptr, property != "LINK_LIBRARIES", purpose});
    if (!is_new) return known->second;
    for (Item& item : items_of(evaluate_expressions(written, {interpreter_, head, "", purpose == Purpose::linking}))) {
        const auto targets = interpreter_.build.target_names.find(item.text.str()).candidates;
        if (targets.size() > 1 && item.certain()) item.doubt = "which " + item.text.str() + " is declared";
        if (targets.empty()) known->second.push_back({item});
        for (const DeclaredTarget* target : targets)
            known->second.push_back({item, target});
    }
    return known->second;
}

LinkItems LinkGraph::closure(const DeclaredTarget& head, Purpose purpose) {
    LinkItems reached;
    std::unordered_map<const DeclaredTarget*, std::size_t> target_places;
    NameMap<std::size_t> name_places;
    const LinkItems& first = direct(head, purpose);
    LinkItems pending(first.rbegin(), first.rend());
    while (!pending.empty()) {
        LinkItem link = std::move(pending.back());
        pending.pop_back();
        interpreter_.budget.spend(2);
        if (link.target == &head) continue;
        const std::size_t place = link.target != nullptr
                                      ? target_places.try_emplace(link.target, reached.size()).first->second
                                      : name_places.try_emplace(link.item.text.str(), reached.size()).first->second;
        // What was reached as a possible item is followed again if it turns out to be certain.
        if (place < reached.size() && (reached[place].item.certain() || !link.item.certain())) continue;
        if (link.target != nullptr) {
            const LinkItems& further = items(head, *link.target, "INTERFACE_LINK_LIBRARIES", purpose);
            for (auto next = further.rbegin(); next != further.rend(); ++next)
                if (Item& item = pending.emplace_back(*next).item; item.certain()) item.doubt = link.item.doubt;
        }
        if (place < reached.size()) reached[place] = std::move(link);
        else reached.push_back(std::move(link));
    }
    return reached;
}

std::vector<Item> LinkGraph::requirements(const ExpressionContext& context, const LinkItems& closure,
                                          const std::string& property) {
    std::vector<Item> entries = items_of(evaluate_expressions(context.head.properties.text(property), context));
    const std::string twin = "INTERFACE_" + property;
    for (const LinkItem& link : closure) {
        const Value* value = link.target != nullptr ? link.target->properties.find(twin) : nullptr;
        if (value == nullptr) continue;
        for (Item& entry : items_of(evaluate_expressions(value->text, context))) {
            if (entry.certain()) entry.doubt = link.item.doubt;
            entries.push_back(std::move(entry));
        }
    }
    interpreter_.budget.spend(entries.size() + (closure.size() / 4));
    return entries;
}

std::string LinkGraph::hidden_requirements(const LinkItem& link) const {
    if (link.target != nullptr) return unknown_cause(link.target->properties.text(hidden::exposed).str());
    const std::string& name = link.item.text.str();
    if (!is_known(name)) return link.item.doubt;
    if (const std::size_t colons = name.find("::"); colons != std::string::npos)
        return is_toolkit_target(link) || is_unrelated_package(name.substr(0, colons)) ? "" : "the target " + name;
    const bool is_plain_library =
        name.starts_with('-') || name.find_first_of("/.") != std::string::npos || find_cuda_library(name) != nullptr ||
        is_one_of(name, {"m", "dl", "rt", "pthread", "stdc++", "gomp", "GL", "GLU", "opengl32", "ws2_32"});
    return !is_plain_library && may_have_unseen_targets(interpreter_.variables) ? "the target " + name : "";
}

} // namespace cudagen::cmake
