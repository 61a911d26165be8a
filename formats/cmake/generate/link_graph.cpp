#include "formats/cmake/generate/link_graph.h"

#include "formats/cmake/modules/modules.h"
#include "support/collections.h"
#include "toolkit/libraries.h"

namespace cudagen::cmake {
namespace {

/// Whether the property matters to the targets that link its owner.
bool reaches_users(std::string_view property) {
    return (property.starts_with("INTERFACE_") && property != "INTERFACE_LINK_LIBRARIES") ||
           is_one_of(property, {hidden::exposed, "CUDA_SEPARABLE_COMPILATION"});
}

} // namespace

LinkGraph::LinkGraph(Interpreter& interpreter) : interpreter_(interpreter) {
    std::unordered_map<const DeclaredTarget*, std::vector<const DeclaredTarget*>> users;
    std::vector<const DeclaredTarget*> pending;
    for (const DeclaredTarget& target : interpreter.build.targets) {
        const std::string& written = target.properties.text("INTERFACE_LINK_LIBRARIES").str();
        // What a generator expression gives may depend on the target that asks, or on the purpose.
        bool has_own = target.imported || target.properties.has_name_if(reaches_users) ||
                       contains(replace_all(written, "$<LINK_ONLY:", ""), "$<");
        for (const LinkItem& link : passed_on(target)) {
            if (link.target == nullptr) has_own = true;
            else users[link.target].push_back(&target);
        }
        if (has_own) pending.push_back(&target);
    }
    while (!pending.empty()) {
        const DeclaredTarget* target = pending.back();
        pending.pop_back();
        if (with_requirements_.insert(target).second) append_all(pending, users[target]);
    }
}

const LinkItems& LinkGraph::items(const DeclaredTarget& head, const DeclaredTarget& owner, std::string_view property,
                                  Purpose purpose) {
    const Text& written = owner.properties.text(property);
    const bool depends_on_head = contains(written.str(), "$<TARGET_PROPERTY");
    const auto [known, is_new] =
        items_.try_emplace({&owner, depends_on_head ? &head : nullptr, property != "LINK_LIBRARIES", purpose});
    if (!is_new) return known->second;
    for (Item& item : items_of(evaluate_expressions(written, {interpreter_, head, "", purpose == Purpose::linking}))) {
        const auto targets = interpreter_.build.targets_named(item.text.str());
        if (targets.size() > 1 && item.certain()) item.doubt = "which " + item.text.str() + " is declared";
        if (targets.empty()) known->second.push_back({item});
        for (const DeclaredTarget* target : targets)
            known->second.push_back({item, target});
    }
    return known->second;
}

LinkItems LinkGraph::closure(const DeclaredTarget& head, Purpose purpose) {
    const bool is_archive = head.kind == TargetKind::static_library || head.kind == TargetKind::object_library;
    const bool needs_objects = purpose == Purpose::linking && !is_archive;
    LinkItems reached;
    std::unordered_map<const DeclaredTarget*, std::size_t> target_places;
    NameMap<std::size_t> name_places;
    const LinkItems& first = direct(head, purpose);
    LinkItems pending(first.rbegin(), first.rend());
    while (!pending.empty()) {
        LinkItem link = std::move(pending.back());
        pending.pop_back();
        interpreter_.budget.spend(2);
        if (link.target == &head ||
            (!needs_objects && link.target != nullptr && !with_requirements_.contains(link.target)))
            continue;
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
    const std::string interface_property = "INTERFACE_" + property;
    for (const LinkItem& link : closure) {
        const Value* value = link.target != nullptr ? link.target->properties.find(interface_property) : nullptr;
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
    if (link.target != nullptr) return exposure_in(link.target->properties);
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
