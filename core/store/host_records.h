#pragma once
#include "core/model/host_load.h"
#include "core/store/transaction.h"

#include <map>
#include <string>
#include <vector>

namespace nightjar::store {

inline constexpr Duration kSampleRetention = std::chrono::hours(24);

void saveHostStatus(Transaction& transaction, const HostStatus& status);
[[nodiscard]] std::map<std::string, HostStatus> loadHostStatuses(Transaction& transaction);
/// What an earlier controller knew of the hosts no longer holds, except that one is drained.
void forgetHostStatuses(Transaction& transaction);

void saveSample(Transaction& transaction, const std::string& host, const HostSample& sample);
/// Oldest first, like the backlog.
[[nodiscard]] std::vector<HostSample> samplesAfter(Transaction& transaction, const std::string& host, Instant after);

void saveBacklog(Transaction& transaction, const BacklogSample& sample);
[[nodiscard]] std::vector<BacklogSample> backlogAfter(Transaction& transaction, Instant after);

/// Drops the samples that are older than `kept`.
void thinSamples(Transaction& transaction, Instant now, Duration kept);

}  // namespace nightjar::store
