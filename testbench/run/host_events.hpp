#pragma once

#include <filesystem>

#include "testbench/cosim/event_log.hpp"
#include "testbench/cosim/simulation.hpp"

namespace uenic::bench {

/// One host's events, as `replay` writes them.
class HostEvents : private tlm::tlm_analysis_if<nic::Commit> {
 public:
  HostEvents(nic::Nic& nic, Simulation& simulation, const std::filesystem::path& path)
      : simulation_(simulation), log_(path) {
    nic.commits().bind(*this);
  }

  void commit() { log_.commit(); }

 private:
  void write(const nic::Commit& commit) override {
    const nic::Txn& txn = commit.txn;
    if (nic::reg::kConnIds.holds(txn.ev.address)) {
      staged_pdcid_ = static_cast<std::uint16_t>(nic::reg::kConnIdsPdcid.of(txn.ev.data));
    }
    if (txn.ev.kind == nic::EventKind::kOpen) pdcids_[txn.lookup.slot] = staged_pdcid_;
    simulation_.guard([&] { log_.write(commit, txn.lookup.found ? pdcids_[txn.lookup.slot] : 0); });
  }

  Simulation& simulation_;
  EventLog log_;
  std::uint16_t staged_pdcid_ = 0;
  nic::LazyTable<std::uint16_t> pdcids_;
};

}  // namespace uenic::bench
