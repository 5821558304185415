#include "core/hosts/private_sshd.h"
#include "core/hosts/spool_cleanup.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <fmt/format.h>

using namespace nightjar;
using namespace nightjar::test;

namespace {

constexpr int kPatience = 90'000;
const std::string kHeld = "echo $NIGHTJAR_JOB >>$out/ledger; until [ -e $out/gate ]; do sleep 0.05; done";

/// "succeeded a:succeeded/0 b:failed/7/7": the date's state, and each job's with its exits.
QString outline(const QByteArray& json) {
    const QJsonObject night = QJsonDocument::fromJson(json).object();
    QString text = night["state"].toString();
    for (const QJsonValue job : night["jobs"].toArray()) {
        text += ' ' + job["name"].toString() + ':' + job["state"].toString();
        for (const QJsonValue attempt : job["attempts"].toArray()) text += '/' + attempt["exit"].toVariant().toString();
    }
    return text;
}

/// A project whose jobs find a folder outside it in $out.
struct Project {
    explicit Project(const std::string& settings, bool overSsh = false) {
        if (overSsh) sshd = std::move(*hosts::PrivateSshd::start("etl", out.path() / "sshd"));
        configure(settings);
    }
    ~Project() { hosts::endAttemptsIn(folder.path() / ".nightjar/spool"); }

    void configure(const std::string& settings) const {
        folder.write("nightjar.toml",
                     fmt::format("{}\n[vars]\nout = '{}'\n{}slots = 4\n", settings, out.path().string(),
                                 sshd ? sshd->settingsTable() : "[hosts.here]\nkind = 'local'\n"));
    }
    QStringList words(const QString& verb, const QStringList& more) const {
        return QStringList{verb, folder.qtPath(), "--date", "2024-03-01", "--json"} + more;
    }
    ProgramResult call(const QString& verb, const QStringList& more = {}) const {
        return runNightjar(words(verb, more));
    }
    void start(QProcess& process) const { startNightjar(process, words("run", {})); }
    QString status() const { return outline(call("status").output); }
    bool awaitLedger(const std::string& lines) const {
        return QTest::qWaitFor([&] { return out.read("ledger") == lines; }, kPatience);
    }

    ScratchFolder folder;
    ScratchFolder out;
    std::unique_ptr<hosts::PrivateSshd> sshd;
};

}  // namespace

class RunTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsSqlInTheOrderOfItsTablesOverSsh() {
        const Project project(R"(project.dialect = 'sqlite'
                                 runners.sql = 'sqlite3 -bail "$out/db" <"$NIGHTJAR_FILE"')",
                              true);
        project.folder.write("z_raw.sql", "CREATE TABLE raw AS SELECT '${date}' AS day;");
        project.folder.write("a_report.sql", "CREATE TABLE report AS SELECT day FROM raw; SELECT * FROM report;");
        project.folder.write("teardown.sql", "DROP TABLE raw; DROP TABLE report;");
        QCOMPARE(outline(project.call("run", {"--dry-run"}).output), "none z_raw:waiting a_report:waiting");
        QVERIFY(!project.folder.has(".nightjar"));

        const ProgramResult run = project.call("run");
        QCOMPARE(outline(run.output), "succeeded a_report:succeeded/0 z_raw:succeeded/0");
        QCOMPARE(run.status, 0);
        QCOMPARE(QJsonDocument::fromJson(project.call("log", {"a_report"}).output)["log"].toString(), "2024-03-01\n");
    }

    void givesAScriptItsInterpreterAndArguments() {
        const Project project("jobs.greet.args = ['${date}', 'two words; $(x)']");
        project.folder.write("greet.sh", "#!/bin/bash\nwords=(\"$@\"); printf '%s|' \"${words[@]}\" >$out/ledger\n");
        QCOMPARE(project.call("run").status, 0);
        QCOMPARE(project.out.read("ledger"), "2024-03-01|two words; $(x)|");
    }

    void showsAFailureAndRerunsTheMendedScript() {
        const Project project("jobs.bad.retries = 1\njobs.child = { command = 'true', after = ['bad'] }", true);
        project.folder.write("bad.sh", "echo division by zero; exit 7\n");
        const ProgramResult run = project.call("run");
        QCOMPARE(outline(run.output), "failed bad:failed/7/7 child:blocked");
        QCOMPARE(run.status, 1);
        QVERIFY2(run.messages.contains("    division by zero"), run.messages);
        QCOMPARE(project.call("rerun", {"nobody"}).status, 2);

        project.folder.write("bad.sh", "true\n");
        const ProgramResult rerun = project.call("rerun", {"bad"});
        QCOMPARE(outline(rerun.output), "succeeded bad:succeeded/7/7/0 child:succeeded/0");
        QVERIFY2(rerun.messages.contains("changed bad"), rerun.messages);
    }

    void anEditDuringARunChangesNothingUnderWay() {
        const Project project(fmt::format("jobs.first.command = '{}'\njobs.second.after = ['first']", kHeld));
        project.folder.write("second.sh", "echo pinned >>$out/ledger\n");
        QProcess run;
        project.start(run);
        QVERIFY(project.awaitLedger("first\n"));
        project.folder.write("second.sh", "echo edited >>$out/ledger\n");
        project.out.write("gate", "");
        QCOMPARE(finish(run).status, 0);
        QCOMPARE(project.out.read("ledger"), "first\npinned\n");
    }

    void aSecondRunTakesThePlaceOfAKilledOne() {
        const Project project(
            fmt::format("jobs.a.command = '{0}'\njobs.b = {{ command = '{0}', after = ['a'] }}", kHeld), true);
        QProcess first;
        QProcess second;
        project.start(first);
        QVERIFY(project.awaitLedger("a\n"));
        project.start(second);
        first.kill();
        first.waitForFinished();
        project.out.write("gate", "");
        QCOMPARE(outline(finish(second).output), "succeeded a:succeeded/0 b:succeeded/0");
        QCOMPARE(project.out.read("ledger"), "a\nb\n");
    }

    void cancelsThroughTheRunningController() {
        const Project project(fmt::format("jobs.a.command = '{}'", kHeld), true);
        QProcess run;
        project.start(run);
        QVERIFY(project.awaitLedger("a\n"));
        const ProgramResult cancel = project.call("cancel", {"a"});
        QCOMPARE(outline(cancel.output), "failed a:cancelled/143");
        QCOMPARE(cancel.status, 0);
        QCOMPARE(finish(run).status, 1);
    }

    void namesAHostWhoseKeyIsUnknown() {
        const Project project("jobs.a.command = 'true'", true);
        project.out.write("sshd/known_hosts", "");
        const ProgramResult run = project.call("run");
        QCOMPARE(outline(run.output), "failed a:waiting");
        QCOMPARE(run.status, 1);
        QVERIFY2(run.messages.contains("Host etl is refused: its key SHA256:"), run.messages);
    }

    void runsNothingOfAProjectWithErrors() {
        const Project project(
            "jobs.a = { command = 'true', after = ['b'] }\njobs.b = { command = 'true', after = ['a'] }");
        QCOMPARE(project.call("run").status, 1);
        QCOMPARE(project.status(), "none a:waiting b:waiting");
        project.configure("[jobs");
        QCOMPARE(project.call("run").status, 2);
        QCOMPARE(runNightjar({"status", project.folder.qtPath(), "--date", "1.3.2024"}).status, 2);
    }

    void serveRunsTheScheduleAndTakesRequests() {
        const Project project("schedule.cron = '* * * * *'\njobs.a.args = ['${date}']");
        project.folder.write("a.sh", "echo $1 >>$out/ledger\n");
        QProcess serve;
        startNightjar(serve, {"serve", project.folder.qtPath()});
        QTRY_VERIFY_WITH_TIMEOUT(project.out.read("ledger").ends_with('\n'), kPatience);
        const QDate scheduled =
            QDate::fromString(QString::fromStdString(project.out.read("ledger")).left(10), Qt::ISODate);
        QVERIFY(scheduled.daysTo(QDate::currentDate()) == 1 || QTime::currentTime().hour() == 0);
        QCOMPARE(outline(project.call("run").output), "succeeded a:succeeded/0");
        serve.terminate();
        const ProgramResult served = finish(serve);
        QCOMPARE(served.status, 0);
        QVERIFY2(served.messages.contains("The next night starts"), served.messages);
    }

    void theDemoSucceedsOnTwoSshHosts() {
        const ProgramResult demo = runNightjar({"demo", "--json"});
        QVERIFY2(demo.status == 0, demo.messages);
        QVERIFY2(demo.messages.contains("over SSH"), demo.messages);
        QVERIFY(demo.output.contains(R"("host": "etl1")") && demo.output.contains(R"("host": "etl2")"));
        QVERIFY(outline(demo.output).count(":succeeded/0") >= 40);
    }
};

QTEST_GUILESS_MAIN(RunTest)
#include "run_test.moc"
