#include "binary/device/device_code.h"
#include "binary/host/elf_file.h"
#include "binary/host/host_code.h"
#include "support/files/paths.h"

#include <algorithm>
#include <map>

namespace cudagen::binary {
namespace {

/// What the loader reads. The names are offsets into .dynstr.
struct LoaderFacts {
    bool has_interpreter = false;
    std::vector<std::uint64_t> needed;
    std::optional<std::uint64_t> own_name;
};

void read_dynamic_table(Bytes& bytes, const ElfHeader& header, Range range, LoaderFacts& facts) {
    constexpr std::uint64_t needed_tag = 1;
    constexpr std::uint64_t own_name_tag = 14;
    constexpr std::uint64_t largest_table = 1 << 16;
    const std::string table = bytes.read({range.offset, std::min(range.size, largest_table)}, "its list of libraries");
    const std::size_t width = header.is_64_bit ? 16 : 8;
    for (std::size_t at = 0; at + width <= table.size(); at += width) {
        const std::string_view entry = std::string_view(table).substr(at, width);
        const std::uint64_t tag = header.word(entry, 0, 0);
        if (tag == 0) break;
        if (tag == needed_tag) facts.needed.push_back(header.word(entry, 4, 8));
        if (tag == own_name_tag) facts.own_name = header.word(entry, 4, 8);
    }
}

/// The segments are listed at the start of a file and the sections at its end, so this saves a zip one pass.
LoaderFacts read_segments(Bytes& bytes, const ElfHeader& header) {
    constexpr std::uint64_t dynamic_segment = 2;
    constexpr std::uint64_t interpreter_segment = 3;
    const std::size_t width = header.is_64_bit ? 56 : 32;
    const std::string table =
        bytes.read({header.word(header.text, 28, 32), header.field(44, 56, 2) * width}, "its table of segments");
    LoaderFacts facts;
    Range dynamic;
    for (std::size_t at = 0; at < table.size(); at += width) {
        const std::string_view segment = std::string_view(table).substr(at, width);
        const std::uint64_t type = number_at(segment, 0, 4);
        if (type == interpreter_segment) facts.has_interpreter = true;
        if (type == dynamic_segment) dynamic = {header.word(segment, 4, 8), header.word(segment, 16, 32)};
    }
    if (dynamic.size > 0) read_dynamic_table(bytes, header, dynamic, facts);
    return facts;
}

void read_library_names(Bytes& bytes, const LoaderFacts& facts, Range table, Binary& binary) {
    if (table.size == 0) return;
    Slice names(bytes, table, "its table of names");
    std::vector<std::uint64_t> offsets = facts.needed;
    if (facts.own_name) offsets.push_back(*facts.own_name);
    std::ranges::sort(offsets);
    for (const std::uint64_t offset : offsets) {
        std::string name = names.read_name(offset, "the name of a library");
        if (offset == facts.own_name) binary.own_name = std::move(name);
        else binary.needed.push_back(std::move(name));
    }
}

/// "blur.cu" for nvcc's tmpxft_00001a2b_00000000-6_blur.compute_90.cudafe1.cpp; empty for other names.
std::string source_behind(std::string_view temporary) {
    const std::size_t end = std::min(temporary.find(".compute_"), temporary.find(".cudafe1."));
    if (end == std::string_view::npos) return {};
    const std::size_t begin = temporary.starts_with("tmpxft_") ? temporary.find('_', temporary.find('-')) + 1 : 0;
    return begin < end ? std::string(temporary.substr(begin, end - begin)) + ".cu" : "";
}

/// Unless a file was stripped, each container has a symbol, which follows the one that names its source file.
void name_containers(Bytes& bytes, const ElfHeader& header, const ElfSections& sections, Binary& binary) {
    const ElfSection* code = sections.find(".nv_fatbin");
    const ElfSection* symbols = sections.find(".symtab");
    const ElfSection* names = sections.find(".strtab");
    if (code == nullptr || symbols == nullptr || names == nullptr) return;
    bytes.require(symbols->range, "its table of symbols");
    std::map<std::uint64_t, Container*> by_address;
    for (Container& container : binary.containers)
        if (container.source.empty()) by_address[code->address + container.offset - code->range.offset] = &container;

    constexpr std::uint64_t local_file_symbol = 4;
    const std::size_t width = header.is_64_bit ? 24 : 16;
    std::multimap<std::uint64_t, Container*> by_name;
    std::uint64_t file_name = 0;
    for (std::uint64_t at = 0; at < symbols->range.size && !by_address.empty(); at += width * 4096) {
        const std::string piece = bytes.read_up_to(
            {symbols->range.offset + at, std::min<std::uint64_t>(width * 4096, symbols->range.size - at)});
        for (std::string_view symbol = piece; symbol.size() >= width; symbol.remove_prefix(width)) {
            if (number_at(symbol, header.is_64_bit ? 4 : 12, 1) == local_file_symbol)
                file_name = number_at(symbol, 0, 4);
            else if (auto found = by_address.extract(header.word(symbol, 4, 8)))
                by_name.emplace(file_name, found.mapped());
        }
    }
    Slice table(bytes, names->range, "its table of names");
    for (const auto& [offset, container] : by_name)
        container->source = source_behind(paths::filename(table.read_name(offset, "the name of a symbol")));
}

Binary::Kind kind_of_elf(const ElfHeader& header, const LoaderFacts& loader) {
    const std::uint64_t type = number_at(header.text, 16, 2);
    if (type == 1) return Binary::Kind::object;
    return type == 2 || (loader.has_interpreter && !loader.own_name) ? Binary::Kind::program : Binary::Kind::library;
}

} // namespace

Binary read_elf(Bytes& bytes) {
    const ElfHeader header(bytes);
    if (header.is_cubin()) return {.containers = {read_cubin(bytes)}};
    const LoaderFacts loader = read_segments(bytes, header);
    const ElfSections sections(bytes, header);
    Binary binary{.kind = kind_of_elf(header, loader), .bits = header.is_64_bit ? 64 : 32};
    binary.has_host_debug_information = sections.find(".debug_info") != nullptr;
    if (const ElfSection* names = sections.find(".dynstr")) read_library_names(bytes, loader, names->range, binary);

    CudaSections cuda;
    for (const ElfSection& section : sections.all())
        cuda.add(section.name, section.range, section.address);
    // A program runs without its table of sections, so some tools strip that too.
    if (sections.all().empty()) cuda = {.data = {{0, bytes.size()}}, .is_unnamed = true};
    read_cuda_sections(bytes, std::move(cuda), binary);
    if (binary.kind != Binary::Kind::object) name_containers(bytes, header, sections, binary);
    return binary;
}

} // namespace cudagen::binary
