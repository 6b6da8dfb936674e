// Generated from tlm/config/settings.toml by tools/generate.py. Do not edit.
// clang-format off
#ifndef UENIC_SETTINGS_H
#define UENIC_SETTINGS_H

// The members of uenic_config for settings that name none.
#define UENIC_SETTING_MEMBERS

// Calls X(register, member of uenic_config) for each setting that fills a register.
#define UENIC_REGISTER_SETTINGS(X) \
  X(UENIC_LINE_RATE, line_rate_mbps) \
  X(UENIC_NPM_LOW, npm.low_bytes) \
  X(UENIC_NPM_HIGH, npm.high_bytes) \
  X(UENIC_NPM_MAX_AGE, npm.max_age_ns) \
  X(UENIC_TICK, tick_ns) \
  X(UENIC_UDP_PORT, udp_port) \
  X(UENIC_NPM_PORT, npm.port) \
  X(UENIC_IP_PROTOCOL, ip_protocol) \
  X(UENIC_CRC, crc)

#endif
