#include "project/source/inquiry.h"

#include "project/source/unit.h"

#include <algorithm>
#include <utility>

namespace cudagen::source {
namespace {

using LookUps = std::vector<std::pair<Outline::Table, const Word*>>;

/// Not a parameter, so that no way of reaching a unit can slip past it.
LookUps*& present_look_ups() {
    static thread_local LookUps* look_ups = nullptr;
    return look_ups;
}

class Listening {
public:
    explicit Listening(LookUps& look_ups) : outer_(std::exchange(present_look_ups(), &look_ups)) {}
    Listening(const Listening&) = delete;
    Listening& operator=(const Listening&) = delete;
    ~Listening() { present_look_ups() = outer_; }

private:
    LookUps* outer_;
};

} // namespace

void Inquiry::note(Outline::Table table, const Word* name) {
    if (LookUps* look_ups = present_look_ups()) look_ups->emplace_back(table, name);
}

Inquiry Inquiry::during(const Unit& unit, const std::function<void()>& analyse) {
    LookUps look_ups;
    {
        const Listening listening(look_ups);
        analyse();
    }
    std::ranges::sort(look_ups);
    look_ups.erase(std::ranges::unique(look_ups).begin(), look_ups.end());
    Inquiry inquiry;
    inquiry.complete_ = unit.complete;
    for (const auto& [table, name] : look_ups) {
        Question& question = inquiry.questions_.emplace_back(Question{table, name, {}});
        for (const auto& [position, index] : unit.search().find(table, name))
            question.answers.push_back({unit.files[position].outline, index, unit.files[position].certain});
    }
    return inquiry;
}

bool Inquiry::is_answered_alike_by(const Unit& unit) const {
    const auto answer_of = [&](const OutlineSearch::Match& match) {
        return Answer{unit.files[match.position].outline, match.index, unit.files[match.position].certain};
    };
    return unit.complete == complete_ && std::ranges::all_of(questions_, [&](const Question& question) {
               return std::ranges::equal(unit.search().find(question.table, question.name), question.answers, {},
                                         answer_of);
           });
}

} // namespace cudagen::source
