#include "ui/hosts/attempts_card.h"

#include "ui/hosts/attempt_model.h"
#include "ui/kit/tables.h"
#include "ui/kit/text.h"

#include <QHeaderView>
#include <QPainter>
#include <QSortFilterProxyModel>
#include <QStyledItemDelegate>
#include <QTableView>

namespace nightjar::ui {
namespace {

class LengthBarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const double length =
            std::max(2.0, (option.rect.width() - kCardPadding) * index.data(AttemptModel::ShareRole).toDouble());
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(washOf(Tone::Accent, 0.55));
        painter->drawRoundedRect(QRectF(option.rect.left(), option.rect.center().y() - 2.5, length, 6), 3, 3);
        painter->restore();
    }
};

}  // namespace

AttemptsCard::AttemptsCard(Workspace& workspace)
    : Card(tr("Attempts")),
      workspace_(workspace),
      model_(new AttemptModel(workspace, this)),
      table_(new QTableView),
      empty_(new EmptyState({}, tr("Nothing has run here on this date"),
                            tr("Select another host above, or another date."))) {
    auto* sorted = new QSortFilterProxyModel(this);
    sorted->setSourceModel(model_);
    sorted->setSortRole(AttemptModel::SortRole);
    styleTable(table_, 32);
    table_->setObjectName("attempts");
    table_->setAccessibleName(tr("Attempts"));
    table_->setModel(sorted);
    table_->setIconSize({13, 13});
    table_->setItemDelegateForColumn(AttemptModel::BarColumn, new LengthBarDelegate(table_));
    table_->setSortingEnabled(true);
    table_->sortByColumn(AttemptModel::StartColumn, Qt::DescendingOrder);
    auto* columns = table_->horizontalHeader();
    columns->setSectionResizeMode(QHeaderView::Fixed);
    columns->setSectionResizeMode(AttemptModel::JobColumn, QHeaderView::Stretch);
    int column = AttemptModel::StateColumn;
    for (const int width : {140, 84, 88, 100, 100}) columns->resizeSection(column++, width);

    makeFlush();
    body()->setContentsMargins(5, 0, 5, 6);
    body()->addWidget(table_);
    body()->addWidget(empty_);
    const auto open = [this, sorted](const QModelIndex& index) {
        workspace_.showLog(
            std::string(model_->attempts()[static_cast<std::size_t>(sorted->mapToSource(index).row())].job));
    };
    connect(table_, &QTableView::activated, this, open);
    connect(table_, &QTableView::clicked, this, [open](const QModelIndex& index) {
        if (index.column() == AttemptModel::JobColumn) open(index);
    });
}

void AttemptsCard::showHost(const std::string& host) {
    model_->showHost(*workspace_.session().night(), host);
    const auto& attempts = model_->attempts();
    Duration work{};
    std::size_t failures = 0;
    for (const auto& attempt : attempts) {
        if (attempt.ended) work += *attempt.ended - attempt.started;
        if (isFailure(attempt.state)) ++failures;
    }
    auto summary = tr("%1 on this date, %2 of work").arg(numberText(attempts.size()), durationText(work));
    if (failures > 0) summary += tr(", %1 failed").arg(numberText(failures));
    header()->setTitle(tr("Attempts on %1").arg(toQt(host)));
    header()->setSubtitle(attempts.empty() ? QString() : summary);
    table_->setVisible(!attempts.empty());
    empty_->setVisible(attempts.empty());
}

}  // namespace nightjar::ui

#include "moc_attempts_card.cpp"
