#pragma once
#include "core/service/status.h"
#include "core/store/transaction.h"

namespace nightjar::service {

/// Passing the answer that it gave before spares reading the revision again.
[[nodiscard]] NightStatus loadNightStatus(store::Transaction& transaction, BusinessDate date,
                                          const NightStatus* before = nullptr);

/// The jobs that a Run request for `date` would start with `revision`.
[[nodiscard]] RunPreview previewRun(store::Transaction& transaction, const RevisionPtr& revision, BusinessDate date);

}  // namespace nightjar::service
