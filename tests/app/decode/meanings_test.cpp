// What decode makes of headers that are written here byte by byte from their layouts.
#include <catch2/catch.hpp>

#include "tests/support/files.hpp"
#include "tests/support/program.hpp"

namespace uenic::app {
namespace {

/// `line` is a line of a text trace, after its time.
std::string decoded_line(const std::string& line, const std::vector<std::string>& options) {
  const test::TempDir folder;
  test::write_file(folder / "a.trace", "uenic-trace 1\nconnection a crc\n0 " + line);
  REQUIRE(test::run_uenic({"compile", folder / "a.trace", "--out", folder / "a.pcap"}).status == 0);
  std::vector<std::string> words{"decode", folder / "a.pcap", "--set", "wire.crc=true"};
  words.insert(words.end(), options.begin(), options.end());
  return test::run_uenic(words).out;
}

const std::string kTaggedSendBytes =
    "1188fffe 00000001 00070005 09370102 06000003 0004000f 00000000000000b2 00000008 "
    "fedcba9876543210 1122334455667788 00000000";
const std::string kAckWithDataBytes =
    "3a820001 00001000 00070005 42010009 00000003 000a0003 00000003 00000000 c0ffee";

TEST_CASE("The table says what each packet does", "[decode]") {
  const auto [bytes, details] = GENERATE(table<std::string, std::string>({
      {kTaggedSendBytes,
       "clear_psn_offset=-2 ses_opcode_name=tagged_send ses_message_id=258 ses_som=1 ses_eom=1 "
       "ses_dc=1 ses_ie=1 ses_hd=1 ses_match_bits=0xfedcba9876543210 "
       "ses_header_data=0x1122334455667788"},
      {kAckWithDataBytes,
       "CLEAR             ack_psn_offset=1 ses_opcode_name=data ses_return_name=ok "
       "ses_message_id=9 ses_data=c0ffee"},
      {"3a000000 00001000 00070005 011c0001 00000000 00000000",
       "ses_opcode_name=response ses_return_name=bad_key ses_message_id=1"},
      {"3a000000 00001000 00070005 03240001 00000000 00000000",
       "ses_opcode_name=none_yet ses_return_name=dropped ses_message_id=1"},
      {"3a000000 00001000 00070005 04250001 00000000 00000000",
       "ses_opcode_name=unassigned ses_return_name=unassigned ses_message_id=1"},
      {"58880000 00001002 00050007 00010002", "ctl_type=1 ctl_name=ack_request ctl_message_id=2"},
      {"59000000 00000000 00050007 00000fff", "ctl_type=2 ctl_name=clear clear_psn=4095"},
      {"5a880000 00001004 00050007 00000000", "ctl_type=5 ctl_name=close_request"},
      {"5b080000 00000000 00050007 00000010", "ctl_type=6 ctl_name=probe sack_base=16"},
      {"5b800000 00000000 00050007 000102ff", "ctl_type=7 ctl_name=credit credit=258"},
      {"5c000000 00000000 00050007 03000102", "ctl_name=credit_request ccc_id=3 credit_target=258"},
      {"50000d00 00001003 00070005 00001001", "nack_code=13 nack_payload=4097 expected_psn=4097"},
      {"50001700 00001003 00070005 00000005", "nack_code=23 nack_payload=5 start_psn=5"},
      {"38000000 00001000 00070005 damage=crc", "crc_ok=0 damage=crc"},
      {"38000000 00001000 00070005 damage=checksum", "ack_psn_offset=0 damage=checksum"},
      {"38000000 00001000 00070005 damage=length", "ack_psn_offset=0 damage=length"},
  }));
  CHECK_THAT(decoded_line("reply a " + bytes, {}), Catch::EndsWith(" " + details + "\n"));
}

TEST_CASE("All fields of a request and of a response are keys", "[decode]") {
  const auto keys_of = [](const std::string& bytes, const char* engine) {
    return decoded_line("reply a " + bytes,
                        {"--format", "jsonl", "--all-fields", "--engine", engine});
  };
  CHECK_THAT(keys_of(kTaggedSendBytes, "tlm"),
             Catch::Contains(R"("crc_ok":1,"clear_psn":4294967295,"ses_opcode":9,)"
                             R"("ses_opcode_name":"tagged_send","ses_message_id":258,"ses_som":1,)"
                             R"("ses_eom":1,"ses_dc":1,"ses_ie":1,"ses_rel":0,"ses_hd":1,)"
                             R"("ses_job_id":3,"ses_ri_generation":6,"ses_pid_on_fep":4,)"
                             R"("ses_resource_index":15,"ses_initiator":8,)"));
  CHECK_THAT(keys_of(kAckWithDataBytes, GENERATE("tlm", "rtl")),
             Catch::Contains(R"("req":1,"ses_opcode":2,"ses_opcode_name":"data",)"
                             R"("ses_return_name":"ok","ses_message_id":9,"ses_return_code":1,)"
                             R"("ses_list":1,"ses_job_id":3,"ses_read_request_message_id":10,)"
                             R"("ses_modified_length":3,"ses_payload_length":3,)"
                             R"("ses_message_offset":0,"ses_data":"c0ffee",)"));
}

}  // namespace
}  // namespace uenic::app
