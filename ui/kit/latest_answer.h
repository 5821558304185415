#pragma once
#include <QFuture>
#include <QFutureWatcher>
#include <QObject>

namespace nightjar::ui {

/// Brings the answer of background work to the UI thread, unless newer work has replaced it or this object is gone.
class LatestAnswer : public QObject {
public:
    template <class Answer, class Use>
    void await(const QFuture<Answer>& future, Use use) {
        drop();
        auto* watcher = new QFutureWatcher<Answer>(this);
        pending_ = watcher;
        connect(watcher, &QFutureWatcherBase::finished, this, [this, watcher, use = std::move(use)] {
            drop();
            if (watcher->future().resultCount() > 0) use(watcher->result());
        });
        watcher->setFuture(future);
    }

    void drop() {
        if (!pending_) return;
        pending_->disconnect(this);
        std::exchange(pending_, nullptr)->deleteLater();
    }

    [[nodiscard]] bool isPending() const { return pending_ != nullptr; }

private:
    QObject* pending_ = nullptr;
};

}  // namespace nightjar::ui
