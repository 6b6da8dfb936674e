#pragma once

#include <cstdint>
#include <vector>

#include "uenic/model/block.hpp"
#include "uenic/model/inputs.hpp"

namespace uenic::model {

using FrameInterface = tlm::tlm_blocking_transport_if<Parsing>;

/// Gives each received frame a verdict, and reads the fields of an ACK, a NACK, a request or a
/// switch's report. It keeps no state.
///
/// Reads: `frame`, and the registers that hold the ports, the DSCPs and whether there is a CRC.
/// Writes: `parsed`.
class AckParser : public sc_core::sc_module, public FrameInterface {
 public:
  /// If bound, it gets each frame's event. A NIC leaves it unbound, and its arbiter makes the
  /// event.
  EventPort out{"out"};

  AckParser(const sc_core::sc_module_name& name, const BlockContext& context);
  ~AckParser() override;

  /// The delay is that of the frame's last beat.
  void b_transport(Parsing& parsing, sc_core::sc_time& delay) override;

  /// What it made of each frame. Ask for the port before the simulation starts.
  tlm::tlm_analysis_port<Parsed>& results();

  /// Traces the count of frames, and the fields of the latest.
  friend void sc_trace(sc_core::sc_trace_file* file, const AckParser& parser,
                       const std::string& name);

 protected:
  /// The block's rules. It may not wait.
  virtual void process(Parsing& parsing);

  /// A frame's bytes, also where a NIC has passed a descriptor in their place.
  [[nodiscard]] std::vector<std::uint8_t> bytes_of(const Frame& frame) const;
  [[nodiscard]] const Config& config() const { return config_; }

 private:
  struct Watch;

  Watch& watch() const;

  const Config& config_;
  sc_core::sc_time latency_;
  mutable std::unique_ptr<Watch> watch_;
};

}  // namespace uenic::model
