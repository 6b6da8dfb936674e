#pragma once

#include <boost/json.hpp>
#include <filesystem>
#include <span>

#include "testbench/cosim/run_options.hpp"

// What the summary.json of every command has.
namespace uenic::testbench {

boost::json::object describe(const Mismatch& mismatch, const CheckResult& result);
boost::json::object describe(std::span<const config::SettingText> settings);

/// Indented, and with a line end.
void print_json(std::ostream& out, const boost::json::value& value);

/// Throws InputError.
void write_summary_file(const std::filesystem::path& folder, const boost::json::object& summary);

}  // namespace uenic::testbench
