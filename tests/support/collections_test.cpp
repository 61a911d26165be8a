#include "support/collections.h"

#include <gtest/gtest.h>

#include <map>
#include <string>

namespace cudagen {
namespace {

struct NamedNumber {
    std::string name;
    int number = 0;
    [[nodiscard]] bool is_odd() const { return number % 2 != 0; }
};

std::vector<NamedNumber> named_numbers() { return {{"two", 2}, {"three", 3}, {"five", 5}}; }

TEST(Collections, SearchesGiveTheFirstMatchOrNull) {
    std::vector<NamedNumber> numbers = named_numbers();
    EXPECT_EQ(first_where(numbers, &NamedNumber::is_odd), &numbers[1]);
    EXPECT_EQ(first_with(numbers, "five", &NamedNumber::name), &numbers[2]);
    EXPECT_EQ(first_with(numbers, 4, &NamedNumber::number), nullptr);
    EXPECT_TRUE(has_item(numbers, "two", &NamedNumber::name));
    EXPECT_FALSE(has_item(std::vector{1, 2}, 3));

    std::map<int, int> squares{{3, 9}};
    EXPECT_EQ(value_at(squares, 3), &squares.at(3));
    EXPECT_EQ(value_at(squares, 9), nullptr);
}

TEST(Collections, NewListsKeepTheOrder) {
    std::vector<int> odd = transformed(filtered(named_numbers(), &NamedNumber::is_odd), &NamedNumber::number);
    append_all(odd, std::vector{3, 1});
    EXPECT_EQ(odd, (std::vector{3, 5, 3, 1}));
    sort_unique(odd);
    EXPECT_EQ(odd, (std::vector{1, 3, 5}));
}

} // namespace
} // namespace cudagen
