#include "tlm/wire/npm.hpp"

#include <stdexcept>

#include "tlm/wire/fields.hpp"

namespace uenic::wire {
namespace {

constexpr std::size_t npm_bytes(std::size_t records) {
  return kNpmHeaderBytes + records * kNpmRecordBytes;
}

void map_npm(auto bytes, auto& report) {
  Field<2, 16>::map(bytes, report.seq);
  Field<4, 32>::map(bytes, report.switch_id);
  Field<8, 64>::map(bytes, report.timestamp_ns);
  for (std::size_t index = 0; index < report.records.size(); ++index) {
    const auto place = bytes.subspan(npm_bytes(index));
    auto& record = report.records[index];
    Field<0, 16>::map(place, record.pdcid);
    Field<2, 16>::map(place, record.entropy);
    Field<4, 16>::map(place, record.port);
    Field<6, 16>::map(place, record.drop_prob);
    Field<8, 32>::map(place, record.queue_depth);
    Field<12, 32>::map(place, record.flow_depth);
  }
}

constexpr bool is_record_count(std::size_t count) { return count >= 1 && count <= kNpmMaxRecords; }

}  // namespace

std::vector<std::uint8_t> build_npm(const NpmReport& report) {
  const std::size_t count = report.records.size();
  if (!is_record_count(count)) throw std::invalid_argument("an NPM report has 1 to 32 records");
  std::vector<std::uint8_t> payload(npm_bytes(count));
  payload[0] = kNpmVersion;
  payload[1] = static_cast<std::uint8_t>(count);
  map_npm(Bytes(payload), report);
  return payload;
}

std::optional<NpmReport> parse_npm(ConstBytes payload) {
  if (payload.size() < kNpmHeaderBytes || payload[0] != kNpmVersion ||
      !is_record_count(payload[1]) || payload.size() != npm_bytes(payload[1])) {
    return std::nullopt;
  }
  NpmReport report;
  report.records.resize(payload[1]);
  map_npm(payload, report);
  return report;
}

}  // namespace uenic::wire
