#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <systemc>
#include <vector>

#include "app/replay/frame_source.hpp"
#include "app/replay/held_firmware.hpp"
#include "app/replay/willing_host.hpp"
#include "app/report/replay_plots.hpp"
#include "testbench/capture/pcapng_writer.hpp"
#include "testbench/cosim/simulation.hpp"
#include "tlm/config/settings.hpp"

namespace uenic::app {

inline constexpr const char* kAnswersName = "tx.pcapng";

struct AnswerCounts {
  std::uint64_t requests = 0;
  std::uint64_t acks = 0;
  std::uint64_t nacks = 0;
};

/// The receiving side of a replay: it writes the NIC's ACKs and NACKs to tx.pcapng, with times on
/// the capture's own clock.
class Answers : public sc_core::sc_module, private tlm::tlm_analysis_if<nic::Received> {
 public:
  Answers(const sc_core::sc_module_name& name, nic::Nic& nic, FrameSource& source,
          const config::Settings& settings, const std::filesystem::path& out,
          testbench::Simulation& simulation, ReplayPlots& plots,
          std::function<void(const nic::Received&)> on_close);

  /// Before each frame that the NIC receives: the first request tells it its addresses.
  void learn_address(const ReplayFrame& frame, HeldFirmware& firmware);
  /// Likewise: a SYN tells it which id to take.
  void learn_id(const ReplayFrame& frame, HeldFirmware& firmware);
  [[nodiscard]] bool knows_address() const { return knows_address_; }
  /// When the last ACK that was held back is due; 0 if none ever was.
  [[nodiscard]] std::uint64_t flushed_at_ns() const { return flushed_at_ns_; }

  void commit() { writer_.commit(); }
  [[nodiscard]] const AnswerCounts& counts() const { return counts_; }
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  void write(const nic::Received& received) override;
  void take_frame(wire::DescriptorPtr& frame, sc_core::sc_time& delay);

  sim::TargetSocket<wire::DescriptorPtr, Answers> line_{"line", *this, &Answers::take_frame};
  const nic::Nic& nic_;
  FrameSource& source_;
  const config::Settings& settings_;
  testbench::Simulation& simulation_;
  ReplayPlots& plots_;
  std::function<void(const nic::Received&)> on_close_;
  WillingHost host_;
  std::uint16_t target_id_ = 0;
  testbench::PcapngWriter writer_;
  std::int64_t elapsed_ns_ = 0;
  bool knows_address_ = false;
  std::uint64_t flushed_at_ns_ = 0;
  std::set<std::uint16_t> closed_ids_;
  std::optional<std::uint64_t> first_unknown_frame_;
  AnswerCounts counts_;
};

}  // namespace uenic::app
