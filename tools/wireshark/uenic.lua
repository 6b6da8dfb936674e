-- Wireshark dissectors for Ultra Ethernet Transport with uenic's extension, and for NPM reports.
-- docs/wire-format.md has the layouts. Fields are named as the keys of `uenic decode`.

-- Later versions of Wireshark have a protocol "uet" of their own.
local uet = Proto("uenic", "Ultra Ethernet Transport, with uenic's extension")
local npm = Proto("uenic_npm", "uenic switch telemetry (NPM)")

local TYPE_NAMES = {
  "ENCRYPTED", "RUD_REQ", "ROD_REQ", "RUDI_REQ", "RUDI_RESP", "UUD_REQ", "ACK", "ACK_CC",
  "ACK_CCX", "NACK", "CONTROL", "NACK_CCX", "RUD_CC_REQ", "ROD_CC_REQ",
}
local CONTROL_NAMES = {
  [0] = "no-op", "ACK request", "clear", "clear request", "close", "close request", "probe",
  "credit", "credit request", "negotiation",
}
local CC_NSCC, CC_CREDIT, CC_EXTENSION = 0, 1, 14
local EXTENSION_VERSION, NPM_VERSION = 1, 1
local SES_REQUEST, SES_RESPONSE, SES_RESPONSE_WITH_DATA = 3, 4, 5
local SES_BYTES = {[SES_REQUEST] = 44, [SES_RESPONSE] = 12, [SES_RESPONSE_WITH_DATA] = 20}
local TRIMMED_DSCPS = {[8] = true, [16] = true}
local NPM_HEADER_BYTES, NPM_RECORD_BYTES, NPM_MAX_RECORDS = 16, 16, 32
local ENTROPY_HEADER_BYTES = 4

-- Each row is a key, a label, bytes, and optionally a mask, a table of names, `signed` or `hex`.
-- Returns add(tree, buffer, key, offset), which gives a field of up to 4 bytes back as a number.
local function declare(proto, prefix, rows)
  local layouts, fields = {}, {}
  for _, row in ipairs(rows) do
    local key, label, bytes = row[1], row[2], row[3]
    local make = ProtoField[(row.signed and "int" or "uint") .. 8 * bytes]
    row.field = make(prefix .. key, label, row.hex and base.HEX or base.DEC, row.names, row.mask)
    layouts[key] = row
    fields[#fields + 1] = row.field
  end
  proto.fields = fields
  return function(tree, buffer, key, offset)
    local row = layouts[key]
    local range = buffer(offset, row[3])
    tree:add(row.field, range)
    if row[3] > 4 then return nil end
    local value, mask = range:uint(), row.mask
    if mask == nil then return value end
    while mask % 2 == 0 do value, mask = math.floor(value / 2), mask / 2 end
    return math.floor(value % (mask + 1))
  end
end

local add = declare(uet, "uenic.", {
  {"entropy", "Entropy", 2},
  {"pds_type", "Type", 1, mask = 0xF8, names = TYPE_NAMES},
  {"next_hdr", "Next header", 2, mask = 0x0780},
  {"ctl_type", "Control type", 2, mask = 0x0780, names = CONTROL_NAMES},
  {"flags", "Flags", 1, mask = 0x7F, hex = true},
  {"c_flag", "Congestion marked (M)", 1, mask = 0x20},
  {"retx", "Retransmission", 1, mask = 0x10},
  {"ack_request", "ACK requested (AR)", 1, mask = 0x08},
  {"probe", "Answers a probe (P)", 1, mask = 0x08},
  {"syn", "SYN", 1, mask = 0x04},
  {"spdcid", "Source connection", 2},
  {"dpdcid", "Destination connection", 2},
  {"psn_offset", "PSN offset from the start", 2, mask = 0x0FFF},
  {"psn", "PSN", 4},
  {"clear_psn_offset", "Clear PSN offset", 2, signed = true},
  {"ccc_id", "Congestion control context", 1},
  {"credit_target", "Credit target", 3},
  {"tx_timestamp", "Sender's clock in ns (extension)", 4},
  {"pkt_id", "Packet id", 4},
  {"probe_opaque", "Probe's opaque value", 2},
  {"ctl_payload", "Control payload", 4},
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
  {"nccx_type", "NACK state type", 1, mask = 0xF0},
  {"ses_opcode", "Opcode", 1, mask = 0x3F},
  {"ses_eom", "End of message", 1, mask = 0x02},
  {"ses_som", "Start of message", 1, mask = 0x01},
  {"ses_return_code", "Return code", 1, mask = 0x3F},
  {"ses_message_id", "Message id", 2},
  {"ses_job_id", "Job id", 3},
  {"ses_buffer_offset", "Buffer offset", 8, hex = true},
  {"ses_payload_length", "Payload length", 2, mask = 0x3FFF},
  {"ses_message_offset", "Message offset", 4},
  {"ses_request_length", "Request length", 4},
  {"ses_modified_length", "Modified length", 4},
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
local bad_report = finding("uenic_npm.bad", "Not a whole report of version 1", "MALFORMED", "ERROR")
uet.experts = {bad_type, short_header, truncated}
npm.experts = {bad_report}

uet.prefs.udp_port = Pref.uint("UDP port", 4793, "As wire.udp_port")
uet.prefs.ip_protocol = Pref.uint("IP protocol", 253, "As wire.ip_protocol")
uet.prefs.npm_port = Pref.uint("UDP port of NPM", 49793, "As wire.npm_port")
uet.prefs.timestamps = Pref.bool("Requests carry the sender's clock", false,
                                 "The packet does not say whether it is that or credit state")
uet.prefs.crc = Pref.bool("Packets end in a CRC", false, "As wire.crc; it is not checked")

-- Each of these takes put(key, offset), and returns the text for the Info column.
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

local function request(put)
  put("clear_psn_offset", 2)
  return sequenced(put)
end

local function cc_request(put)
  local info = request(put)
  if uet.prefs.timestamps then
    put("tx_timestamp", 12)
  else
    put("ccc_id", 12)
    put("credit_target", 13)
  end
  return info
end

local function control(put)
  put("probe_opaque", 2)
  local info = sequenced(put)
  put("ctl_payload", 12)
  return info
end

local function rudi(put) return string.format("id=%d", put("pkt_id", 4)) end

local function ack(put)
  put(put("probe", 1) == 1 and "probe_opaque" or "ack_psn_offset", 2)
  local cumulative = put("cack_psn", 4)
  return string.format("%s cack=%d", connection(put), cumulative)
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

-- `bytes` of the header are there from `start` on: at least its first word.
local function dissect_ses(buffer, start, bytes, kind, parent)
  local tree = parent:add(buffer(start, bytes), "Semantic sublayer (SES)")
  local function put(key, offset) return add(tree, buffer, key, start + offset) end
  local is_first = false
  put("ses_opcode", 0)
  if kind == SES_REQUEST then
    put("ses_eom", 1)
    is_first = put("ses_som", 1) == 1
  else
    put("ses_return_code", 1)
  end
  put("ses_message_id", 2)
  if bytes < SES_BYTES[kind] then return end

  put("ses_job_id", 5)
  if kind == SES_REQUEST then
    put("ses_buffer_offset", 12)
    if not is_first then
      put("ses_payload_length", 34)
      put("ses_message_offset", 36)
    end
    put("ses_request_length", 40)
  elseif kind == SES_RESPONSE then
    put("ses_modified_length", 8)
  else
    put("ses_payload_length", 10)
    put("ses_modified_length", 12)
    put("ses_message_offset", 16)
  end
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
  pinfo.cols.info = name .. " " .. header.read(put, buffer) .. marks

  if name == "CONTROL" or SES_BYTES[kind] == nil or is_trimmed() then return end
  local body_end = math.min(buffer:len(), buffer:reported_len() - (uet.prefs.crc and 4 or 0))
  local bytes = math.min(SES_BYTES[kind], body_end - header.bytes)
  if bytes >= 4 then dissect_ses(buffer, header.bytes, bytes, kind, tree) end
end

function uet.dissector(buffer, pinfo, root)
  pinfo.cols.protocol = "UET"
  local tree = root:add(uet, buffer())
  local is_native = pinfo.src_port == 0 and pinfo.dst_port == 0
  if not is_native then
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
