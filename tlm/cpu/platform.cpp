#include "tlm/cpu/platform.hpp"

#include <utility>

#include "firmware/platform.h"
#include "tlm/sim/access.hpp"

namespace uenic::cpu {
namespace {

constexpr std::size_t kLongestConsoleLine = 1000;

}  // namespace

Platform::Platform(const sc_core::sc_module_name& name, sim::Calendar& calendar, Core& core,
                   nic::Nic& nic, std::uint32_t host, PlatformLog* log, OnMessage on_message)
    : sc_module(name),
      calendar_(calendar),
      core_(core),
      nic_(nic),
      host_(host),
      log_(log),
      on_message_(std::move(on_message)) {
  bus_.register_b_transport(this, &Platform::transport);
  core.bus.bind(bus_);
  registers_.bind(nic.csr);
  nic.interrupt.bind(nic_interrupt_);
}

void Platform::post(uenic_message_kind kind, std::span<const std::uint32_t> body) {
  inbox_.push_back(UENIC_MESSAGE(kind, 0, body.size()));
  for (const std::uint32_t word : body) inbox_.push_back(word);
  update_interrupt();
}

void Platform::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  const auto address = static_cast<std::uint32_t>(payload.get_address());
  const sim::Picos time = sim::time_after(delay);
  if (address < UENIC_MAILBOX_WAITING) {
    const std::uint64_t time_ns = nic_.clock_ns(time);
    registers_->b_transport(payload, delay);
    if (payload.is_response_ok() && log_ != nullptr) {
      log_->trace_access(time_ns, host_, payload.is_write(), address, sim::word_in(payload));
    }
    return;
  }
  payload.set_response_status(sim::check_whole_word(payload));
  if (payload.is_response_ok() && !(payload.is_write() ? write(payload, time) : read(payload))) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
}

bool Platform::read(tlm::tlm_generic_payload& payload) {
  if (payload.get_address() == UENIC_MAILBOX_WAITING) {
    sim::put_word(payload, static_cast<std::uint32_t>(inbox_.size()));
    return true;
  }
  if (payload.get_address() != UENIC_MAILBOX_IN || inbox_.empty()) return false;
  sim::put_word(payload, inbox_.front());
  inbox_.pop_front();
  update_interrupt();
  return true;
}

bool Platform::write(const tlm::tlm_generic_payload& payload, sim::Picos time) {
  const std::uint32_t word = sim::word_in(payload);
  if (payload.get_address() == UENIC_MAILBOX_OUT) {
    outbox_.push_back(word);
    if (outbox_.size() > UENIC_MESSAGE_WORDS(outbox_.front())) {
      messages_.push_back(std::exchange(outbox_, {}));
      calendar_.at<&Platform::deliver>(time, *this);
    }
    return true;
  }
  if (payload.get_address() != UENIC_CONSOLE) return false;
  const auto character = static_cast<char>(word);
  if (character != '\n') console_line_ += character;
  if (character == '\n' || console_line_.size() == kLongestConsoleLine) {
    if (log_ != nullptr) log_->print(nic_.clock_ns(time), host_, console_line_);
    console_line_.clear();
  }
  return true;
}

void Platform::deliver() {
  const std::vector<std::uint32_t> message = std::move(messages_.front());
  messages_.pop_front();
  on_message_(message);
}

void Platform::flush_console() {
  if (console_line_.empty() || log_ == nullptr) return;
  log_->print(nic_.clock_ns(calendar_.now()), host_, std::exchange(console_line_, {}));
}

// The model tells of a rise before its time.
void Platform::on_nic_interrupt(bool& level, sc_core::sc_time& delay) {
  nic_level_ = level;
  if (!level) return update_interrupt();
  if (log_ != nullptr) log_->trace_interrupt(nic_.clock_ns(sim::time_after(delay)), host_);
  calendar_.at<&Platform::update_interrupt>(sim::time_after(delay), *this);
}

void Platform::update_interrupt() {
  const bool level = nic_level_ || !inbox_.empty();
  if (std::exchange(level_, level) != level) core_.set_interrupt(level, calendar_.now());
}

}  // namespace uenic::cpu
