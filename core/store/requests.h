#pragma once
#include "core/model/request.h"
#include "core/store/transaction.h"

#include <optional>
#include <string>
#include <vector>

namespace nightjar::store {

struct OpenRequest {
    RequestId id;
    Instant made;
    Request request;
};

[[nodiscard]] RequestId addRequest(Transaction& transaction, const Request& request, const std::string& requester,
                                   Instant now);
/// Oldest first.
[[nodiscard]] std::vector<OpenRequest> openRequests(Transaction& transaction, RequestId after);
/// An empty `refusal` means that it was carried out.
void answerRequest(Transaction& transaction, RequestId id, const std::string& refusal, Instant now);
/// None while it is open, else as given to answerRequest.
[[nodiscard]] std::optional<std::string> answerTo(Transaction& transaction, RequestId id);

}  // namespace nightjar::store
