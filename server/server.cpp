#include "server/server.h"

#include "linter/reports/text_report.h"
#include "server/diagnostics.h"
#include "server/inbox.h"
#include "server/message.h"
#include "server/places.h"
#include "support/cancelled.h"
#include "support/collections.h"
#include "support/files/paths.h"
#include "support/text/diff.h"
#include "support/text/strings.h"
#include "workflows/editing/hover.h"
#include "workflows/editing/quick_fixes.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace cudagen::server {
namespace {

class Refused : public std::runtime_error {
public:
    Refused(ErrorCode why, const std::string& reason) : std::runtime_error(reason), code(why) {}

    ErrorCode code;
};

Json error_of(ErrorCode code, std::string_view reason) {
    return Json::object().set("code", static_cast<int>(code)).set("message", reason);
}

Json text_edits_of(const FileChange& change) {
    const SourceFile before(change.path, change.before.value_or(""));
    const SourceFile after(change.path, change.after);
    Json edits = Json::array();
    for (const Replacement& each : replacements_between(before.text(), after.text()))
        edits.push(
            Json::object().set("range", range_of(before.span_of(each.old_lines))).set("newText", each.new_lines));
    return edits;
}

/// Whole lines count, so that the cursor need not stand on the very word.
std::vector<const Finding*> findings_in(const Json& range, const std::string& path, const LintResult& result) {
    constexpr std::size_t most = 8;
    std::vector<const Finding*> found;
    for (const Finding& finding : result.findings) {
        const SourceFile& file = *finding.where.file;
        if (found.size() < most && file.path() == path &&
            file.position(finding.where.begin).line - 1 <= range["end"]["line"].integer() &&
            file.position(finding.where.end).line - 1 >= range["start"]["line"].integer())
            found.push_back(&finding);
    }
    return found;
}

/// What the server does for each message. One thread uses it.
class Handlers {
public:
    Handlers(std::function<void(const Json&)> send, const FileSystem& saved_files, const LintRequest& request)
        : send_(std::move(send)), files_(saved_files, request) {}

    /// Answers every request, whatever goes wrong.
    void handle(const Message& message, const std::stop_token& stop) {
        files_.session().cancel_with(stop);
        Json response = Json::object().set("jsonrpc", "2.0").set("id", message.id);
        try {
            if (message.refusal) response.set("error", error_of(message.refusal->code, message.refusal->reason));
            else if (message.id.is_null()) return take_notice(message);
            else response.set("result", answer(message));
        } catch (const Cancelled&) {
            response.set("error", error_of(ErrorCode::request_cancelled, "the answer is no longer needed"));
        } catch (const Refused& refused) {
            response.set("error", error_of(refused.code, refused.what()));
        } catch (const std::exception& error) {
            if (message.id.is_null()) return log(fmt::format("{} failed: {}", message.method, error.what()));
            response.set("error", error_of(ErrorCode::internal_error, error.what()));
        }
        send_(response);
    }

    [[nodiscard]] bool has_checks_to_do() const { return stage_ == Stage::serving && files_.next_to_check(); }

    /// Checks one file and publishes the result, unless it is stopped.
    void do_next_check(const std::stop_token& stop) {
        files_.session().cancel_with(stop);
        try {
            if (const auto path = files_.next_to_check()) published_check(*path);
        } catch (const Cancelled&) { // NOLINT(bugprone-empty-catch): the file stays on the list.
        }
    }

    [[nodiscard]] bool was_shut_down() const { return stage_ == Stage::shut_down; }

private:
    enum class Stage { starting, serving, shut_down };

    struct Document {
        /// As the editor spells it.
        std::string uri;
        Json version;
        /// The check that the editor shows.
        std::shared_ptr<const editing::FileCheck> published;
        /// The code actions of its findings. Editors ask at each move of the cursor, and the proofs take time.
        std::map<const Finding*, std::vector<Json>> actions;
        /// What was last logged of what the check left out.
        std::string remarks;
    };

    Json answer(const Message& request) {
        if (request.method == "initialize" && stage_ == Stage::starting) return initialize(request.params);
        if (stage_ == Stage::starting) throw Refused(ErrorCode::not_initialized, "send 'initialize' first");
        if (stage_ == Stage::shut_down) throw Refused(ErrorCode::invalid_request, "the server has been shut down");
        if (request.method == "initialize") throw Refused(ErrorCode::invalid_request, "the server is running already");
        if (request.method == "shutdown") {
            stage_ = Stage::shut_down;
            return {};
        }
        if (!is_one_of(request.method, {"textDocument/hover", "textDocument/codeAction"}))
            throw Refused(ErrorCode::method_not_found, "cudagen does not offer " + request.method);
        const Json& uri = request.params["textDocument"]["uri"];
        if (uri.kind() != Json::Kind::string) throw Refused(ErrorCode::invalid_params, "textDocument.uri is missing");
        const std::string path = path_of_uri(uri.string()).value_or("");
        if (!documents_.contains(path)) return {};
        return request.method == "textDocument/hover" ? hover(path, request.params)
                                                      : code_actions(path, request.params);
    }

    void take_notice(const Message& notification) {
        if (stage_ != Stage::serving) return;
        const std::string& method = notification.method;
        const Json& document = notification.params["textDocument"];
        const std::string path = path_of_uri(document["uri"].string()).value_or("");
        // Many editors watch no files, so these are also the moments to look for changes on the disk.
        if (is_one_of(method, {"textDocument/didOpen", "textDocument/didSave", "workspace/didChangeWatchedFiles"}))
            files_.distrust_disk();
        if (method == "textDocument/didOpen" && editing::can_be_checked(path)) {
            put(path, document, document["text"]);
        } else if (method == "textDocument/didChange" && documents_.contains(path)) {
            for (const Json& change : notification.params["contentChanges"].items()) {
                if (!change["range"].is_null()) throw Error("the editor has to send the whole text");
                put(path, document, change["text"]);
            }
        } else if (method == "textDocument/didClose" && documents_.contains(path)) {
            files_.close(path);
            documents_.at(path).version = Json();
            publish(diagnostics_.close(path));
            documents_.erase(path);
        }
    }

    Json initialize(const Json& params) {
        if (const auto root = path_of_uri(params["rootUri"].string())) workspace_folders_.push_back(*root);
        for (const Json& folder : params["workspaceFolders"].items())
            if (const auto path = path_of_uri(folder["uri"].string())) workspace_folders_.push_back(*path);
        const Json& operations = params["capabilities"]["workspace"]["workspaceEdit"]["resourceOperations"];
        editor_creates_files_ = has_item(operations.items(), "create", &Json::string);
        stage_ = Stage::serving;

        constexpr int whole_text = 1;
        Json capabilities = Json::object().set("positionEncoding", "utf-16").set("hoverProvider", true);
        capabilities.set("textDocumentSync",
                         Json::object().set("openClose", true).set("change", whole_text).set("save", true));
        capabilities.set("codeActionProvider", Json::object().set("codeActionKinds", Json::array().push("quickfix")));
        return Json::object()
            .set("capabilities", std::move(capabilities))
            .set("serverInfo", Json::object().set("name", "cudagen").set("version", program_version().str()));
    }

    Json code_actions(const std::string& path, const Json& params) {
        Json actions = Json::array();
        const auto& kinds = params["context"]["only"].items();
        if (!kinds.empty() && !has_item(kinds, "quickfix", &Json::string)) return actions;
        const editing::FileCheck& check = published_check(path);
        auto& known = documents_.at(path).actions;
        for (const Finding* finding : findings_in(params["range"], path, check.run.result)) {
            if (!known.contains(finding)) known.emplace(finding, actions_for(*finding, check));
            for (const Json& action : known.at(finding))
                actions.push(action);
        }
        return actions;
    }

    Json hover(const std::string& path, const Json& params) {
        const editing::FileCheck& check = published_check(path);
        const auto file = files_.session().files().open(path);
        const std::string text = editing::hover_text(*file, offset_of(params["position"], *file), check.run.workspace);
        if (text.empty()) return {};
        return Json::object().set("contents", Json::object().set("kind", "plaintext").set("value", text));
    }

    void put(const std::string& path, const Json& document, const Json& text) {
        if (text.kind() != Json::Kind::string) throw Error("the message holds no text");
        files_.put(path, text.string());
        documents_[path].uri = document["uri"].string();
        documents_[path].version = document["version"];
    }

    std::vector<Json> actions_for(const Finding& finding, const editing::FileCheck& check) {
        std::vector<Json> actions;
        for (const editing::QuickFix& fix :
             editing::quick_fixes_for(finding, check, workspace_folders_, files_.session())) {
            Json edit = workspace_edit(fix.changes);
            if (edit.is_null()) continue;
            Json& action = actions.emplace_back(Json::object());
            action.set("title", printable(fix.title)).set("kind", "quickfix").set("isPreferred", fix.is_safe_repair);
            action.set("diagnostics", Json::array().push(diagnostic_of(finding)));
            action.set("edit", std::move(edit));
        }
        return actions;
    }

    /// Null if the editor could not carry it out.
    [[nodiscard]] Json workspace_edit(const std::vector<FileChange>& changes) const {
        if (std::ranges::all_of(changes, [](const FileChange& change) { return change.before.has_value(); })) {
            Json by_uri = Json::object();
            for (const FileChange& change : changes)
                by_uri.set(uri_of(change.path), text_edits_of(change));
            return Json::object().set("changes", std::move(by_uri));
        }
        if (!editor_creates_files_) return {};
        Json steps = Json::array();
        for (const FileChange& change : changes) {
            if (!change.before) steps.push(Json::object().set("kind", "create").set("uri", uri_of(change.path)));
            Json document = Json::object().set("uri", uri_of(change.path)).set("version", Json());
            steps.push(Json::object().set("textDocument", std::move(document)).set("edits", text_edits_of(change)));
        }
        return Json::object().set("documentChanges", std::move(steps));
    }

    /// The file's check, which the editor has been sent by the time this returns.
    const editing::FileCheck& published_check(const std::string& path) {
        Document& document = documents_.at(path);
        auto check = files_.check(path);
        if (check == document.published) return *check;
        publish(diagnostics_.replace(path, *check));
        document.actions.clear();
        document.published = std::move(check);

        const std::string remarks = remarks_text(document.published->run.result, {std::string(paths::parent(path))});
        if (!remarks.empty() && remarks != document.remarks) log(fmt::format("{}\n{}", printable(path), trim(remarks)));
        document.remarks = remarks;
        return *document.published;
    }

    void publish(const Diagnostics::Updates& updates) {
        for (const auto& [path, list] : updates) {
            Json params = Json::object().set("uri", uri_of(path)).set("diagnostics", list);
            if (const Document* open = value_at(documents_, path);
                open != nullptr && open->version.kind() == Json::Kind::integer)
                params.set("version", open->version);
            notify("textDocument/publishDiagnostics", std::move(params));
        }
    }

    void notify(std::string_view method, Json params) {
        send_(Json::object().set("jsonrpc", "2.0").set("method", method).set("params", std::move(params)));
    }

    void log(std::string_view text) {
        constexpr int information = 3;
        notify("window/logMessage", Json::object().set("type", information).set("message", text));
    }

    [[nodiscard]] std::string uri_of(const std::string& path) const {
        const auto open = documents_.find(path);
        return open != documents_.end() ? open->second.uri : uri_of_path(path);
    }

    std::function<void(const Json&)> send_;
    editing::OpenFiles files_;
    Diagnostics diagnostics_;
    Stage stage_ = Stage::starting;
    std::vector<std::string> workspace_folders_;
    bool editor_creates_files_ = false;
    /// By path.
    std::map<std::string, Document> documents_;
};

/// Messages come before checks, so that of several edits in a row only the last is checked.
void work_through(Inbox& inbox, Handlers& handlers) {
    while (const auto task = inbox.take(handlers.has_checks_to_do())) {
        if (task->message) handlers.handle(*task->message, task->stop);
        else handlers.do_next_check(task->stop);
    }
}

} // namespace

bool serve(const Connection& connection, const FileSystem& saved_files, const LintRequest& request) {
    Inbox inbox;
    Handlers handlers([&](const Json& message) { connection.write(framed(message)); }, saved_files, request);
    std::exception_ptr failure;
    std::thread worker([&] {
        try {
            work_through(inbox, handlers);
        } catch (...) {
            failure = std::current_exception();
        }
    });
    const auto finish = [&] {
        inbox.close();
        worker.join();
    };

    bool was_told_to_exit = false;
    try {
        MessageReader reader(connection.read);
        for (std::optional<Message> message; !was_told_to_exit && (message = reader.next());) {
            was_told_to_exit = message->method == "exit";
            inbox.add(std::move(*message));
        }
    } catch (...) {
        finish();
        throw;
    }
    finish();
    if (failure) std::rethrow_exception(failure);
    return !was_told_to_exit || handlers.was_shut_down();
}

} // namespace cudagen::server
