#include "server/message.h"

#include "support/collections.h"
#include "support/error.h"
#include "support/limits.h"
#include "support/text/strings.h"

#include <fmt/core.h>

namespace cudagen::server {
namespace {

constexpr std::size_t longest_header = 1024;
/// Room for the largest file with its escapes.
constexpr std::size_t longest_body = 2 * limits::file_bytes;

Message damaged(ErrorCode code, std::string reason) { return {.refusal = Refusal{code, std::move(reason)}}; }

/// Nothing for a response, since this server asks nothing.
std::optional<Message> parse_message(std::string_view body) {
    Json content;
    try {
        content = Json::parse(body);
    } catch (const Error& error) {
        return damaged(ErrorCode::parse_error, error.what());
    }
    const Json& id = content["id"];
    const bool has_id = id.kind() == Json::Kind::integer || id.kind() == Json::Kind::string;
    if (content["method"].kind() == Json::Kind::string && (has_id || id.is_null()))
        return Message{content["method"].string(), id, content["params"]};
    if (has_item(content.keys(), "result") || has_item(content.keys(), "error")) return std::nullopt;
    Message message =
        damaged(ErrorCode::invalid_request, "a message needs a method, and an id is a number or a string");
    if (has_id) message.id = id;
    return message;
}

} // namespace

std::string framed(const Json& message) {
    const std::string body = message.dump();
    return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

bool MessageReader::fill(std::size_t size) {
    while (buffer_.size() < size) {
        const std::string more = read_();
        if (more.empty()) return false;
        buffer_ += more;
    }
    return true;
}

std::optional<std::string> MessageReader::skip_past(std::string_view text) {
    std::size_t at = 0;
    while ((at = ifind(buffer_, text)) == std::string::npos) {
        if (buffer_.size() > longest_header) buffer_.erase(0, buffer_.size() - longest_header);
        if (!fill(buffer_.size() + 1)) return std::nullopt;
    }
    std::string before = buffer_.substr(0, at);
    buffer_.erase(0, at + text.size());
    return before;
}

std::optional<Message> MessageReader::next() {
    while (skip_past("Content-Length:")) {
        const auto header = skip_past("\r\n\r\n");
        if (!header) break;
        const int length = parse_int(trim(std::string_view(*header).substr(0, header->find('\r')))).value_or(-1);
        const auto size = static_cast<std::size_t>(length);
        if (length < 0 || size > longest_body)
            return damaged(ErrorCode::parse_error, "Content-Length must be a number of bytes, and at most 128 MiB");
        if (!fill(size)) break;
        auto message = parse_message(std::string_view(buffer_).substr(0, size));
        buffer_.erase(0, size);
        if (message) return message;
    }
    return std::nullopt;
}

} // namespace cudagen::server
