#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cudagen {
struct DeviceFeature;
struct RemovedApi;
struct LibraryApi;
} // namespace cudagen

namespace cudagen::source {

/// What a name means wherever it stands.
enum class Role : std::uint8_t {
    none,
    /// Begins a statement or an expression: `return`, `sizeof`.
    keyword,
    /// `int`, `unsigned`, `auto`.
    basic_type,
    /// Stands in a declaration without being its type: `static`, `struct`, `__device__`.
    specifier,
    /// A specifier that takes parentheses: `__launch_bounds__`, `alignas`.
    attribute,
    /// `threadIdx` and its kin.
    index_variable,
    /// Named like a function of the CUDA runtime.
    runtime_function,
};

/// The text of a token. There is one Word for each spelling, so words compare by address.
struct Word {
    enum class Answer : std::uint8_t { not_asked, no, yes };

    /// Dense, for tables. It depends on the order of reading, so it must never decide an order.
    std::uint32_t id = 0;
    Role role = Role::none;

    /// Some file or configuration that was read so far defines it.
    mutable std::atomic<bool> names_macro = false;
    /// The code of some outline has it, so that outline may no longer fit once it names a macro.
    mutable std::atomic<bool> stands_in_code = false;
    /// The answer of may_be_predefined(), once a condition has asked.
    mutable std::atomic<Answer> may_be_predefined = Answer::not_asked;
    std::string text;
    const RemovedApi* removed = nullptr;
    const LibraryApi* library = nullptr;
    const DeviceFeature* feature = nullptr;
};

/// Owns every Word. Thread-safe.
class Words {
public:
    Words();
    Words(const Words&) = delete;
    Words& operator=(const Words&) = delete;
    ~Words();

    const Word* intern(std::string_view text);
    /// The same for one character, as half of all tokens are.
    [[nodiscard]] const Word* letter(char c) const { return letters_[static_cast<unsigned char>(c)]; }

    static constexpr unsigned numbered_bits = 20;
    /// The word with that Word::id, which must fit in `numbered_bits`.
    [[nodiscard]] const Word* numbered(std::uint32_t id) const { return (*numbered_)[id]; }

    void note_macro(const Word* name);
    /// Brings a copy of the list of late macros up to date: the words that got `names_macro` after `stands_in_code`.
    void copy_late_macros(std::vector<const Word*>& copy) const;

private:
    struct State;
    using Numbered = std::array<const Word*, std::size_t{1} << numbered_bits>;

    /// Not initialised, so that only the part in use takes memory.
    std::unique_ptr<Numbered> numbered_ = std::make_unique_for_overwrite<Numbered>();
    std::unique_ptr<State> state_;
    std::array<const Word*, 256> letters_{};
};

} // namespace cudagen::source
