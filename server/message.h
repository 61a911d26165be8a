#pragma once

#include "support/text/json.h"

#include <functional>

namespace cudagen::server {

/// Those of JSON-RPC and of the language server protocol.
enum class ErrorCode {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    not_initialized = -32002,
    request_cancelled = -32800,
    content_modified = -32801,
};

struct Refusal {
    ErrorCode code = ErrorCode::invalid_request;
    std::string reason;
};

/// A request or a notification from the editor.
struct Message {
    std::string method;
    /// Null for a notification.
    Json id;
    Json params;
    /// The answer, where it is known before any work is done.
    std::optional<Refusal> refusal;
};

/// The message with its Content-Length header.
std::string framed(const Json& message);

/// Cuts a stream of bytes into messages. After a damaged one it goes on at the next Content-Length header.
class MessageReader {
public:
    explicit MessageReader(std::function<std::string()> read) : read_(std::move(read)) {}

    /// A damaged message comes with its refusal. Nothing at the end of the input.
    std::optional<Message> next();

private:
    /// False if the input ends first.
    bool fill(std::size_t size);
    /// Drops all up to and including `text`, in any letter case, and gives the last few bytes before it.
    std::optional<std::string> skip_past(std::string_view text);

    std::function<std::string()> read_;
    std::string buffer_;
};

} // namespace cudagen::server
