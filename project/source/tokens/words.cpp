#include "project/source/tokens/words.h"

#include "support/strings.h"
#include "support/text_ends.h"
#include "toolkit/api.h"
#include "toolkit/removed_api.h"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <span>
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

} // namespace

/// Nearly every token is a word seen before, so buckets are lists that only grow and are read without a lock.
struct Words::State {
    struct Node {
        TextEnds ends{""};
        const Node* next = nullptr;
        Word word;
    };

    explicit State(Numbered& by_number) : numbered(by_number) {}

    static const Word* find(const Node* node, std::string_view text, const TextEnds& ends) {
        while (node != nullptr && (node->ends != ends || (ends.size > 16 && node->word.text != text)))
            node = node->next;
        return node != nullptr ? &node->word : nullptr;
    }

    const Word* intern(std::string_view text, Role role) {
        const TextEnds ends(text);
        auto& bucket = buckets[static_cast<std::size_t>(ends.hash(text) >> (64 - bucket_bits))];
        const Word* word = find(bucket.load(std::memory_order_acquire), text, ends);
        return word != nullptr ? word : add(text, role, bucket);
    }

    const Word* add(std::string_view text, Role role, std::atomic<const Node*>& bucket) {
        const std::scoped_lock lock(mutex);
        if (const Word* word = find(bucket.load(), text, TextEnds(text))) return word;
        Node& node = nodes.emplace_back();
        node.ends = TextEnds(text);
        node.word.text = text;
        node.word.id = static_cast<std::uint32_t>(nodes.size() - 1);
        node.word.role = is_runtime_function(text) ? Role::runtime_function : role;
        node.word.removed = find_removed_api(text);
        node.word.library = library_of_function(text);
        node.word.feature = find_device_feature(text);
        if (node.word.id < numbered.size()) numbered[node.word.id] = &node.word;
        node.next = bucket.load();
        bucket.store(&node, std::memory_order_release);
        return &node.word;
    }

    static constexpr unsigned bucket_bits = 17;
    Numbered& numbered;
    std::vector<std::atomic<const Node*>> buckets{std::size_t{1} << bucket_bits};
    std::mutex mutex;
    std::deque<Node> nodes;
    std::vector<const Word*> late_macros;
    /// Its size, to be read without the lock.
    std::atomic<std::size_t> late_macro_count = 0;
};

Words::Words() : state_(std::make_unique<State>(*numbered_)) {
    for (const auto& [role, words] : reserved_words)
        for (const auto word : split_words(words))
            state_->intern(word, role);
    for (std::size_t code = 0; code < letters_.size(); ++code)
        letters_[code] = state_->intern(std::string(1, static_cast<char>(code)), Role::none);
}

Words::~Words() = default;

const Word* Words::intern(std::string_view text) { return state_->intern(text, Role::none); }

void Words::note_macro(const Word* name) {
    const std::scoped_lock lock(state_->mutex);
    if (name->names_macro.exchange(true) || !name->stands_in_code) return;
    state_->late_macros.push_back(name);
    ++state_->late_macro_count;
}

void Words::copy_late_macros(std::vector<const Word*>& copy) const {
    if (copy.size() == state_->late_macro_count) return;
    const std::scoped_lock lock(state_->mutex);
    const auto added = std::span(state_->late_macros).subspan(copy.size());
    copy.insert(copy.end(), added.begin(), added.end());
}

} // namespace cudagen::source
