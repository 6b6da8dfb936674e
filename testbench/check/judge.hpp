#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "testbench/check/finding.hpp"
#include "testbench/check/sighting.hpp"

namespace uenic::testbench {

/// Where the rules leave their counts and findings. `sink` and `judged` outlive it.
class Judge {
 public:
  Judge(const FindingSink& sink, RuleCounts& judged) : sink_(&sink), judged_(&judged) {}

  void count(std::string_view name) const { ++(*judged_)[name]; }
  void report(const Finding& finding) const { (*sink_)(finding); }
  void report(const Sighting& at, std::string_view name, std::string text) const {
    report(finding(at, name, std::move(text)));
  }

  static Finding finding(const Sighting& at, std::string_view name, std::string text) {
    const StreamId id = at.stream();
    return {at.frame, name,
            id.sender.to_string() + " > " + id.receiver.to_string() + " pdc " +
                std::to_string(id.pdcid),
            std::move(text)};
  }

 private:
  const FindingSink* sink_;
  RuleCounts* judged_;
};

}  // namespace uenic::testbench
