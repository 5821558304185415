#include "ui/shell/project_view.h"

#include "ui/shell/rail.h"
#include "ui/shell/status_bar.h"
#include "ui/shell/top_bar.h"

#include <QStackedWidget>

namespace nightjar::ui {

ProjectView::ProjectView(Workspace& workspace, QMenu* projectMenu, QMenu* settingsMenu, QWidget* parent)
    : QWidget(parent),
      workspace_(workspace),
      rail_(new Rail(settingsMenu)),
      pages_(new QStackedWidget),
      statusBar_(new StatusBar(workspace)) {
    auto pages = workspace.pages();
    std::ranges::sort(pages, {}, &Page::id);
    for (auto* page : pages) {
        pages_->addWidget(page);
        rail_->addEntry(*page);
    }
    // No page may hold the window wider or taller than a small screen.
    pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* column = columnLayout(0);
    column->addWidget(new TopBar(workspace, projectMenu, this));
    column->addWidget(new Divider);
    column->addWidget(pages_, 1);
    column->addWidget(new Divider);
    column->addWidget(statusBar_);
    auto* layout = rowLayout(0, this);
    layout->addWidget(rail_);
    layout->addLayout(column, 1);

    connect(rail_, &Rail::chosen, &workspace, &Workspace::showPage);
    connect(&workspace, &Workspace::pageRequested, this, &ProjectView::showPage);
    setFocusProxy(pages.front());
    showPage(pages.front()->id());
}

void ProjectView::setNote(const QString& note) {
    statusBar_->setNote(note);
}

void ProjectView::showPage(PageId id) {
    const auto page = std::ranges::find(workspace_.pages(), id, &Page::id);
    if (page == workspace_.pages().end()) return;
    pages_->setCurrentWidget(*page);
    rail_->setCurrent(id);
    (*page)->setFocus();
}

}  // namespace nightjar::ui

#include "moc_project_view.cpp"
