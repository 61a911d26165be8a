#pragma once

#include "support/span.h"

#include <stdexcept>
#include <string>

namespace cudagen {

/// A job that cannot be done. The message is for the user and names the file and the cause.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message) : std::runtime_error(message) {}
};

/// A fault at a known place in an input file. The message leaves the place out.
class InputError : public Error {
public:
    InputError(const Span& where, const std::string& message) : Error(message), where_(where) {}
    [[nodiscard]] const Span& where() const { return where_; }

private:
    Span where_;
};

} // namespace cudagen
