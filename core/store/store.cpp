#include "core/store/store.h"

#include "core/store/migrations.h"

#include <QFile>
#include <QSqlError>
#include <QUuid>

#include <fmt/format.h>

#include <thread>

namespace nightjar::store {

std::filesystem::path stateFolder(const std::filesystem::path& project) {
    return project / ".nightjar";
}

namespace {

Result<> makeStateFolder(const std::filesystem::path& folder) {
    std::error_code error;
    if (std::filesystem::create_directory(folder, error)) {
        // Logs and scripts are kept here, and none of it belongs in the project's history.
        std::filesystem::permissions(folder, std::filesystem::perms::owner_all, error);
        QFile ignore(folder / ".gitignore");
        if (ignore.open(QFile::WriteOnly)) ignore.write("*\n");
    }
    if (!error) return {};
    return failure(fmt::format("cannot be made ({}); Nightjar keeps its state there, so the project has to be writable",
                               error.message()),
                   folder.string());
}

}  // namespace

Result<std::unique_ptr<Store>> Store::open(const std::filesystem::path& project, WhenMissing missing) {
    const auto file = stateFolder(project) / "store.sqlite";
    std::error_code error;
    const bool exists = std::filesystem::exists(file, error);
    if (error) return failure(fmt::format("cannot be opened: {}", error.message()), file.string());
    if (!exists && missing == WhenMissing::Create) {
        if (const auto made = makeStateFolder(file.parent_path()); !made) return tl::unexpected(made.error());
    }
    std::unique_ptr<Store> store(new Store(exists || missing == WhenMissing::Create ? file.string() : ":memory:"));
    if (const auto connected = store->connect(); !connected) return tl::unexpected(connected.error());
    return store;
}

Store::Store(std::string path) : path_(std::move(path)), connectionName_(QUuid::createUuid().toString()) {}

Store::~Store() {
    transaction_.reset();
    QSqlDatabase::removeDatabase(connectionName_);
}

Result<> Store::connect() {
    constexpr int kOpenTries = 50;
    auto database = QSqlDatabase::addDatabase("QSQLITE", connectionName_);
    database.setDatabaseName(QString::fromStdString(path_));
    database.setConnectOptions("QSQLITE_BUSY_TIMEOUT=30000");
    if (!database.open()) return failure("cannot be opened: " + database.lastError().text().toStdString(), path_);
    transaction_ = std::make_unique<Transaction>(database);

    // Two programs that switch a new file to WAL at once would deadlock, so SQLite fails one without waiting.
    for (int tries = 0; tries < kOpenTries; ++tries) {
        transaction_->fault_.reset();
        transaction_->execute("PRAGMA journal_mode = WAL");
        if (!transaction_->fault_) break;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    transaction_->execute("PRAGMA synchronous = FULL");
    transaction_->execute("PRAGMA foreign_keys = ON");

    const auto version = read(storedVersion);
    if (!version) return tl::unexpected(version.error());
    if (*version != currentVersion()) {
        if (auto migrated = write(migrate); !migrated) return migrated;
    }
    return read([this](Transaction& transaction) {
        id_ = transaction.single<std::string>("SELECT id FROM store_info").value_or("");
    });
}

Result<> Store::transact(std::string_view begin, const std::function<void(Transaction&)>& work) {
    transaction_->execute(begin);
    if (!transaction_->fault_) work(*transaction_);
    transaction_->execute("COMMIT");
    const auto fault = std::exchange(transaction_->fault_, std::nullopt);
    if (!fault) return {};
    transaction_->execute("ROLLBACK");
    transaction_->fault_.reset();
    return failure(*fault, path_);
}

bool Store::changedElsewhere() {
    const auto version = transaction_->single<std::int64_t>("PRAGMA data_version");
    transaction_->fault_.reset();
    return std::exchange(dataVersion_, version) != version || !version;
}

}  // namespace nightjar::store
