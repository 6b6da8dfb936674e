#include "testbench/trace_text/parse_semantics.hpp"

#include <fmt/core.h>

#include "tlm/config/input_error.hpp"
#include "tlm/wire/names.hpp"

namespace uenic::testbench::trace {
namespace {

constexpr unsigned kOpcodeBits = 6;
constexpr unsigned kJobBits = 24;

std::optional<std::uint8_t> take_return_code(Line& line) {
  const auto text = line.take_option("code");
  if (!text) return std::nullopt;
  return parse_named(*text, "code", wire::kReturnCodeNames, kOpcodeBits);
}

void take_addressing(Line& line, wire::Ses& ses) {
  ses.pid_on_fep = line.take_field<std::uint16_t>("pid", wire::kSesIndexBits).value_or(0);
  ses.resource_index = line.take_field<std::uint16_t>("index", wire::kSesIndexBits).value_or(0);
  ses.ri_generation = line.take_field<std::uint8_t>("generation").value_or(0);
  ses.initiator = line.take_field<std::uint32_t>("initiator").value_or(0);
  ses.buffer_offset = line.take_field<std::uint64_t>("offset").value_or(0);
  const auto key = line.take_field<std::uint64_t>("key");
  const auto tag = line.take_field<std::uint64_t>("tag");
  if (key && tag) throw InputError("key and tag are the same field; remove one");
  ses.memory_key = key.value_or(tag.value_or(0));
  const auto immediate = line.take_field<std::uint64_t>("immediate");
  ses.header_data_valid = immediate.has_value();
  ses.header_data = immediate.value_or(0);
  ses.delivery_complete = line.take_flag("delivery_complete");
  ses.initiator_error = line.take_flag("initiator_error");
  ses.relative_address = line.take_flag("relative");
}

}  // namespace

void take_operation(Line& line, const Connection& connection, Send& send) {
  const std::string operation =
      line.take_option("op").value_or(connection.forward ? "data" : "write");
  send.message_id = line.take_field<std::uint16_t>("message");
  send.ses.job_id = line.take_field<std::uint32_t>("job", kJobBits).value_or(0);
  if (operation == "data") {
    send.next_hdr = wire::kNextHdrResponseWithData;
    send.ses.opcode = wire::kSesResponseWithData;
    send.ses.return_code = take_return_code(line).value_or(wire::kSesReturnOk);
  } else {
    send.ses.opcode = parse_named(operation, "op", wire::kRequestNames, kOpcodeBits);
    take_addressing(line, send.ses);
  }
}

Response take_response(Line& line, const Connection& connection) {
  const auto opcode = line.take_option("response");
  if (opcode == "none") return {};
  Response response{.message_id = line.take_field<std::uint16_t>("message"),
                    .job_id = line.take_field<std::uint32_t>("job", kJobBits),
                    .length = line.take_field<std::uint32_t>("length")};
  const auto code = take_return_code(line);
  const auto list = line.take_field<std::uint8_t>("list", 2);
  const auto data = line.take_option("data");
  if (data) response.data = parse_hex(*data);
  if (response.data.size() > kMaxPayloadBytes) {
    throw InputError(fmt::format("data: {} bytes do not fit a packet; use at most {}",
                                 response.data.size(), kMaxPayloadBytes));
  }

  wire::Ses& ses = response.ses;
  ses.return_code = code.value_or(wire::kSesReturnOk);
  ses.list = list.value_or(0);
  if (opcode) {
    ses.opcode = parse_named(*opcode, "response", wire::kResponseNames, kOpcodeBits);
  } else if (data) {
    ses.opcode = wire::kSesResponseWithData;
  } else if (ses.return_code > wire::kSesReturnOk || ses.list != 0) {
    ses.opcode = wire::kSesResponse;
  }
  std::optional<std::uint8_t> generation;
  if (ses.opcode != wire::kSesResponseWithData) {
    if (data) throw InputError("only response=data carries data; remove one of the two");
    generation = line.take_field<std::uint8_t>("generation");
  }
  ses.ri_generation = generation.value_or(0);

  if (opcode || code || list || data || generation || response.message_id || response.job_id ||
      response.length) {
    response.when = Response::When::kAlways;
  } else if (connection.responses) {
    response.when = Response::When::kToRequests;
  }
  return response;
}

}  // namespace uenic::testbench::trace
