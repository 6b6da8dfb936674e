#include "uenic/blocks/ack_parser.hpp"

#include "tlm/blocks/receive/ack_parser_rules.hpp"
#include "tlm/blocks/routes.hpp"
#include "tlm/blocks/watch.hpp"
#include "tlm/wire/parse.hpp"

namespace uenic::model {

struct AckParser::Watch : Watchers<Parsed> {};

AckParser::AckParser(const sc_core::sc_module_name& name, const BlockContext& context)
    : sc_module(name),
      config_(context.config),
      latency_(context.cycle * kBlocks[kAckParser].latency_cycles) {}

AckParser::~AckParser() = default;

void AckParser::b_transport(Parsing& parsing, sc_core::sc_time& delay) {
  process(parsing);
  delay += latency_;
  if (watch_) watch_->show(parsing.parsed);
  if (EventInterface* const next = out.get_interface(0)) {
    Txn txn{.ev = event_of(parsing.parsed.fields)};
    next->b_transport(txn, delay);
  }
}

void AckParser::process(Parsing& parsing) { parse(parsing.frame, config_, parsing.parsed); }

std::vector<std::uint8_t> AckParser::bytes_of(const Frame& frame) const {
  if (frame.descriptor == nullptr) return {frame.bytes.begin(), frame.bytes.end()};
  return wire::bytes_of(*frame.descriptor, wire_config_of(config_));
}

tlm::tlm_analysis_port<Parsed>& AckParser::results() { return watch().results; }

AckParser::Watch& AckParser::watch() const { return watch_of(*this, watch_); }

void sc_trace(sc_core::sc_trace_file* file, const AckParser& parser, const std::string& name) {
  const AckParser::Watch& watch = parser.watch();
  sc_core::sc_trace(file, watch.count, name + ".frames");
  trace_record(file, watch.latest.fields, name + ".fields");
  trace_record(file, watch.latest.request, name + ".request");
}

}  // namespace uenic::model
