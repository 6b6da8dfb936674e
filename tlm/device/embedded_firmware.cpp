#include "tlm/device/embedded_firmware.hpp"

#include "tlm/cpu/firmware_route.hpp"
#include "tlm/cpu/message_words.hpp"
#include "tlm/host/peer_route.hpp"

namespace uenic::device {

EmbeddedFirmware::EmbeddedFirmware(const sc_core::sc_module_name& name, sim::Calendar& calendar,
                                   nic::Nic& nic, const config::Settings& settings,
                                   std::uint64_t mac, const wire::IpAddress& address)
    : sc_module(name),
      nic_(nic),
      boot_{UENIC_MAILBOX_VERSION, firmware_config_of(settings)},
      own_address_(cpu::route_to({}, address)),
      core_("core", calendar,
            {hardware_of(settings).lookup_rows(),
             [](const std::exception_ptr& fault) { std::rethrow_exception(fault); }}),
      platform_("platform", calendar, core_, nic, 0, nullptr,
                std::bind_front(&EmbeddedFirmware::take, this)) {
  own_address_.mac = mac;
}

void EmbeddedFirmware::start_of_simulation() {
  platform_.post(UENIC_BOOT, cpu::message_words(boot_));
  platform_.post(UENIC_SET_ADDRESS, cpu::message_words(own_address_));
}

void EmbeddedFirmware::open(std::uint16_t slot, std::uint16_t pdcid, wire::Psn start_psn,
                            std::uint16_t entropy, const host::Peer& peer) {
  opening_.push_back(slot);
  platform_.post(UENIC_CONNECT, cpu::message_words(uenic_connect_command{
                                    host::route_of(peer, entropy), start_psn, pdcid, slot}));
}

void EmbeddedFirmware::close(std::uint16_t pdcid) {
  platform_.post(UENIC_DISCONNECT, cpu::message_words(std::uint32_t{pdcid}));
}

void EmbeddedFirmware::take(std::span<const std::uint32_t> message) {
  const std::uint32_t kind = UENIC_MESSAGE_KIND(message[0]);
  const bool is_ok = UENIC_MESSAGE_STATUS(message[0]) == UENIC_OK;
  if (kind == UENIC_CONNECTION_FAILED) {
    const uenic_failure failure{message[1], message[2]};
    const bool timed_out = failure.cause == static_cast<unsigned>(model::ErrorCause::kRetryLimit);
    on_failure(static_cast<std::uint16_t>(failure.slot),
               timed_out ? host::Status::kRetryLimit : host::Status::kRefused);
  } else if (kind == UENIC_CONNECT) {
    if (!is_ok) on_failure(opening_.front(), host::Status::kNoConnection);
    opening_.pop_front();
  } else if (!is_ok) {
    throw std::logic_error("the firmware refused command " + std::to_string(kind));
  } else if (kind == UENIC_SET_ADDRESS) {
    nic_.start_time();
  }
}

}  // namespace uenic::device
