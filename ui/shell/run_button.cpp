#include "ui/shell/run_button.h"

#include "ui/kit/entry_list.h"
#include "ui/kit/text.h"

#include <QDialog>
#include <QShortcut>

namespace nightjar::ui {

RunButton::RunButton(Workspace& workspace, QWidget* parent)
    : Button(tr("Run"), ButtonKind::Primary, QStringLiteral("play-fill"), parent), workspace_(workspace) {
    setObjectName("run");
    connect(new QShortcut(Qt::CTRL | Qt::Key_R, this), &QShortcut::activated, this, &Button::click);
    connect(this, &Button::clicked, this, &RunButton::start);
    connect(&workspace.session(), &service::Session::projectChanged, this, &RunButton::refresh);
    connect(&workspace.session(), &service::Session::nightChanged, this, &RunButton::refresh);
    connect(&workspace.session(), &service::Session::failed, this, &RunButton::refresh);
    refresh();
}

void RunButton::refresh() {
    const auto revision = workspace_.session().project();
    const auto state = workspace_.session().night()->run.state;
    setEnabled(revision && state != RunState::Running);
    setText(state == RunState::Running ? tr("Running") : tr("Run"));
    setToolTip(state == RunState::Failed ? tr("Try the failed jobs of this date again, and go on from there (Ctrl+R)")
                                         : tr("Run this date (Ctrl+R)"));
}

void RunButton::start() {
    auto& session = workspace_.session();
    if (hasErrors(session.project()->problems)) {
        workspace_.showProblems();
        workspace_.notify(tr("A project with errors is not run. Mend them first."), NoticeKind::Failure);
        return;
    }
    preview_.await(session.previewRun(), [this, date = session.date()](const Result<service::RunPreview>& preview) {
        if (!preview) {
            workspace_.notify(toQt(describe(preview.error())), NoticeKind::Failure);
        } else if (preview->jobs.empty()) {
            workspace_.notify(
                tr("Nothing is left to run on this date. To build a result again, select its job and rerun it."));
        } else if (preview->isFirstRun) {
            ask(*preview, date);
        } else {
            submit(date);
        }
    });
}

void RunButton::submit(BusinessDate date) {
    workspace_.session().submit({.kind = RequestKind::Run, .date = date});
    // A large project takes a moment to be pinned and planned.
    setText(tr("Starting…"));
}

void RunButton::ask(const service::RunPreview& preview, BusinessDate date) {
    const auto revision = workspace_.session().project();
    std::vector<Entry> entries;
    for (const auto& name : preview.jobs) {
        const auto id = revision->graph.find(name);
        entries.push_back(
            {.title = toQt(name), .detail = id ? toQt(revision->graph.job(*id).command).simplified() : toQt(name)});
    }
    QStringList hosts;
    for (const auto& host : revision->settings.hosts) hosts.append(toQt(host.name));

    auto* dialog = new QDialog(window());
    dialog->setObjectName("firstRun");
    dialog->setWindowTitle(tr("First run"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* list = new EntryList;
    list->setObjectName("firstRunJobs");
    list->setAccessibleName(tr("Jobs that will run"));
    list->setSelectionMode(QAbstractItemView::NoSelection);
    list->setEntries(std::move(entries));
    auto* cancel = new Button(tr("Cancel"));
    auto* run = new Button(countText(preview.jobs.size(), tr("Run %1 job"), tr("Run %1 jobs")), ButtonKind::Primary,
                           QStringLiteral("play-fill"));
    run->setObjectName("confirmRun");
    run->setDefault(true);

    auto* heading = columnLayout(6);
    heading->setContentsMargins(18, 18, 18, 14);
    heading->addWidget(new Label(tr("Run this project for the first time?"), TextStyle::Title));
    heading->addWidget(Label::paragraph(
        tr("These scripts will run for %1 on %2, and can change your data. Check that each is a nightly job; "
           "“role” in nightjar.toml takes one out.")
            .arg(QLocale().toString(toQt(date), u"d MMMM yyyy"), QLocale().createSeparatedList(hosts)),
        TextStyle::Body));
    auto* buttons = rowLayout(8);
    buttons->setContentsMargins(18, 12, 18, 14);
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(run);
    auto* layout = columnLayout(0, dialog);
    layout->addLayout(heading);
    layout->addWidget(new Divider);
    layout->addWidget(list, 1);
    layout->addWidget(new Divider);
    layout->addLayout(buttons);

    connect(cancel, &Button::clicked, dialog, &QDialog::reject);
    connect(run, &Button::clicked, dialog, &QDialog::accept);
    connect(dialog, &QDialog::accepted, this, [this, date] { submit(date); });
    run->setFocus();
    dialog->resize(580, 170 + std::min(7, static_cast<int>(preview.jobs.size())) * list->sizeHintForRow(0));
    dialog->open();
}

}  // namespace nightjar::ui

#include "moc_run_button.cpp"
