#include "project/cmake/values/budget.h"

#include "support/error.h"

namespace cudagen::cmake {

void Budget::spend_on_list(const Text& list) {
    spend_on(list);
    std::size_t entries = 0;
    for (std::size_t at = 0; (at = list.str().find(';', at)) != std::string::npos; ++at)
        ++entries;
    spend(3 * entries);
}

void Budget::refuse() const {
    throw InputError(command_, "the evaluation passes the limit of 10 million steps (commands, their arguments and "
                               "the data that they handle); is there an endless loop?");
}

} // namespace cudagen::cmake
