#pragma once
#include "core/value/export/export.h"
#include "ui/value/value_source.h"

#include <QCoreApplication>
#include <QMenu>

namespace nightjar::ui {

/// Offers the three formats, asks for a file, and writes the ranking as it is shown.
class RankingExportMenu : public QMenu {
    Q_DECLARE_TR_FUNCTIONS(RankingExportMenu)

public:
    RankingExportMenu(ValueSource& source, value::ExportScope scope, QWidget* parent);

private:
    void askForFile(value::ExportFormat format, const QString& suffix);

    ValueSource& source_;
    value::ExportScope scope_;
    LatestAnswer saving_;
};

}  // namespace nightjar::ui
