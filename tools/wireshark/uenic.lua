-- Wireshark dissectors for Ultra Ethernet Transport with uenic's extension, and for NPM reports.
-- docs/reference/wire-format.md has the layouts. Fields are named as the keys of `uenic decode`.

-- Later versions of Wireshark have a protocol "uet" of their own.
local uet = Proto("uenic", "Ultra Ethernet Transport, with uenic's extension")
local npm = Proto("uenic_npm", "uenic switch telemetry (NPM)")

local TYPE_NAMES = {
  "ENCRYPTED", "RUD_REQ", "ROD_REQ", "RUDI_REQ", "RUDI_RESP", "UUD_REQ", "ACK", "ACK_CC",
  "ACK_CCX", "NACK", "CONTROL", "NACK_CCX", "RUD_CC_REQ", "ROD_CC_REQ",
}
local CONTROL_NAMES = {
  [0] = "no_op", "ack_request", "clear", "clear_request", "close", "close_request", "probe",
  "credit", "credit_request", "negotiation",
}
local REQUEST_NAMES = {
  [0] = "no_op", "write", "read", "atomic", "fetching_atomic", "send", "rendezvous_send",
  "datagram_send", "deferrable_send", "tagged_send", "rendezvous_tagged_send",
  "deferrable_tagged_send", "ready_to_restart", "tagged_atomic", "tagged_fetching_atomic", "abort",
}
local RESPONSE_NAMES = {
  [0] = "default", "response", "data", "none_yet",
}
local RETURN_CODE_NAMES = {
  [0] = "null", "ok", "bad_generation", "disabled", "disabled_generation", "no_match",
  "unsupported_operation", "unsupported_size", "translation_invalid", "translation_denied",
  "translation_error", "no_translation", "translation_out_of_range", "host_poisoned", "host_failed",
  "atomic_operation", "atomic_type", "atomic_size", "atomic_unaligned", "atomic_nan",
  "atomic_underflow", "atomic_overflow", "atomic_inexact", "no_permission", "operation_violation",
  "bad_index", "bad_pid", "bad_job", "bad_key", "bad_address", "cancelled", "undeliverable",
  "uncorrectable", "uncorrectable_transient", "too_long", "initiator_error", "dropped",
}
local REQ_NAMES = {[0] = "nothing", "clear", "close", "reserved"}
local NACK_PAYLOAD_KEYS = {[0x0D] = "expected_psn", [0x17] = "start_psn"}
local CC_NSCC, CC_CREDIT, CC_EXTENSION = 0, 1, 14
local EXTENSION_VERSION, NPM_VERSION = 1, 1
local SES_REQUEST, SES_RESPONSE, SES_RESPONSE_WITH_DATA = 3, 4, 5
local SES_BYTES = {[SES_REQUEST] = 44, [SES_RESPONSE] = 12, [SES_RESPONSE_WITH_DATA] = 20}
local TRIMMED_DSCPS = {[8] = true, [16] = true}
local NPM_HEADER_BYTES, NPM_RECORD_BYTES, NPM_MAX_RECORDS = 16, 16, 32
local ENTROPY_HEADER_BYTES, CRC_BYTES, SHOWN_DATA_BYTES = 4, 4, 16

-- Each row is a key, a label, bytes, and optionally a mask, a table of names, `signed`, `hex` or
-- `text`. Returns add(tree, buffer, key, offset), which gives a field of up to 4 bytes back as a
-- number, and derive(tree, key, value) for a field that has no bytes of its own.
local function declare(proto, prefix, rows)
  local layouts, fields = {}, {}
  for _, row in ipairs(rows) do
    local key, label, bytes = row[1], row[2], row[3]
    if row.text then
      row.field = ProtoField.string(prefix .. key, label)
    else
      local make = ProtoField[(row.signed and "int" or "uint") .. 8 * bytes]
      row.field = make(prefix .. key, label, row.hex and base.HEX or base.DEC, row.names, row.mask)
    end
    layouts[key] = row
    fields[#fields + 1] = row.field
  end
  proto.fields = fields
  local function derive(tree, key, value)
    tree:add(layouts[key].field, value):set_generated()
    return value
  end
  local function add(tree, buffer, key, offset)
    local row = layouts[key]
    local range = buffer(offset, row[3])
    tree:add(row.field, range)
    if row[3] > 4 then return nil end
    local value, mask = range:uint(), row.mask
    if mask == nil then return value end
    while mask % 2 == 0 do value, mask = math.floor(value / 2), mask / 2 end
    return math.floor(value % (mask + 1))
  end
  return add, derive
end

local add, derive = declare(uet, "uenic.", {
  {"entropy", "Entropy", 2},
  {"pds_type", "Type", 1, mask = 0xF8, names = TYPE_NAMES},
  {"next_hdr", "Next header", 2, mask = 0x0780},
  {"ctl_type", "Control type", 2, mask = 0x0780, names = CONTROL_NAMES},
  {"flags", "Flags", 1, mask = 0x7F, hex = true},
  {"c_flag", "Congestion marked (M)", 1, mask = 0x20},
  {"retx", "Retransmission", 1, mask = 0x10},
  {"ack_request", "ACK requested (AR)", 1, mask = 0x08},
  {"probe", "Answers a probe (P)", 1, mask = 0x08},
  {"req", "Asks the sender for (REQ)", 1, mask = 0x06, names = REQ_NAMES},
  {"syn", "SYN", 1, mask = 0x04},
  {"spdcid", "Source connection", 2},
  {"dpdcid", "Destination connection", 2},
  {"psn_offset", "PSN offset from the start", 2, mask = 0x0FFF},
  {"psn", "PSN", 4},
  {"clear_psn_offset", "Clear PSN offset", 2, signed = true},
  {"clear_psn", "Clear PSN", 4},
  {"ccc_id", "Congestion control context", 1},
  {"credit_target", "Credit target", 3},
  {"tx_timestamp", "Sender's clock in ns (extension)", 4},
  {"pkt_id", "Packet id", 4},
  {"probe_opaque", "Probe's opaque value", 2},
  {"ctl_payload", "Control payload", 4},
  {"ctl_name", "Control packet", text = true},
  {"ctl_message_id", "Message id asked about", 2},
  {"sack_base", "SACK base wanted", 4},
  {"ack_psn_offset", "ACK PSN offset", 2, signed = true},
  {"cack_psn", "Cumulative PSN", 4},
  {"cc_type", "Congestion state type", 1, mask = 0xF0},
  {"mpr", "Maximum PSN range", 1},
  {"sack_psn_offset", "SACK PSN offset", 2, signed = true},
  {"sack_bitmap", "SACK bitmap", 8, hex = true},
  {"service_time", "Service time", 2},
  {"restore_cwnd", "Restore window", 1, mask = 0x80},
  {"rcv_cwnd_pend", "Receiver's window penalty", 1, mask = 0x7F},
  {"rcvd_bytes", "Received bytes", 3},
  {"credit", "Credit", 3},
  {"ooo_count", "Out-of-order count", 2},
  {"ce_count", "CE-marked packets (extension)", 1},
  {"pkt_count", "Packets (extension)", 1},
  {"rtt_echo", "Echoed clock in ns (extension)", 4},
  {"nack_code", "NACK code", 1, hex = true},
  {"vendor_code", "Vendor code", 1},
  {"nack_psn", "NACK PSN", 4},
  {"nack_payload", "NACK payload", 4},
  {"expected_psn", "PSN expected", 4},
  {"start_psn", "PSN to start from", 4},
  {"nccx_type", "NACK state type", 1, mask = 0xF0},
  {"ses_opcode", "Opcode", 1, mask = 0x3F},
  {"ses_opcode_name", "Operation", text = true},
  {"ses_list", "List", 1, mask = 0xC0},
  {"ses_dc", "Delivery complete (DC)", 1, mask = 0x20},
  {"ses_ie", "Initiator error (IE)", 1, mask = 0x10},
  {"ses_rel", "Relative address (REL)", 1, mask = 0x08},
  {"ses_hd", "Header data valid (HD)", 1, mask = 0x04},
  {"ses_eom", "End of message", 1, mask = 0x02},
  {"ses_som", "Start of message", 1, mask = 0x01},
  {"ses_return_code", "Return code", 1, mask = 0x3F},
  {"ses_return_name", "Result", text = true},
  {"ses_message_id", "Message id", 2},
  {"ses_read_request_message_id", "READ's message id", 2},
  {"ses_ri_generation", "Generation of the resource index", 1},
  {"ses_pid_on_fep", "Process", 2, mask = 0x0FFF},
  {"ses_resource_index", "Resource index", 2, mask = 0x0FFF},
  {"ses_initiator", "Initiator", 4},
  {"ses_memory_key", "Memory key", 8, hex = true},
  {"ses_match_bits", "Match bits", 8, hex = true},
  {"ses_header_data", "Header data", 8, hex = true},
  {"ses_job_id", "Job id", 3},
  {"ses_buffer_offset", "Buffer offset", 8, hex = true},
  {"ses_payload_length", "Payload length", 2, mask = 0x3FFF},
  {"ses_message_offset", "Message offset", 4},
  {"ses_request_length", "Request length", 4},
  {"ses_modified_length", "Modified length", 4},
  {"ses_data", "Data in the ACK", text = true},
  {"crc_ok", "CRC trailer is right", 1},
})

local add_npm = declare(npm, "uenic_npm.", {
  {"version", "Version", 1},
  {"records", "Records", 1},
  {"seq", "Sequence number", 2},
  {"switch_id", "Switch", 4},
  {"timestamp_ns", "Switch's clock in ns", 8},
  {"pdcid", "Sender's connection", 2},
  {"entropy", "Entropy", 2},
  {"port", "Egress port", 2},
  {"drop_prob", "Drop probability in 65535ths", 2},
  {"queue_depth", "Bytes in the queue", 4},
  {"flow_depth", "Bytes of this flow", 4},
})

local function finding(name, text, group, severity)
  return ProtoExpert.new(name, text, expert.group[group], expert.severity[severity])
end
local bad_type = finding("uenic.bad_type", "Unassigned PDS type", "MALFORMED", "ERROR")
local short_header = finding("uenic.short_header", "Packet ends in header", "MALFORMED", "ERROR")
local truncated = finding("uenic.truncated", "Capture ends in the header", "UNDECODED", "NOTE")
local bad_crc = finding("uenic.bad_crc", "Wrong CRC trailer", "CHECKSUM", "ERROR")
local bad_report = finding("uenic_npm.bad", "Not a whole report of version 1", "MALFORMED", "ERROR")
uet.experts = {bad_type, short_header, truncated, bad_crc}
npm.experts = {bad_report}

uet.prefs.udp_port = Pref.uint("UDP port", 4793, "As wire.udp_port")
uet.prefs.ip_protocol = Pref.uint("IP protocol", 253, "As wire.ip_protocol")
uet.prefs.npm_port = Pref.uint("UDP port of NPM", 49793, "As wire.npm_port")
uet.prefs.timestamps = Pref.bool("Requests carry the sender's clock", false,
                                 "The packet does not say whether it is that or credit state")
uet.prefs.crc = Pref.bool("Packets end in a CRC", false, "As wire.crc")

local function name_in(names, value) return names[value] or "unassigned" end

-- Each of these takes put(key, offset), the header's buffer and its tree, and returns the text for
-- the Info column.
local function connection(put, has_syn)
  local source = put("spdcid", 8)
  if not has_syn then return string.format("pdc %d > %d", source, put("dpdcid", 10)) end
  put("psn_offset", 10)
  return string.format("pdc %d SYN", source)
end

local function sequenced(put)
  put("ack_request", 1)
  local has_syn = put("syn", 1) == 1
  local psn = put("psn", 4)
  return string.format("%s psn=%d", connection(put, has_syn), psn)
end

local function request(put, buffer, tree)
  put("clear_psn_offset", 2)
  derive(tree, "clear_psn", (buffer(4, 4):uint() + buffer(2, 2):int()) % 0x100000000)
  return sequenced(put)
end

local function cc_request(put, buffer, tree)
  local info = request(put, buffer, tree)
  if uet.prefs.timestamps then
    put("tx_timestamp", 12)
  else
    put("ccc_id", 12)
    put("credit_target", 13)
  end
  return info
end

-- Each part of a control packet's payload, as a key and an offset.
local CONTROL_PAYLOADS = {
  ack_request = {{"ctl_message_id", 14}},
  clear = {{"clear_psn", 12}},
  clear_request = {{"clear_psn", 12}},
  probe = {{"sack_base", 12}},
  credit = {{"credit", 12}},
  credit_request = {{"ccc_id", 12}, {"credit_target", 13}},
}

local function control(put, buffer, tree)
  local name = derive(tree, "ctl_name", name_in(CONTROL_NAMES, buffer(0, 2):bitfield(5, 4)))
  put("probe_opaque", 2)
  local info = sequenced(put)
  put("ctl_payload", 12)
  for _, part in ipairs(CONTROL_PAYLOADS[name] or {}) do
    info = string.format("%s %s=%d", info, part[1], put(part[1], part[2]))
  end
  return name .. " " .. info
end

local function rudi(put) return string.format("id=%d", put("pkt_id", 4)) end

local function ack(put)
  put(put("probe", 1) == 1 and "probe_opaque" or "ack_psn_offset", 2)
  local cumulative = put("cack_psn", 4)
  local wish = put("req", 1)
  return string.format("%s cack=%d%s", connection(put), cumulative,
                       wish == 0 and "" or " req=" .. REQ_NAMES[wish])
end

local function sack(put)
  local info, cc_type = ack(put), put("cc_type", 12)
  put("mpr", 13)
  put("sack_psn_offset", 14)
  put("sack_bitmap", 16)
  return info, cc_type
end

local function nscc_state(put)
  put("service_time", 24)
  put("restore_cwnd", 26)
  put("rcv_cwnd_pend", 26)
  put("rcvd_bytes", 27)
  put("ooo_count", 30)
end

local function ack_cc(put)
  local info, cc_type = sack(put)
  if cc_type == CC_NSCC then nscc_state(put) end
  if cc_type == CC_CREDIT then
    put("credit", 24)
    put("ooo_count", 30)
  end
  return info
end

local function ack_ccx(put, buffer)
  local info, cc_type = sack(put)
  if cc_type ~= CC_EXTENSION or buffer(32, 1):bitfield(0, 4) ~= EXTENSION_VERSION then
    return info
  end
  nscc_state(put)
  info = string.format("%s marked=%d/%d", info, put("ce_count", 33), put("pkt_count", 34))
  if buffer(32, 1):bitfield(7, 1) == 1 then put("rtt_echo", 36) end
  return info
end

local function nack(put)
  local code = put("nack_code", 2)
  put("vendor_code", 3)
  local psn = put("nack_psn", 4)
  local info = string.format("%s psn=%d code=0x%02x", connection(put), psn, code)
  put("nack_payload", 12)
  if NACK_PAYLOAD_KEYS[code] then put(NACK_PAYLOAD_KEYS[code], 12) end
  return info
end

local function nack_ccx(put)
  local info = nack(put)
  put("nccx_type", 16)
  return info
end

local HEADERS = {
  RUD_REQ = {bytes = 12, read = request},
  ROD_REQ = {bytes = 12, read = request},
  RUD_CC_REQ = {bytes = 16, read = cc_request},
  ROD_CC_REQ = {bytes = 16, read = cc_request},
  RUDI_REQ = {bytes = 8, read = rudi},
  RUDI_RESP = {bytes = 8, read = rudi, has_mark = true},
  UUD_REQ = {bytes = 4, read = function() return "" end},
  ACK = {bytes = 12, read = ack, has_mark = true},
  ACK_CC = {bytes = 32, read = ack_cc, has_mark = true},
  ACK_CCX = {bytes = 40, read = ack_ccx, has_mark = true},
  NACK = {bytes = 16, read = nack, has_mark = true},
  NACK_CCX = {bytes = 32, read = nack_ccx, has_mark = true},
  CONTROL = {bytes = 16, read = control},
}

local function ses_request(put, is_whole, tree)
  local name = derive(tree, "ses_opcode_name", name_in(REQUEST_NAMES, put("ses_opcode", 0)))
  for _, flag in ipairs({"ses_dc", "ses_ie", "ses_rel"}) do put(flag, 1) end
  local has_header_data = put("ses_hd", 1) == 1
  put("ses_eom", 1)
  local is_first = put("ses_som", 1) == 1
  put("ses_message_id", 2)
  if not is_whole then return name end

  put("ses_ri_generation", 4)
  put("ses_job_id", 5)
  put("ses_pid_on_fep", 8)
  put("ses_resource_index", 10)
  put("ses_buffer_offset", 12)
  put("ses_initiator", 20)
  put(name:find("tagged") and "ses_match_bits" or "ses_memory_key", 24)
  if not is_first then
    put("ses_payload_length", 34)
    put("ses_message_offset", 36)
  elseif has_header_data then
    put("ses_header_data", 32)
  end
  put("ses_request_length", 40)
  return name
end

local function ses_response(put, is_whole, tree, has_data)
  put("ses_list", 0)
  local name = derive(tree, "ses_opcode_name", name_in(RESPONSE_NAMES, put("ses_opcode", 0)))
  local code = put("ses_return_code", 1)
  local info = name .. "=" .. derive(tree, "ses_return_name", name_in(RETURN_CODE_NAMES, code))
  put("ses_message_id", 2)
  if not is_whole then return info end

  if not has_data then put("ses_ri_generation", 4) end
  put("ses_job_id", 5)
  if has_data then
    put("ses_read_request_message_id", 8)
    put("ses_payload_length", 10)
    put("ses_modified_length", 12)
    put("ses_message_offset", 16)
  else
    put("ses_modified_length", 8)
  end
  return info
end

-- `body` holds at least the header's first word. Returns the text for the Info column.
local function dissect_ses(body, kind, is_in_ack, parent)
  local bytes = SES_BYTES[kind]
  local tree = parent:add(body(0, math.min(bytes, body:len())), "Semantic sublayer (SES)")
  local function put(key, offset) return add(tree, body, key, offset) end
  if kind == SES_REQUEST then return ses_request(put, body:len() >= bytes, tree) end
  local has_data = kind == SES_RESPONSE_WITH_DATA
  local info = ses_response(put, body:len() >= bytes, tree, has_data)
  if has_data and is_in_ack and body:len() > bytes then
    local data = body(bytes, math.min(body:len() - bytes, SHOWN_DATA_BYTES))
    derive(tree, "ses_data", data:bytes():tohex(true))
  end
  return info
end

local dscp_fields = {Field.new("ip.dsfield.dscp"), Field.new("ipv6.tclass.dscp")}

local function is_trimmed()
  local dscp = dscp_fields[1]() or dscp_fields[2]()
  return dscp ~= nil and TRIMMED_DSCPS[dscp.value] ~= nil
end

-- Says what is wrong if the buffer has fewer bytes.
local function has_bytes(buffer, bytes, tree)
  if buffer:len() >= bytes then return true end
  tree:add_proto_expert_info(buffer:reported_len() < bytes and short_header or truncated)
  return false
end

local function is_native(pinfo) return pinfo.src_port == 0 and pinfo.dst_port == 0 end

local CRC_TABLE = {}
for byte = 0, 255 do
  local crc = byte
  for _ = 1, 8 do crc = bit.bxor(bit.rshift(crc, 1), bit.band(crc, 1) * 0x82F63B78) end
  CRC_TABLE[byte] = crc
end

local function crc32c(bytes)
  local crc = 0xFFFFFFFF
  for at = 0, bytes:len() - 1 do
    local index = bit.band(bit.bxor(crc, bytes:get_index(at)), 0xFF)
    crc = bit.bxor(CRC_TABLE[index], bit.rshift(crc, 8))
  end
  return bit.bnot(crc) % 0x100000000
end

local source_fields = {Field.new("ip.src"), Field.new("ipv6.src")}

-- The innermost one, if the packet is in a tunnel.
local function source_address()
  local last
  for _, field in ipairs(source_fields) do
    for _, found in ipairs({field()}) do
      if last == nil or found.offset > last.offset then last = found end
    end
  end
  return last
end

-- The CRC covers the packet from its source address on, with a UDP checksum taken as 0.
local function check_crc(buffer, header_bytes, pinfo, tree)
  local address = source_address()
  if address == nil or buffer:len() < buffer:reported_len() then return end
  local body_bytes, pds_at = buffer:len() - CRC_BYTES, buffer:offset() - address.offset
  local is_right = body_bytes >= header_bytes
  if is_right then
    local covered = address.source:bytes(address.offset, pds_at + body_bytes)
    if not is_native(pinfo) then
      covered:set_index(pds_at - 2, 0)
      covered:set_index(pds_at - 1, 0)
    end
    is_right = crc32c(covered) == buffer(body_bytes, CRC_BYTES):uint()
  end
  derive(tree, "crc_ok", is_right and 1 or 0)
  if not is_right then tree:add_proto_expert_info(bad_crc) end
end

local function dissect_pds(buffer, pinfo, tree)
  if not has_bytes(buffer, 2, tree) then return end
  local name = TYPE_NAMES[buffer(0, 1):bitfield(0, 5)]
  local header = HEADERS[name]
  pinfo.cols.info = name or "unassigned type"
  if name == nil then tree:add_proto_expert_info(bad_type) end
  if header == nil or not has_bytes(buffer, header.bytes, tree) then return end

  local function put(key, offset) return add(tree, buffer, key, offset) end
  put("pds_type", 0)
  local kind = put(name == "CONTROL" and "ctl_type" or "next_hdr", 0)
  put("flags", 1)
  local marks = header.has_mark and put("c_flag", 1) == 1 and " M" or ""
  if name ~= "UUD_REQ" and put("retx", 1) == 1 then marks = marks .. " RETX" end
  if is_trimmed() then marks = marks .. " trimmed" end
  pinfo.cols.info = name .. " " .. header.read(put, buffer, tree) .. marks

  if is_trimmed() then return end
  local trailer_bytes = uet.prefs.crc and CRC_BYTES or 0
  local body_end = math.min(buffer:len(), buffer:reported_len() - trailer_bytes)
  if name ~= "CONTROL" and SES_BYTES[kind] and body_end - header.bytes >= 4 then
    local body = buffer(header.bytes, body_end - header.bytes)
    pinfo.cols.info:append(" " .. dissect_ses(body:tvb(), kind, name:find("^ACK") ~= nil, tree))
  end
  if uet.prefs.crc then check_crc(buffer, header.bytes, pinfo, tree) end
end

function uet.dissector(buffer, pinfo, root)
  pinfo.cols.protocol = "UET"
  local tree = root:add(uet, buffer())
  if not is_native(pinfo) then
    dissect_pds(buffer, pinfo, tree)
  elseif has_bytes(buffer, ENTROPY_HEADER_BYTES + 2, tree) then
    add(tree, buffer, "entropy", 0)
    dissect_pds(buffer(ENTROPY_HEADER_BYTES):tvb(), pinfo, tree)
  end
end

function npm.dissector(buffer, pinfo, root)
  pinfo.cols.protocol = "NPM"
  local tree = root:add(npm, buffer())
  local is_known = buffer:len() >= NPM_HEADER_BYTES and buffer(0, 1):uint() == NPM_VERSION
  local count = is_known and buffer(1, 1):uint() or 0
  if count < 1 or count > NPM_MAX_RECORDS
      or buffer:reported_len() ~= NPM_HEADER_BYTES + count * NPM_RECORD_BYTES then
    tree:add_proto_expert_info(bad_report)
    return
  end
  add_npm(tree, buffer, "version", 0)
  add_npm(tree, buffer, "records", 1)
  add_npm(tree, buffer, "seq", 2)
  local switch = add_npm(tree, buffer, "switch_id", 4)
  pinfo.cols.info = string.format("switch=%d records=%d", switch, count)
  add_npm(tree, buffer, "timestamp_ns", 8)
  for start = NPM_HEADER_BYTES, buffer:len() - NPM_RECORD_BYTES, NPM_RECORD_BYTES do
    local record = tree:add(buffer(start, NPM_RECORD_BYTES), "Record")
    add_npm(record, buffer, "pdcid", start)
    add_npm(record, buffer, "entropy", start + 2)
    add_npm(record, buffer, "port", start + 4)
    add_npm(record, buffer, "drop_prob", start + 6)
    add_npm(record, buffer, "queue_depth", start + 8)
    add_npm(record, buffer, "flow_depth", start + 12)
  end
end

local bindings = {}

local function bind()
  for _, old in ipairs(bindings) do DissectorTable.get(old[1]):remove(old[2], old[3]) end
  bindings = {
    {"udp.port", uet.prefs.udp_port, uet},
    {"ip.proto", uet.prefs.ip_protocol, uet},
    {"udp.port", uet.prefs.npm_port, npm},
  }
  for _, new in ipairs(bindings) do DissectorTable.get(new[1]):add(new[2], new[3]) end
end

uet.prefs_changed = bind
bind()
