// The public blocks as a user has them: alone on a Chassis, or in a chain.
#pragma once

#include <catch2/catch.hpp>

#include "uenic/blocks/conn_lookup.hpp"
#include "uenic/blocks/packet_pool.hpp"
#include "uenic/model/chassis.hpp"
#include "uenic/model/replacements.hpp"

namespace uenic::test {

template <typename Result>
struct Recorder : tlm::tlm_analysis_if<Result> {
  void write(const Result& result) override { seen.push_back(result); }
  std::vector<Result> seen;
};

inline void pass_ns(double time) { sc_core::sc_start(time, sc_core::SC_NS); }

/// Its events are for slot 0. It has booted, and its clock shows 0.
template <typename Module>
struct Alone {
  explicit Alone(const std::vector<std::string>& settings = {}) : chassis("chassis", settings) {
    chassis.out(block);
    pass_ns(0);
  }

  model::Txn run(model::Txn txn) {
    txn.lookup.found = true;
    latency = sc_core::SC_ZERO_TIME;
    chassis.b_transport(txn, latency);
    return txn;
  }
  /// As if sack_bitmap had accepted it.
  model::Txn accept(model::Txn txn) {
    txn.sack.verdict = model::Verdict::kAccepted;
    return run(txn);
  }

  model::Chassis chassis;
  Module block{"block", chassis.context()};
  sc_core::sc_time latency;
};

/// The test starts the simulation.
struct Chain {
  explicit Chain(const std::vector<std::string>& settings = {}) : chassis("chassis", settings) {
    chassis.out(lookup);
    lookup.out(sack);
    sack.out(pool);
    pool.out(cflag);
    cflag.out(rate);
    rate.out(timers);
    timers.results().bind(commits);
  }

  model::Chassis chassis;
  model::ConnLookup lookup{"lookup", chassis.context()};
  model::SackBitmap sack{"sack", chassis.context()};
  model::PacketPool pool{"pool", chassis.context()};
  model::CflagExtractor cflag{"cflag", chassis.context()};
  model::RateTable rate{"rate", chassis.context()};
  model::RetransmitTimers timers{"timers", chassis.context()};
  Recorder<model::Txn> commits;
};

}  // namespace uenic::test
