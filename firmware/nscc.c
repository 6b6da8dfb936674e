#include "firmware/nscc.h"

#include "firmware/uenic_regs.h"

// The gains are given for 100 Gb/s and 12 us, and scale from there.
enum { kReferenceBdpBytes = 150000, kReferenceDelayNs = 12000 };

static void write_ratio(const struct uenic_bus* bus, uint32_t address, uint64_t dividend,
                        uint64_t divisor, uint32_t max) {
  const uint64_t value = (dividend + divisor / 2) / divisor;
  uenic_write(bus, address, value < max ? (uint32_t)value : max);
}

void uenic_set_nscc(const struct uenic_bus* bus, const struct uenic_config* config) {
  const uint64_t mbps = config->line_rate_mbps;
  const uint64_t bdp_bytes = mbps * config->nscc.base_rtt_ns / 8000;
  const uint64_t scaled_mss = bdp_bytes * config->mtu_bytes;
  uenic_write(bus, UENIC_NSCC_BASE_RTT, config->nscc.base_rtt_ns);
  uenic_write(bus, UENIC_NSCC_TARGET, config->nscc.target_delay_ns);
  // This is below the line rate in Mb/s, so it fits wherever that does.
  write_ratio(bus, UENIC_NSCC_MAX_RATE, mbps * 3 << 12, 16000, UINT32_MAX);
  write_ratio(bus, UENIC_NSCC_ALPHA, 4 * scaled_mss << 10,
              (uint64_t)kReferenceBdpBytes * kReferenceDelayNs, UENIC_NSCC_ALPHA_Q10_MAX);
  write_ratio(bus, UENIC_NSCC_FAIR, 5 * scaled_mss, kReferenceBdpBytes, UENIC_NSCC_FAIR_BYTES_MAX);
  write_ratio(bus, UENIC_NSCC_ETA, 15 * scaled_mss, 100ULL * kReferenceBdpBytes,
              UENIC_NSCC_ETA_BYTES_MAX);
  write_ratio(bus, UENIC_NSCC_FAST, bdp_bytes << 10, 4ULL * kReferenceBdpBytes,
              UENIC_NSCC_FAST_Q10_MAX);
}
