#include "project/source/tokens/words.h"

#include "support/strings.h"
#include "toolkit/api.h"
#include "toolkit/removed_api.h"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

namespace cudagen::source {
namespace {

struct WordsOfRole {
    Role role;
    std::string_view words;
};

constexpr auto reserved_words = std::to_array<WordsOfRole>({
    {Role::keyword, "if else for while do switch case default break continue return goto try catch throw new delete "
                    "sizeof alignof decltype typeid using namespace template operator this true false nullptr "
                    "static_cast const_cast reinterpret_cast dynamic_cast static_assert co_return co_await co_yield "
                    "public private protected and or not requires"},
    {Role::basic_type, "void bool char short int long float double signed unsigned auto wchar_t __int64"},
    {Role::specifier, "const constexpr volatile static extern inline register thread_local mutable typename typedef "
                      "struct class union enum virtual explicit friend restrict __restrict __restrict__ __inline "
                      "__inline__ __forceinline __forceinline__ __noinline__ __host__ __device__ __global__ "
                      "__shared__ __constant__ __managed__ __grid_constant__ __cdecl __stdcall"},
    {Role::attribute, "__attribute__ __declspec alignas __align__ __launch_bounds__ __cluster_dims__ __maxnreg__ "
                      "noexcept _Pragma __pragma"},
    {Role::index_variable, "threadIdx blockIdx blockDim gridDim"},
});

std::size_t hash_of_word(std::string_view text) {
    std::uint32_t hash = 2166136261U;
    for (const char c : text)
        hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
    return hash ^ (hash >> 15U);
}

} // namespace

/// Nearly every token is a word seen before, so buckets are lists that only grow and are read without a lock.
struct Words::State {
    struct Node {
        Word word;
        const Node* next = nullptr;
    };

    static const Word* find(const Node* node, std::string_view text) {
        while (node != nullptr && node->word.text != text)
            node = node->next;
        return node != nullptr ? &node->word : nullptr;
    }

    const Word* intern(std::string_view text, Role role) {
        auto& bucket = buckets[hash_of_word(text) % bucket_count];
        if (const Word* word = find(bucket.load(std::memory_order_acquire), text)) return word;
        const std::scoped_lock lock(mutex);
        if (const Word* word = find(bucket.load(), text)) return word;
        Node& node = nodes.emplace_back();
        node.word.text = text;
        node.word.id = static_cast<std::uint32_t>(nodes.size() - 1);
        node.word.role = is_runtime_function(text) ? Role::runtime_function : role;
        node.word.removed = find_removed_api(text);
        node.word.library = library_of_function(text);
        node.word.feature = find_device_feature(text);
        node.next = bucket.load();
        bucket.store(&node, std::memory_order_release);
        return &node.word;
    }

    static constexpr std::size_t bucket_count = std::size_t{1} << 17U;
    std::vector<std::atomic<const Node*>> buckets{bucket_count};
    /// Half of all tokens have one character.
    std::array<const Word*, 128> letters{};
    std::mutex mutex;
    std::deque<Node> nodes;
    std::atomic<std::size_t> late_macros = 0;
};

Words::Words() : state_(std::make_unique<State>()) {
    for (const auto& [role, words] : reserved_words)
        for (const auto word : split_words(words))
            state_->intern(word, role);
    for (char c = '!'; c <= '~'; ++c)
        state_->letters[static_cast<unsigned char>(c)] = state_->intern({&c, 1}, Role::none);
}

Words::~Words() = default;

const Word* Words::intern(std::string_view text) {
    if (text.size() == 1 && text[0] >= '!' && text[0] <= '~')
        return state_->letters[static_cast<unsigned char>(text[0])];
    return state_->intern(text, Role::none);
}

void Words::note_macro(const Word* name) {
    const std::scoped_lock lock(state_->mutex);
    if (!name->names_macro.exchange(true) && name->stands_in_code) ++state_->late_macros;
}

std::size_t Words::late_macro_count() const { return state_->late_macros; }

} // namespace cudagen::source
