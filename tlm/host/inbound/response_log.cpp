#include "tlm/host/inbound/response_log.hpp"

#include <algorithm>

namespace uenic::host {
namespace {

/// More than the ACKs that can wait in a NIC, as those name the latest packets.
constexpr std::size_t kMostRecent = 64;
/// A kept response holds the window back, so one that is further behind has been cleared.
constexpr std::int32_t kFurthestKept = model::kLargestWindow;

}  // namespace

model::Placement ResponseLog::add(wire::Psn psn, const Response& response) {
  while (!kept_.empty()) {  // PSNs wrap, so the oldest is the first after those to come
    auto oldest = kept_.lower_bound(psn + kFurthestKept);
    if (oldest == kept_.end()) oldest = kept_.begin();
    if (std::abs(std::int64_t{wire::psn_distance(psn, oldest->first)}) < kFurthestKept) break;
    kept_.erase(oldest);
  }
  if (response.is_kept()) {
    kept_[psn] = response;
    return model::Placement::kKept;
  }
  if (recent_.size() == kMostRecent) recent_.pop_front();
  recent_.push_back({psn, response});
  return model::Placement::kTaken;
}

Response ResponseLog::take(const nic::Answered& request) {
  Response response{.code = wire::kSesReturnNull, .message_id = request.message_id};
  if (request.repeats) return response;
  if (const auto kept = kept_.find(request.psn); kept != kept_.end()) {
    response = kept->second;
    ++kept->second.label.attempt;
    return response;
  }
  const auto named =
      std::ranges::find(recent_, request.psn, &std::pair<wire::Psn, Response>::first);
  if (named == recent_.end()) return response;
  response = named->second;
  recent_.erase_begin(static_cast<std::size_t>(named - recent_.begin()) + 1);
  return response;
}

}  // namespace uenic::host
