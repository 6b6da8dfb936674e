#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

// What the tools call the values of a field. Each table starts at value 0.
namespace uenic::wire {

inline constexpr auto kControlNames = std::to_array<std::string_view>(
    {"no_op", "ack_request", "clear", "clear_request", "close", "close_request", "probe", "credit",
     "credit_request", "negotiation"});

inline constexpr auto kRequestNames = std::to_array<std::string_view>(
    {"no_op", "write", "read", "atomic", "fetching_atomic", "send", "rendezvous_send",
     "datagram_send", "deferrable_send", "tagged_send", "rendezvous_tagged_send",
     "deferrable_tagged_send", "ready_to_restart", "tagged_atomic", "tagged_fetching_atomic",
     "abort"});

inline constexpr auto kResponseNames =
    std::to_array<std::string_view>({"default", "response", "data", "none_yet"});

// clang-format off
inline constexpr auto kReturnCodeNames = std::to_array<std::string_view>({
    /* 0x00 */ "null", "ok", "bad_generation", "disabled",
    /* 0x04 */ "disabled_generation", "no_match", "unsupported_operation", "unsupported_size",
    /* 0x08 */ "translation_invalid", "translation_denied", "translation_error", "no_translation",
    /* 0x0C */ "translation_out_of_range", "host_poisoned", "host_failed", "atomic_operation",
    /* 0x10 */ "atomic_type", "atomic_size", "atomic_unaligned", "atomic_nan",
    /* 0x14 */ "atomic_underflow", "atomic_overflow", "atomic_inexact", "no_permission",
    /* 0x18 */ "operation_violation", "bad_index", "bad_pid", "bad_job",
    /* 0x1C */ "bad_key", "bad_address", "cancelled", "undeliverable",
    /* 0x20 */ "uncorrectable", "uncorrectable_transient", "too_long", "initiator_error",
    /* 0x24 */ "dropped"});
// clang-format on

constexpr std::string_view name_in(std::span<const std::string_view> names, std::size_t value) {
  return value < names.size() ? names[value] : "unassigned";
}

}  // namespace uenic::wire
