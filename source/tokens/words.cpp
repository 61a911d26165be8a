#include "source/tokens/words.h"

#include "support/collections.h"
#include "support/text/strings.h"
#include "toolkit/api.h"
#include "toolkit/api_index.h"
#include "toolkit/removed_api.h"

#include <span>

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

void add_toolkit_facts(Word& word) {
    if (is_runtime_function(word.text)) word.role = Role::runtime_function;
    word.api = find_api(word.text);
    word.removed = find_removed_api(word.text);
    word.library = library_of_function(word.text);
    word.feature = find_device_feature(word.text);
}

} // namespace

Words::Words() {
    for (const auto& [role, words] : reserved_words)
        for (const auto word : split_words(words))
            intern(word, role);
    for (std::size_t code = 0; code < letters_.size(); ++code)
        letters_[code] = intern(std::string(1, static_cast<char>(code)));
}

const Word* Words::intern(std::string_view text, Role role) {
    const std::size_t hash = std::hash<std::string_view>()(text);
    std::atomic<const Word*>& recent = recent_[hash % recent_.size()];
    if (const Word* word = recent.load(std::memory_order_acquire); word != nullptr && word->text == text) return word;
    const Word* word = find_or_add(shards_[hash % shards_.size()], text, role);
    recent.store(word, std::memory_order_release);
    return word;
}

const Word* Words::find_or_add(Shard& shard, std::string_view text, Role role) {
    const std::scoped_lock lock(shard.mutex);
    if (const auto known = shard.words.find(text); known != shard.words.end()) return known->second.get();
    auto word = std::make_unique<Word>();
    word->id = count_++;
    word->role = role;
    word->text = text;
    if (!text.empty() && (is_letter(text.front()) || text.front() == '_')) add_toolkit_facts(*word);
    const std::string_view key = word->text;
    return shard.words.emplace(key, std::move(word)).first->second.get();
}

void Words::note_macro(const Word* name) {
    const std::scoped_lock lock(late_mutex_);
    if (!name->names_macro.exchange(true) && name->stands_in_code) late_macros_.push_back(name);
}

void Words::copy_late_macros(std::vector<const Word*>& copy) const {
    const std::scoped_lock lock(late_mutex_);
    append_all(copy, std::span(late_macros_).subspan(copy.size()));
}

} // namespace cudagen::source
