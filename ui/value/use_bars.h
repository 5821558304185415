#pragma once
#include "core/model/business_date.h"

#include <QCoreApplication>
#include <QWidget>

#include <span>
#include <vector>

namespace nightjar::ui {

/// A bar for each day, or for each few days where there is no room; a day without a query gets a hairline.
void paintUseBars(QPainter& painter, const QRectF& area, std::span<const std::int64_t> daily, const QColor& colour);

/// Queries per day, with dates below and each day's figure as a tooltip.
class UseBars : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(UseBars)

public:
    UseBars();
    void setDays(BusinessDate first, std::vector<std::int64_t> daily);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    BusinessDate first_;
    std::vector<std::int64_t> daily_;
};

}  // namespace nightjar::ui
