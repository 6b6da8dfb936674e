#include "tlm/cpu/native_core.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include "tlm/sim/access.hpp"

namespace uenic::cpu {

NativeCore::NativeCore(const sc_core::sc_module_name& name, sim::Calendar& calendar,
                       Options options)
    : Core(name),
      calendar_(calendar),
      options_(std::move(options)),
      firmware_bus_{this,
                    [](void* self, std::uint32_t address) {
                      return static_cast<NativeCore*>(self)->access(tlm::TLM_READ_COMMAND, address,
                                                                    0);
                    },
                    [](void* self, std::uint32_t address, std::uint32_t data) {
                      static_cast<NativeCore*>(self)->access(tlm::TLM_WRITE_COMMAND, address, data);
                    }},
      lookup_entries_(4 * std::size_t{options_.lookup_rows}) {
  uenic_firmware_init(&firmware_, &firmware_bus_, lookup_entries_.data(),
                      static_cast<std::uint32_t>(lookup_entries_.size()));
  if (!options_.bus_waits) return;
  SC_THREAD(run);
  set_stack_size(1 << 18);
}

void NativeCore::set_interrupt(bool level, sim::Picos time) {
  level_ = level;
  if (!level || std::exchange(is_awake_, true)) return;
  if (options_.bus_waits) {
    calendar_.wake(woken_, time);
  } else {
    calendar_.at<&NativeCore::serve>(time, *this);
  }
}

bool NativeCore::handle() {
  time_ = calendar_.now();
  try {
    uenic_firmware_interrupt(&firmware_);
    return true;
  } catch (const std::runtime_error&) {
    options_.on_failure(std::current_exception());
    return false;
  }
}

void NativeCore::serve() {
  is_awake_ = level_;
  if (level_ && handle()) calendar_.at<&NativeCore::serve>(time_, *this);
}

void NativeCore::run() {
  do {
    for (is_awake_ = level_; !level_; is_awake_ = level_) wait(woken_);
  } while (handle());
}

std::uint32_t NativeCore::access(tlm::tlm_command command, std::uint32_t address,
                                 std::uint32_t data) {
  tlm::tlm_generic_payload payload;
  sim::describe_access(payload, command, address, sim::bytes_of(data));
  sc_core::sc_time delay = sim::delay_until(std::max(time_, sim::kernel_time()));
  bus->b_transport(payload, delay);
  time_ = sim::time_after(delay);
  if (payload.is_response_ok()) return data;
  std::ostringstream text;
  text << "bus error: address 0x" << std::hex << address << " is unmapped or refused, " << place();
  throw FirmwareFault(text.str());
}

}  // namespace uenic::cpu
