#pragma once
#include "core/store/transaction.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <type_traits>

namespace nightjar::store {

/// The folder of Nightjar's own state in a project.
[[nodiscard]] std::filesystem::path stateFolder(const std::filesystem::path& project);

enum class WhenMissing {
    Create,
    ActEmpty,  ///< Answer like a new store, and leave the folder untouched.
};

/// One connection to a project's store, for the thread that opened it. Opening brings an older store up to date.
class Store {
public:
    [[nodiscard]] static Result<std::unique_ptr<Store>> open(const std::filesystem::path& project, WhenMissing missing);
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store();

    /// Calls `work(Transaction&)` on one consistent view, and returns what it returns.
    template <class Work>
    [[nodiscard]] auto read(Work&& work) {
        return inTransaction("BEGIN", work);
    }
    /// The same with the write lock; once it returns, the changes survive a power cut.
    template <class Work>
    [[nodiscard]] auto write(Work&& work) {
        return inTransaction("BEGIN IMMEDIATE", work);
    }

    /// Whether another connection has written since the last call. True the first time.
    [[nodiscard]] bool changedElsewhere();
    /// Random; it names this store's part of a host's spool.
    [[nodiscard]] const std::string& id() const { return id_; }

private:
    explicit Store(std::string path);
    [[nodiscard]] Result<> connect();
    [[nodiscard]] Result<> transact(std::string_view begin, const std::function<void(Transaction&)>& work);

    template <class Work, class Value = std::invoke_result_t<Work&, Transaction&>>
    Result<Value> inTransaction(std::string_view begin, Work& work) {
        if constexpr (std::is_void_v<Value>) {
            return transact(begin, std::ref(work));
        } else {
            std::optional<Value> value;
            const auto done = transact(begin, [&](Transaction& transaction) { value.emplace(work(transaction)); });
            if (!done) return tl::unexpected(done.error());
            return std::move(*value);
        }
    }

    std::string path_;
    QString connectionName_;
    std::unique_ptr<Transaction> transaction_;
    std::string id_;
    std::optional<std::int64_t> dataVersion_;
};

}  // namespace nightjar::store
