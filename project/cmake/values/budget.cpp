#include "project/cmake/values/budget.h"

#include "support/error.h"

#include <algorithm>

namespace cudagen::cmake {

void Budget::spend_on_list(const Text& list) {
    spend_on(list);
    spend(3 * static_cast<std::size_t>(std::ranges::count(list.str(), ';')));
}

void Budget::refuse() const {
    throw InputError(command_, "the evaluation passes the limit of 10 million steps (commands, their arguments and "
                               "the data that they handle); is there an endless loop?");
}

} // namespace cudagen::cmake
