#include "generator/make/makefile.h"
#include "generator/description.h"
#include "generator/names.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/files/paths.h"
#include "support/text/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cudagen::generator {
namespace {

/// make has no quoting that works in both its rules and its functions.
std::string as_make_word(const std::string& path) {
    if (path.find_first_of(" \t#$%:;=()*?[]\\'\"&|<>`,") != std::string::npos)
        throw Error(fmt::format("make cannot build '{}'; rename it without spaces and punctuation", path));
    return path;
}

std::string definition_argument(const std::string& define) {
    const bool is_plain = std::ranges::all_of(define, [](char c) { return is_word_char(c) || c == '=' || c == '.'; });
    return is_plain ? "-D" + define : "'-D" + replace_all(replace_all(define, "'", R"('\'')"), "$", "$$") + '\'';
}

std::string product_file(const TargetDescription& target) {
    const std::string name = cmake_target_name(target.name);
    if (target.kind == TargetKind::executable) return "$(BUILD)/" + name;
    return fmt::format("$(BUILD)/lib{}.{}", name, target.kind == TargetKind::static_library ? "a" : "so");
}

std::string architecture_options(const BuildSettings& settings) {
    std::vector<std::string> options;
    for (const BuiltArchitecture& built : settings.architectures) {
        const std::string number = built.architecture.str();
        if (!built.ptx_only) options.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number));
        options.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", number));
    }
    return join(options, " \\\n                 ");
}

std::string header_patterns(const Description& description) {
    std::set<std::string> patterns;
    for (const TargetDescription& target : description.targets)
        for (const std::string& file : target.sources) {
            const std::string folder = as_make_word(file).substr(0, file.rfind('/') + 1);
            patterns.insert({folder + "*.h", folder + "*.cuh"});
            if (is_header(file)) patterns.insert(folder + '*' + std::string(paths::extension(file)));
        }
    return join({patterns.begin(), patterns.end()}, " ");
}

std::string make_variables(const Description& description) {
    const BuildSettings& settings = description.settings;
    return fmt::format(R"(# `make` builds, `make test` runs the programs, and `make clean` removes what was built.
NVCC ?= nvcc
BUILD ?= build
# The GPUs to build for: sm_ is machine code, and compute_ is PTX, which the driver compiles for newer GPUs.
ARCHITECTURES ?= {}
# To step through kernels in a debugger: make BUILD=build/debug NVCCFLAGS="-g -G"
NVCCFLAGS ?= -O3 -DNDEBUG -lineinfo

COMPILE = $(NVCC) $(ARCHITECTURES) $(NVCCFLAGS){}{} -Xcompiler=-Wall,-Wextra,-fPIC
LINK = $(NVCC) $(ARCHITECTURES){}
HEADERS := $(wildcard {})
)",
                       architecture_options(settings),
                       settings.standard > 3 ? fmt::format(" -std=c++{}", settings.standard) : "",
                       settings.verbose_ptxas ? " --ptxas-options=-v" : "",
                       settings.static_cuda_runtime ? "" : " -cudart=shared", header_patterns(description));
}

std::string phony_rules(const Description& description) {
    std::vector<std::string> products;
    std::string runs;
    for (const TargetDescription& target : description.targets) {
        products.push_back(product_file(target));
        if (target.test) runs += fmt::format("\t{} || test $$? = 77\n", products.back());
    }
    return fmt::format("\n.PHONY: all test clean\nall: {}\n\n"
                       "# Without a GPU the programs say so and exit with 77, which is no failure.\n"
                       "test: all\n{}\nclean:\n\trm -rf $(BUILD)\n",
                       join(products, " "), runs);
}

/// The libraries that it links, directly or not, each before those that it needs.
std::vector<const TargetDescription*> libraries_of(const Description& description, const TargetDescription& target) {
    std::set<std::string> wanted(target.links.begin(), target.links.end());
    std::vector<const TargetDescription*> libraries;
    for (auto other = description.targets.rbegin(); other != description.targets.rend(); ++other) {
        if (!wanted.contains(other->name)) continue;
        libraries.push_back(&*other);
        wanted.insert(other->links.begin(), other->links.end());
    }
    return libraries;
}

std::string compile_rule(const Description& description, const TargetDescription& target) {
    const std::vector<std::string> sources = filtered(target.sources, is_compiled_file);
    std::vector<std::string> options{"$(COMPILE)"};
    if (target.relocatable) options.emplace_back("-rdc=true");
    if (target.kind == TargetKind::shared_library) options.emplace_back("-Xcompiler=-fvisibility=hidden");
    std::vector<const TargetDescription*> with_headers = libraries_of(description, target);
    with_headers.insert(with_headers.begin(), &target);
    for (const TargetDescription* each : with_headers)
        if (!each->include_folder.empty()) add_unique(options, "-I" + as_make_word(each->include_folder));
    append_all(options, transformed(target.defines, definition_argument));
    return fmt::format("\n{0}_SOURCES := {1}\n$(BUILD)/objects/{0}/%.o: % $(HEADERS) Makefile\n"
                       "\t@mkdir -p $(@D)\n\t{2} -c -o $@ $<\n",
                       cmake_target_name(target.name), join(sources, " "), join(options, " "));
}

std::string link_rule(const Description& description, const TargetDescription& target) {
    std::string text = fmt::format("{0}: $({1}_SOURCES:%=$(BUILD)/objects/{1}/%.o)", product_file(target),
                                   cmake_target_name(target.name));
    if (target.kind == TargetKind::static_library) return text + "\n\trm -f $@\n\t$(AR) rcs $@ $^\n";
    std::vector<std::string> options{"$(LINK)"};
    if (target.kind == TargetKind::shared_library) options.emplace_back("-shared -Xlinker=-soname,$(@F)");
    options.emplace_back("-o $@ $^");
    for (const TargetDescription* library : libraries_of(description, target)) {
        text += ' ' + product_file(*library);
        // The program finds the library beside itself. nvcc hands this to a second shell.
        if (library->kind == TargetKind::shared_library) add_unique(options, R"('-Xlinker=-rpath,\$$ORIGIN')");
    }
    for (const std::string& library : target.libraries)
        options.push_back("-l" + library);
    return text + "\n\t" + join(options, " ") + '\n';
}

} // namespace

std::string write_makefile(const Description& description) {
    std::string text = make_variables(description) + phony_rules(description);
    for (const TargetDescription& target : description.targets)
        text += compile_rule(description, target) + link_rule(description, target);
    return text;
}

} // namespace cudagen::generator
