#include "tlm/device/driver_port.hpp"

#include <boost/endian/conversion.hpp>

#include "tlm/sim/access.hpp"

namespace uenic::device {
namespace {

constexpr std::uint64_t kMostAddressed = 0xFFFFFF;  // of a job, an endpoint or a receive queue

/// The word of a 64-bit register at this offset.
std::uint32_t half_at(std::uint32_t offset, std::uint64_t value) {
  return static_cast<std::uint32_t>(value >> 8 * (offset % 8));
}

std::uint32_t command_of(host::Operation operation) {
  switch (operation) {
    case host::Operation::kWrite:
      return UENIC_DEVICE_POST_WRITE;
    case host::Operation::kRead:
      return UENIC_DEVICE_POST_READ;
    case host::Operation::kSend:
      return UENIC_DEVICE_POST_SEND;
    case host::Operation::kNoOp:
      return UENIC_DEVICE_POST_NO_OP;
    case host::Operation::kPeerWrite:
      return UENIC_DEVICE_PEER_WRITE;
    default:
      return UENIC_DEVICE_POST_RECEIVE;
  }
}

uenic_device_status status_of(host::Status status) {
  switch (status) {
    case host::Status::kOk:
      return UENIC_DEVICE_DONE;
    case host::Status::kAborted:
      return UENIC_DEVICE_ABORTED;
    case host::Status::kIncomplete:
      return UENIC_DEVICE_INCOMPLETE;
    case host::Status::kRefused:
    case host::Status::kRejected:
      return UENIC_DEVICE_REFUSED;
    case host::Status::kNoConnection:
      return UENIC_DEVICE_NO_ROOM;
    default:
      return UENIC_DEVICE_TIMED_OUT;
  }
}

}  // namespace

DriverPort::DriverPort(const sc_core::sc_module_name& name, host::WorkQueues& queues,
                       const model::Csr& transport, bool is_v6, const sc_core::sc_time& latency)
    : sc_module(name), queues_(queues), transport_(transport), is_v6_(is_v6), latency_(latency) {
  socket.register_b_transport(this, &DriverPort::transport);
  socket.register_transport_dbg(this, &DriverPort::debug_transport);
  SC_METHOD(update_interrupt);
  sensitive << changed_;
}

void DriverPort::complete(const host::Completion& completion) {
  completions_.push_back(completion);
  changed_.notify();
}

void DriverPort::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  // Catch up with the caller first, or a command would take effect before its time.
  wait(delay);
  payload.set_response_status(access(payload));
  // Waited out, so that the interrupt has followed a write when that returns.
  wait(latency_);
  delay = sc_core::SC_ZERO_TIME;
}

tlm::tlm_response_status DriverPort::access(tlm::tlm_generic_payload& payload) {
  if (const auto shape = sim::check_whole_word(payload); shape != tlm::TLM_OK_RESPONSE)
    return shape;
  const std::uint64_t address = payload.get_address();
  const std::optional<std::uint32_t> value = read(address);
  if (!value) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (payload.is_read()) sim::put_word(payload, *value);
  if (!payload.is_write()) return tlm::TLM_OK_RESPONSE;

  const std::uint32_t word = sim::word_in(payload);
  if (std::uint32_t* const stored = argument_at(address)) {
    *stored = word;
  } else if (address == UENIC_DEVICE_COMMAND) {
    result_ = execute(word);
  } else if (address == UENIC_DEVICE_IRQ_ENABLE) {
    irq_enabled_ = (word & 1) != 0;
  } else {
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  changed_.notify();
  return tlm::TLM_OK_RESPONSE;
}

// It has no side effect, so it writes only the arguments, and stops at the first byte that it
// cannot take.
unsigned DriverPort::debug_transport(tlm::tlm_generic_payload& payload) {
  unsigned done = 0;
  for (; done < payload.get_data_length(); ++done) {
    const std::uint64_t address = payload.get_address() + done;
    const std::uint64_t lane = address % 4;
    if (std::optional<std::uint32_t> word = read(address - lane); word && payload.is_read()) {
      payload.get_data_ptr()[done] = sim::bytes_of(*word)[lane];
    } else if (std::uint32_t* stored = argument_at(address - lane); stored && payload.is_write()) {
      sim::bytes_of(*stored)[lane] = payload.get_data_ptr()[done];
    } else {
      break;
    }
  }
  return done;
}

std::optional<std::uint32_t> DriverPort::read(std::uint64_t address) const {
  if (address % 4 != 0 || address >= UENIC_DEVICE_SPACE_BYTES) return std::nullopt;
  const auto offset = static_cast<std::uint32_t>(address);
  if (offset >= UENIC_DEVICE_TRANSPORT) return transport_.read(offset - UENIC_DEVICE_TRANSPORT);
  if (offset >= kFirstArgument && offset <= kLastArgument) return argument(offset);
  static constexpr host::Completion kNone{.return_code = 0};
  const host::Completion& oldest = completions_.empty() ? kNone : completions_.front();
  switch (offset) {
    case UENIC_DEVICE_ID:
      return UENIC_DEVICE_ID_VALUE;
    case UENIC_DEVICE_RESULT:
      return result_;
    case UENIC_DEVICE_COMPLETIONS:
      return static_cast<std::uint32_t>(completions_.size());
    case UENIC_DEVICE_DONE_COMMAND:
      return completions_.empty() ? 0U : command_of(oldest.operation);
    case UENIC_DEVICE_DONE_ID:
    case UENIC_DEVICE_DONE_ID + 4:
      return half_at(offset, oldest.id);
    case UENIC_DEVICE_DONE_IMMEDIATE:
    case UENIC_DEVICE_DONE_IMMEDIATE + 4:
      return half_at(offset, oldest.immediate.value_or(0));
    case UENIC_DEVICE_DONE_TAG:
    case UENIC_DEVICE_DONE_TAG + 4:
      return half_at(offset, oldest.tag.value_or(0));
    case UENIC_DEVICE_DONE_CODE:
      return oldest.return_code;
    case UENIC_DEVICE_DONE_FLAGS:
      return (oldest.immediate ? UENIC_DEVICE_HAS_IMMEDIATE : 0) |
             (oldest.tag ? UENIC_DEVICE_HAS_TAG : 0);
    case UENIC_DEVICE_DONE_STATUS:
      return status_of(oldest.status);
    case UENIC_DEVICE_DONE_BYTES:
      return oldest.bytes;
    case UENIC_DEVICE_COMMAND:
      return 0;
    case UENIC_DEVICE_IRQ_ENABLE:
      return irq_enabled_;
    default:
      return std::nullopt;
  }
}

std::uint32_t* DriverPort::argument_at(std::uint64_t address) {
  if (address < kFirstArgument || address > kLastArgument) return nullptr;
  return &arguments_[(address - kFirstArgument) / 4];
}

std::uint32_t DriverPort::argument(std::uint32_t address) const {
  return arguments_[(address - kFirstArgument) / 4];
}

std::uint64_t DriverPort::long_argument(std::uint32_t address) const {
  return std::uint64_t{argument(address + 4)} << 32 | argument(address);
}

std::optional<host::Addressing> DriverPort::addressing() const {
  const std::uint32_t flags = argument(UENIC_DEVICE_WORK_FLAGS);
  host::Addressing whom{.is_absolute = (flags & UENIC_DEVICE_ABSOLUTE) != 0};
  if ((flags & UENIC_DEVICE_HAS_JOB) != 0) whom.job = argument(UENIC_DEVICE_JOB);
  if ((flags & UENIC_DEVICE_HAS_ENDPOINT) != 0) whom.endpoint = argument(UENIC_DEVICE_ENDPOINT);
  if (whom.job > kMostAddressed || whom.endpoint > kMostAddressed) return std::nullopt;
  return whom;
}

uenic_device_result DriverPort::execute(std::uint32_t command) {
  switch (command) {
    case UENIC_DEVICE_CONNECT:
      return connect();
    case UENIC_DEVICE_DISCONNECT:
      if (connections_.erase(argument(UENIC_DEVICE_CONNECTION)) == 0)
        return UENIC_DEVICE_BAD_CONNECTION;
      queues_.disconnect(argument(UENIC_DEVICE_CONNECTION));
      return UENIC_DEVICE_ACCEPTED;
    case UENIC_DEVICE_EXPOSE:
      if (const std::optional<host::Addressing> whom = addressing()) {
        queues_.expose(long_argument(UENIC_DEVICE_KEY),
                       {long_argument(UENIC_DEVICE_ADDRESS), argument(UENIC_DEVICE_BYTES), *whom});
        return UENIC_DEVICE_ACCEPTED;
      }
      return UENIC_DEVICE_BAD_KEY;
    case UENIC_DEVICE_WITHDRAW:
      queues_.withdraw(long_argument(UENIC_DEVICE_KEY));
      return UENIC_DEVICE_ACCEPTED;
    case UENIC_DEVICE_POST_WRITE:
      return post(host::Operation::kWrite);
    case UENIC_DEVICE_POST_READ:
      return post(host::Operation::kRead);
    case UENIC_DEVICE_POST_SEND:
      return post(host::Operation::kSend);
    case UENIC_DEVICE_POST_RECEIVE:
      return post(host::Operation::kReceive);
    case UENIC_DEVICE_POST_NO_OP:
      return post(host::Operation::kNoOp);
    case UENIC_DEVICE_CANCEL:
      if (!connections_.contains(argument(UENIC_DEVICE_CONNECTION)))
        return UENIC_DEVICE_BAD_CONNECTION;
      queues_.cancel(argument(UENIC_DEVICE_CONNECTION), long_argument(UENIC_DEVICE_WORK_ID));
      return UENIC_DEVICE_ACCEPTED;
    case UENIC_DEVICE_POP:
      if (completions_.empty()) return UENIC_DEVICE_NOTHING_TO_POP;
      completions_.pop_front();
      return UENIC_DEVICE_ACCEPTED;
    default:
      return UENIC_DEVICE_BAD_COMMAND;
  }
}

uenic_device_result DriverPort::connect() {
  const std::uint32_t flags = argument(UENIC_DEVICE_PEER_FLAGS);
  if (((flags & UENIC_DEVICE_PEER_IPV6) != 0) != is_v6_) return UENIC_DEVICE_BAD_PEER;
  host::Peer peer{.in_order = (flags & UENIC_DEVICE_PEER_IN_ORDER) != 0};
  peer.address.assign(is_v6_, long_argument(UENIC_DEVICE_PEER_IP + 8),
                      long_argument(UENIC_DEVICE_PEER_IP));
  boost::endian::store_big_u48(peer.next_hop.data(), long_argument(UENIC_DEVICE_PEER_MAC));
  const host::ConnectionId id = queues_.connect(peer);
  connections_.insert(id);
  *argument_at(UENIC_DEVICE_CONNECTION) = id;
  return UENIC_DEVICE_ACCEPTED;
}

uenic_device_result DriverPort::post(host::Operation operation) {
  const std::optional<host::Addressing> whom = addressing();
  if (!whom) return UENIC_DEVICE_BAD_KEY;
  host::WorkRequest work{long_argument(UENIC_DEVICE_WORK_ID),
                         operation,
                         long_argument(UENIC_DEVICE_ADDRESS),
                         argument(UENIC_DEVICE_BYTES),
                         long_argument(UENIC_DEVICE_KEY),
                         long_argument(UENIC_DEVICE_OFFSET),
                         *whom};
  const std::uint32_t flags = argument(UENIC_DEVICE_WORK_FLAGS);
  if ((flags & UENIC_DEVICE_HAS_IMMEDIATE) != 0)
    work.immediate = long_argument(UENIC_DEVICE_IMMEDIATE);
  if ((flags & UENIC_DEVICE_HAS_TAG) != 0) work.tag = long_argument(UENIC_DEVICE_TAG);
  const bool is_receive = operation == host::Operation::kReceive;
  if ((is_receive || operation == host::Operation::kSend) && work.key > kMostAddressed) {
    return UENIC_DEVICE_BAD_KEY;
  }
  if (is_receive) {
    queues_.post_receive(work);
    return UENIC_DEVICE_ACCEPTED;
  }
  if (!connections_.contains(argument(UENIC_DEVICE_CONNECTION))) return UENIC_DEVICE_BAD_CONNECTION;
  queues_.post(argument(UENIC_DEVICE_CONNECTION), work);
  return UENIC_DEVICE_ACCEPTED;
}

}  // namespace uenic::device
