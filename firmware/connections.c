#include "firmware/connections.h"

#include "firmware/uenic_regs.h"

enum { kWays = 4, kMaxMoves = 10 };

static const uint32_t kValid = 1u << UENIC_LOOKUP_ENTRY_VALID_LSB;

static uint16_t pdcid_of(uint32_t entry) {
  return (uint16_t)(entry >> UENIC_LOOKUP_ENTRY_PDCID_LSB);
}

// Ways 0 and 1 are in one table, 2 and 3 in the other.
static uint32_t place_of(const struct uenic_connections* connections, uint16_t pdcid,
                         uint32_t way) {
  static const uint32_t kHash[] = UENIC_LOOKUP_HASH;
  uint32_t hash = 0;
  for (uint32_t nibble = 0; nibble < 4; ++nibble) {
    hash ^= kHash[16 * nibble + ((uint32_t)pdcid >> 4 * nibble & 15)];
  }
  return (hash >> 16 * (way / 2)) % connections->rows * kWays + way;
}

static void put(struct uenic_connections* connections, uint32_t place, uint32_t entry) {
  connections->entries[place] = entry;
  uenic_write(connections->bus, UENIC_LOOKUP_ENTRY(place), entry);
}

static bool find(const struct uenic_connections* connections, uint16_t pdcid, uint32_t* place) {
  for (uint32_t way = 0; way < kWays; ++way) {
    *place = place_of(connections, pdcid, way);
    const uint32_t entry = connections->entries[*place];
    if ((entry & kValid) != 0 && pdcid_of(entry) == pdcid) return true;
  }
  return false;
}

// Puts `entry` into `table`, moving at most `moves` others to their other table. Each is copied
// before its old place is overwritten, so the hardware finds every id at every moment.
static bool insert(struct uenic_connections* connections, uint32_t entry, uint32_t table,
                   uint32_t moves) {
  for (uint32_t way = 2 * table; way < 2 * table + 2; ++way) {
    const uint32_t place = place_of(connections, pdcid_of(entry), way);
    const uint32_t holder = connections->entries[place];
    if ((holder & kValid) == 0 ||
        (moves != 0 && insert(connections, holder, 1 - table, moves - 1))) {
      put(connections, place, entry);
      return true;
    }
  }
  return false;
}

static bool map_id(struct uenic_connections* connections, uint16_t pdcid, uint16_t slot) {
  const uint32_t entry = kValid | (uint32_t)slot << UENIC_LOOKUP_ENTRY_SLOT_LSB |
                         (uint32_t)pdcid << UENIC_LOOKUP_ENTRY_PDCID_LSB;
  uint32_t place = 0;
  bool placed = find(connections, pdcid, &place);
  if (placed) put(connections, place, entry);
  // The shortest chain of moves comes first, and a shortest one never passes a place twice.
  for (uint32_t moves = 0; !placed && moves <= kMaxMoves; ++moves) {
    placed = insert(connections, entry, 0, moves) || insert(connections, entry, 1, moves);
  }
  return placed;
}

static void open_slot(const struct uenic_bus* bus, uint16_t slot, uint32_t start_psn,
                      uint32_t rtt_target_ns, uint32_t options) {
  uenic_write(bus, UENIC_CONN_START, start_psn);
  uenic_write(bus, UENIC_CONN_TARGET, rtt_target_ns);
  uenic_write(bus, UENIC_CONN_OPEN, (uint32_t)slot << UENIC_CONN_OPEN_SLOT_LSB | options);
}

void uenic_stage_peer(const struct uenic_bus* bus, const struct uenic_route* route) {
  uenic_write(bus, UENIC_CONN_PEER,
              ((uint32_t)(route->mac >> 32) & UENIC_CONN_PEER_MAC_HIGH_MAX)
                      << UENIC_CONN_PEER_MAC_HIGH_LSB |
                  route->vlan_count << UENIC_CONN_PEER_VLAN_COUNT_LSB |
                  (uint32_t)route->is_v6 << UENIC_CONN_PEER_IS_V6_LSB |
                  (uint32_t)route->native << UENIC_CONN_PEER_NATIVE_LSB);
  for (uint32_t word = 0; word < (route->is_v6 ? 4 : 1); ++word) {
    uenic_write(bus, UENIC_CONN_PEER_IP(word), route->ip[word]);
  }
}

static void stage_route(const struct uenic_bus* bus, uint16_t pdcid,
                        const struct uenic_route* route) {
  uenic_write(bus, UENIC_CONN_IDS,
              (uint32_t)pdcid << UENIC_CONN_IDS_PDCID_LSB | (uint32_t)route->entropy
                                                                << UENIC_CONN_IDS_ENTROPY_LSB);
  uenic_write(bus, UENIC_CONN_PEER_MAC, (uint32_t)route->mac);
  for (uint32_t tag = 0; tag < route->vlan_count; ++tag) {
    uenic_write(bus, UENIC_CONN_VLAN(tag), route->vlan_tags[tag]);
  }
  uenic_stage_peer(bus, route);
}

bool uenic_connect(struct uenic_connections* connections, uint16_t pdcid, uint16_t slot,
                   uint32_t start_psn, const struct uenic_route* route) {
  if (!map_id(connections, pdcid, slot)) return false;
  stage_route(connections->bus, pdcid, route);
  open_slot(connections->bus, slot, start_psn, route->rtt_target_ns,
            1u << UENIC_CONN_OPEN_SCHEDULED_LSB | (uint32_t)route->in_order
                                                      << UENIC_CONN_OPEN_IN_ORDER_LSB);
  return true;
}

bool uenic_open(struct uenic_connections* connections, uint16_t pdcid, uint16_t slot,
                uint32_t start_psn, uint16_t history) {
  if (!map_id(connections, pdcid, slot)) return false;
  open_slot(connections->bus, slot, start_psn, 0, (uint32_t)history << UENIC_CONN_OPEN_HISTORY_LSB);
  return true;
}

void uenic_close(struct uenic_connections* connections, uint16_t pdcid) {
  uint32_t place = 0;
  if (!find(connections, pdcid, &place)) return;
  const uint32_t slot =
      connections->entries[place] >> UENIC_LOOKUP_ENTRY_SLOT_LSB & UENIC_LOOKUP_ENTRY_SLOT_MAX;
  put(connections, place, 0);
  uenic_write(connections->bus, UENIC_CONN_CLOSE, slot << UENIC_CONN_CLOSE_SLOT_LSB);
}
