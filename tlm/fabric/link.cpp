#include "tlm/fabric/link.hpp"

#include <algorithm>
#include <utility>

namespace uenic::fabric {
namespace {

constexpr std::uint32_t kBytePsAtOneMbps = sim::line_time(1, 1);

}  // namespace

Link::Link(Context& context, const LinkSpec& spec, Receiver& receiver,
           sim::Picos receiver_latency_ps)
    : context_(context),
      receiver_(receiver),
      delay_ps_(spec.latency_ps + receiver_latency_ps),
      rate_mbps_(spec.rate_mbps),
      byte_ps_(kBytePsAtOneMbps % rate_mbps_ == 0 ? kBytePsAtOneMbps / rate_mbps_ : 0),
      receiver_latency_ps_(receiver_latency_ps) {}

Impairments& Link::impairments() {
  if (!impairments_) impairments_ = std::make_unique<Impairments>();
  return *impairments_;
}

void Link::arrive_impaired(wire::Descriptor* arrival) {
  wire::DescriptorPtr frame(arrival);
  const sim::Picos elapsed_ps = context_.elapsed_ps();
  const sim::Picos arrival_ps = elapsed_ps - std::min(elapsed_ps, receiver_latency_ps_);
  const Fate fate = impairments_ ? impairments_->decide(*frame, arrival_ps) : Fate{};
  // A corrupted frame is delivered, but no receiver passes it on, so this counts it once.
  if (fate.loss || frame->bad_fcs) {
    ++losses_;
    context_.count_loss(fate.loss.value_or(LossCause::kCorrupted), *frame);
    if (fate.loss) return;
  }

  sim::Calendar& calendar = context_.calendar;
  const sim::Picos due_ps = calendar.now() + fate.held_ps;
  if (fate.is_duplicated) {
    wire::DescriptorPtr copy = wire::new_descriptor();
    *copy = *frame;
    calendar.at<&Link::deliver>(due_ps + line_time(*frame), *this, copy.release());
  }
  if (fate.held_ps == 0) {
    receiver_.receive(std::move(frame));
  } else {
    calendar.at<&Link::deliver>(due_ps, *this, frame.release());
  }
}

}  // namespace uenic::fabric
