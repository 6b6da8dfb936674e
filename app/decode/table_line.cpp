#include "app/decode/table_line.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "app/decode/frame_fields.hpp"

namespace uenic::app {
namespace {

constexpr std::size_t kIpv4Width = 15;

constexpr std::array<std::string_view, 15> kTypeNames{
    "",       "",        "RUD_REQ", "ROD_REQ", "RUDI_REQ", "RUDI_RESP",  "UUD_REQ",   "ACK",
    "ACK_CC", "ACK_CCX", "NACK",    "CONTROL", "NACK_CCX", "RUD_CC_REQ", "ROD_CC_REQ"};

struct Cells {
  std::string frame, time_us, source, destination, type, spdcid, dpdcid, psn, flags;
};

void append_cells(fmt::memory_buffer& line, const Cells& cells, std::size_t address_width) {
  const auto pad = [&](std::string_view text, std::size_t width) {
    const std::size_t end = line.size();
    line.resize(end + width - std::min(width, text.size()));
    std::fill(line.begin() + end, line.end(), ' ');
  };
  const auto right = [&](std::string_view text, std::size_t width) {
    pad(text, width);
    line.append(text);
  };
  const auto left = [&](std::string_view text, std::size_t width) {
    line.append(std::string_view("  "));
    line.append(text);
    pad(text, width);
  };
  right(cells.frame, 8);
  line.push_back(' ');
  right(cells.time_us, 14);
  left(cells.source, address_width);
  left(cells.destination, address_width);
  left(cells.type, 10);
  right(cells.spdcid, 7);
  right(cells.dpdcid, 7);
  right(cells.psn, 11);
  left(cells.flags, 17);
}

std::string flag_names(const wire::Pds& pds) {
  std::string names;
  const auto add = [&](bool is_set, std::string_view name) {
    if (is_set) names.append(names.empty() ? "" : ",").append(name);
  };
  const unsigned request = pds.flags & (wire::kFlagRequestClear | wire::kFlagRequestClose);
  add(pds.c_flag(), "M");
  add(pds.is_control() && (pds.flags & wire::kFlagOrdered) != 0, "ISROD");
  add(pds.retx(), "RETX");
  add(pds.ack_request(), "AR");
  add(pds.probe(), "P");
  add(pds.nacks_rudi(), "NT");
  add(pds.syn(), "SYN");
  add(pds.is_ack() && request == wire::kFlagRequestClear, "CLEAR");
  add(pds.is_ack() && request == wire::kFlagRequestClose, "CLOSE");
  return names.empty() ? "-" : names;
}

void fill_pds_cells(const wire::Pds& pds, Cells& cells) {
  cells.type = kTypeNames.at(static_cast<std::size_t>(pds.type));
  cells.flags = flag_names(pds);
  if (pds.is_rudi() || pds.type == wire::PdsType::kUudRequest) return;
  cells.spdcid = fmt::to_string(pds.spdcid);
  if (!pds.syn()) cells.dpdcid = fmt::to_string(pds.dpdcid);
  cells.psn = fmt::to_string(pds.is_ack() ? pds.cack_psn : pds.is_nack() ? pds.nack_psn : pds.psn);
}

Cells cells_of(std::uint64_t number, std::int64_t elapsed_ns, const wire::ParsedFrame& frame) {
  Cells cells{.frame = fmt::to_string(number),
              .time_us = fmt::format(FMT_COMPILE("{}{}.{:03}"), elapsed_ns < 0 ? "-" : "",
                                     std::abs(elapsed_ns / 1000), std::abs(elapsed_ns % 1000)),
              .source = frame.ip.src.to_string(),
              .destination = frame.ip.dst.to_string(),
              .type = wire::is_malformed(frame.status) ? "malformed" : "truncated",
              .spdcid = "-",
              .dpdcid = "-",
              .psn = "-",
              .flags = "-"};
  if (frame.status == wire::FrameStatus::kOk) fill_pds_cells(frame.pds, cells);
  if (frame.status == wire::FrameStatus::kRoce) {
    cells.type = "RoCEv2";
    cells.psn = fmt::to_string(frame.roce.bth.psn);
  }
  return cells;
}

void append_details(fmt::memory_buffer& line, const wire::ParsedFrame& frame,
                    const DecodeOptions& options) {
  FieldWriter out(line, DecodeFormat::kTable);
  if (wire::is_malformed(frame.status)) out.text("cause", wire::status_name(frame.status));
  if (frame.trimmed) line.append(std::string_view(" trimmed"));
  write_standard_fields(out, frame, options);
  if (frame.status == wire::FrameStatus::kOk && has_extension_fields(frame.pds, options)) {
    line.append(std::string_view(" [extension:"));
    write_extension_fields(out, frame.pds, options);
    line.push_back(']');
  }
}

}  // namespace

void TableLayout::append_line(fmt::memory_buffer& line, std::uint64_t number,
                              std::int64_t elapsed_ns, const wire::ParsedFrame& frame,
                              const DecodeOptions& options) {
  const Cells cells = cells_of(number, elapsed_ns, frame);
  const std::size_t width = std::max({kIpv4Width, cells.source.size(), cells.destination.size()});
  if (width > address_width_) {
    address_width_ = width;
    append_cells(
        line,
        {"frame", "time_us", "source", "destination", "type", "spdcid", "dpdcid", "psn", "flags"},
        address_width_);
    line.append(std::string_view(" details\n"));
  }
  append_cells(line, cells, address_width_);
  append_details(line, frame, options);
  while (line[line.size() - 1] == ' ') line.resize(line.size() - 1);
  line.push_back('\n');
}

}  // namespace uenic::app
