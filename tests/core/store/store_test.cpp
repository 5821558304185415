#include "core/store/store.h"

#include "core/model/log_limits.h"
#include "core/store/controller_records.h"
#include "core/store/history.h"
#include "core/store/host_records.h"
#include "core/store/logs.h"
#include "core/store/migrations.h"
#include "core/store/requests.h"
#include "core/store/retention.h"
#include "core/store/revisions.h"
#include "core/store/runs.h"
#include "tests/support/printing.h"
#include "tests/support/scratch_folder.h"

using namespace nightjar;
using namespace nightjar::store;
using namespace std::chrono_literals;

namespace {

Revision revisionWith(const std::string& bytes) {
    return {.settings = {.hosts = {{.name = "local"}}},
            .graph = Graph({{.name = "a", .path = "a.sql", .settings = {.was = {"old"}}}}, {}),
            .files = {{.path = "a.sql", .bytes = std::make_shared<std::string>(bytes)}}};
}

/// A store with one run, in which `work` is done.
template <class Work>
bool inRun(Work work) {
    const test::ScratchFolder folder;
    const auto written = (*Store::open(folder.path(), WhenMissing::Create))->write([&](Transaction& transaction) {
        const RevisionId revision = saveRevision(transaction, revisionWith("x"), {});
        saveRun(transaction, {.revision = revision});
        work(transaction, Attempt{.id = AttemptId(1), .job = "a", .revision = revision});
    });
    return written.has_value();
}

Instant onDay(int day) {
    return Instant(day * 24h);
}

/// A finished date with its own revision, and one attempt of `job` that took `day` seconds.
void addNight(Transaction& transaction, int day, const std::string& job, JobState state = JobState::Succeeded) {
    const BusinessDate date = BusinessDate() + std::chrono::days(day);
    const Instant start = onDay(day), end = start + day * 1s;
    const RevisionId revision = saveRevision(transaction, revisionWith(std::to_string(day)), start);
    saveRun(transaction,
            {.date = date, .revision = revision, .state = RunState::Succeeded, .started = start, .ended = end});
    saveTask(transaction, {date, job, state});
    saveForecast(transaction, date, job, Forecast{});
    const AttemptId id(day);
    saveAttempt(transaction, {.id = id,
                              .date = date,
                              .job = job,
                              .revision = revision,
                              .state = state,
                              .started = start,
                              .ended = isLive(state) ? std::nullopt : std::optional(end)});
    appendLog(transaction, id, 0, "output");
    markCollected(transaction, id);
    answerRequest(transaction, addRequest(transaction, {.date = date}, "etl", start), "", start);
    raiseAlert(transaction, {start, "late"});
}

void thinFully(Store& store, int day) {
    for (int steps = 0; thinOneStep(store, {.history = 10 * 24h, .logs = 3 * 24h}, onDay(day)).value(); ++steps) {
        QVERIFY(steps < 1000);
    }
}

QString rowCounts(Store& store) {
    QStringList counts;
    for (const char* table :
         {"runs", "tasks", "forecasts", "attempts", "log_chunks", "requests", "alerts", "revisions", "contents"}) {
        const auto count = store.read([&](Transaction& transaction) {
            return transaction.single<int>(std::string("SELECT COUNT(*) FROM ") + table);
        });
        counts << QString("%1 %2").arg(table).arg(count->value());
    }
    return counts.join(", ");
}

}  // namespace

class StoreTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsItsIdAndVersion() {
        const test::ScratchFolder folder;
        const test::ScratchFolder other;
        const std::string id = (*Store::open(folder.path(), WhenMissing::Create))->id();
        const auto store = *Store::open(folder.path(), WhenMissing::ActEmpty);
        QCOMPARE(store->id(), id);
        QCOMPARE(*store->read(storedVersion), currentVersion());
        QVERIFY((*Store::open(other.path(), WhenMissing::Create))->id() != id);
    }

    void onlyReadingLeavesAFolderUntouched() {
        const test::ScratchFolder folder;
        QVERIFY((*Store::open(folder.path(), WhenMissing::ActEmpty))->read(unfinishedDates)->empty());
        QVERIFY(!folder.has(".nightjar"));
    }

    void refusesAStoreFromANewerRelease() {
        const test::ScratchFolder folder;
        QVERIFY((*Store::open(folder.path(), WhenMissing::Create))->write([](Transaction& transaction) {
            transaction.execute("UPDATE store_info SET version = 999");
        }));
        const auto store = Store::open(folder.path(), WhenMissing::Create);
        QVERIFY(!store && store.error().message.find("newer Nightjar") != std::string::npos);
    }

    void namesADamagedStoreAndLeavesItAlone() {
        const std::string junk(5000, 'x');
        const test::ScratchFolder folder{{".nightjar/store.sqlite", junk}};
        const auto store = Store::open(folder.path(), WhenMissing::Create);
        QVERIFY(!store && store.error().path.ends_with("store.sqlite"));
        QVERIFY(folder.read(".nightjar/store.sqlite") == junk);
    }

    void aFailedStatementRollsTheWholeBack() {
        const test::ScratchFolder folder;
        const auto store = *Store::open(folder.path(), WhenMissing::Create);
        QVERIFY(!store->write([](Transaction& transaction) {
            acceptJob(transaction, "a");
            saveTask(transaction, {.job = "of a run that does not exist"});
        }));
        QVERIFY(store->read(acceptedJobs)->empty());
    }

    void noticesOtherWriters() {
        const test::ScratchFolder folder;
        const auto one = *Store::open(folder.path(), WhenMissing::Create);
        const auto other = *Store::open(folder.path(), WhenMissing::Create);
        QVERIFY(one->changedElsewhere() && !one->changedElsewhere());
        QVERIFY(other->write([](Transaction& transaction) { acceptJob(transaction, "a"); }));
        QVERIFY(one->changedElsewhere());
    }

    void aRevisionComesBackByteForByte() {
        QVERIFY(inRun([](Transaction& transaction, const Attempt& attempt) {
            const std::string bytes("\xff\0 not text", 11);
            const RevisionId id = saveRevision(transaction, revisionWith(bytes), Instant(1s));
            QVERIFY(id != attempt.revision);
            QVERIFY(*loadRevision(transaction, id)->files.at(0).bytes == bytes);
            QVERIFY(
                loadRevision(transaction, saveRevision(transaction, revisionWith(""), {}))->files.at(0).bytes->empty());
            QCOMPARE(saveRevision(transaction, revisionWith("x"), Instant(2s)), attempt.revision);
            QCOMPARE(lastGoodRevision(transaction), attempt.revision);
        }));
    }

    void anAttemptsResultNeverChanges() {
        QVERIFY(inRun([](Transaction& transaction, Attempt attempt) {
            saveAttempt(transaction, attempt);
            attempt.state = JobState::Failed;
            attempt.ended = Instant(5s);
            attempt.exit = 3;
            saveAttempt(transaction, attempt);
            Attempt rewritten = attempt;
            rewritten.state = JobState::Succeeded;
            saveAttempt(transaction, rewritten);
            QCOMPARE(attemptsOn(transaction, {}), std::vector{attempt});
        }));
    }

    void historyFollowsARename() {
        QVERIFY(inRun([](Transaction& transaction, Attempt attempt) {
            attempt.job = "old";
            attempt.state = JobState::Succeeded;
            attempt.ended = Instant(5s);
            saveAttempt(transaction, attempt);
            QCOMPARE(loadHistories(transaction, revisionWith("").graph).at(0).successes.at(0).length, 5s);
        }));
    }

    void thinningKeepsWhatIsLearntFromHistory() {
        const test::ScratchFolder folder;
        const auto store = *Store::open(folder.path(), WhenMissing::Create);
        QVERIFY(store->write([](Transaction& transaction) {
            for (int day = 1; day <= 60; ++day) {
                addNight(transaction, day, day <= 55 ? "a" : "b",
                         day % 7 == 1 ? JobState::Failed : JobState::Succeeded);
            }
        }));
        const auto learnt = [&] {
            const JobHistory history = store
                                           ->read([](Transaction& transaction) {
                                               return loadHistories(transaction, revisionWith("").graph).at(0);
                                           })
                                           .value();
            std::vector<Duration> lengths;
            for (const PastLength& past : history.successes) lengths.push_back(past.length);
            return std::pair(history.firstRun, lengths);
        };
        const auto before = learnt();
        QCOMPARE(std::pair(before.first, before.second.size()), std::pair(std::optional(onDay(1)), std::size_t{20}));

        thinFully(*store, 61);
        QCOMPARE(rowCounts(*store),
                 "runs 10, tasks 10, forecasts 10, attempts 10, log_chunks 3, requests 10, alerts 10, revisions 10, "
                 "contents 10");
        QCOMPARE(learnt(), before);
        thinFully(*store, 1000);
        QCOMPARE(
            rowCounts(*store),
            "runs 1, tasks 1, forecasts 1, attempts 1, log_chunks 0, requests 1, alerts 1, revisions 1, contents 1");
        QCOMPARE(learnt(), before);
    }

    void thinningSparesWhatIsLive() {
        const test::ScratchFolder folder;
        const auto store = *Store::open(folder.path(), WhenMissing::Create);
        QVERIFY(store->write([](Transaction& transaction) {
            const RevisionId lastGood = saveRevision(transaction, revisionWith("never run"), onDay(6));
            for (int day = 1; day <= 5; ++day)
                addNight(transaction, day, "a", day == 1 ? JobState::Unknown : JobState::Succeeded);
            transaction.execute("UPDATE runs SET state = 'running', ended = NULL WHERE date = '1970-01-03'");
            std::ignore = addRequest(transaction, {.date = BusinessDate() + std::chrono::days(3)}, "etl", {});
            QCOMPARE(lastGoodRevision(transaction), lastGood);
        }));
        thinFully(*store, 1000);
        QVERIFY(store->read([](Transaction& transaction) {
            for (int day = 1; day <= 5; ++day) {
                QCOMPARE(loadRun(transaction, BusinessDate() + std::chrono::days(day)).has_value(), day != 4);
            }
            QCOMPARE(loadLog(transaction, AttemptId(1)), "output");
            QCOMPARE(*loadRevision(transaction, *lastGoodRevision(transaction))->files.at(0).bytes, "never run");
        }));
    }

    void oldSamplesAreMergedAndThenDropped() {
        QVERIFY(inRun([](Transaction& transaction, const Attempt&) {
            const Instant now = onDay(100);
            for (const Duration age : std::initializer_list<Duration>{40 * 24h, 5 * 24h, 3h, 1h}) {
                for (int tick = 0; tick < 60; ++tick) {
                    saveSample(
                        transaction, "etl",
                        {.at = now - age + tick * 2s, .cpuPercent = tick % 2 * 80.0, .memoryAvailable = 100 - tick});
                }
            }
            for (int round = 0; round < 2; ++round) thinSamples(transaction, now, 30 * 24h);
            const auto samples = samplesAfter(transaction, "etl", {});
            QCOMPARE(samples.size(), 1 + 2 + 60);
            QCOMPARE(samples[0].at, onDay(95));
            QCOMPARE(samples[0].cpuPercent, 40);
            QCOMPARE(samples[0].memoryAvailable, 41);
        }));
    }

    void keepsTheHeadAndTheTailOfALongLog() {
        QVERIFY(inRun([](Transaction& transaction, const Attempt& attempt) {
            saveAttempt(transaction, attempt);
            constexpr Bytes kPiece = 128 * kKiB;
            for (int piece = 0; piece < 26; ++piece) {
                appendLog(transaction, attempt.id, piece * kPiece, std::string(kPiece, static_cast<char>('a' + piece)));
            }
            const std::string log = loadLog(transaction, attempt.id);
            const std::string gap = "\n[2.2 MiB left out]\n";
            QCOMPARE(log.substr(kLogHead - 1, gap.size() + 2), 'b' + gap + 'u');
            QCOMPARE(log.size(), kLogHead + gap.size() + kLogTail);
            QCOMPARE(logEnd(transaction, attempt.id), 26 * kPiece);
        }));
    }
};

QTEST_GUILESS_MAIN(StoreTest)
#include "store_test.moc"
