#pragma once

#include "app/replay/replay.hpp"

namespace uenic::app {

/// Writes summary.json into the output folder.
void write_summary(const ReplayOptions& options, const ReplayResult& result);
/// report.html.
void write_replay_report(const ReplayOptions& options, const ReplayResult& result,
                         const ReplayPlots& plots);

}  // namespace uenic::app
