#pragma once

#include "tlm/nic/hardware.hpp"
#include "tlm/nic/records.hpp"

// Exact comparison of the RTL's records with the model's, over the fields that mean something for
// the event at hand. Each throws Mismatch for the first field that differs.
namespace uenic::bench {

void compare(const nic::AckFields& rtl, const nic::AckFields& model);
void compare(const nic::RequestFields& rtl, const nic::RequestFields& model);
void compare(const nic::Receipt& rtl, const nic::Receipt& model);
void compare(std::string_view block, const nic::Event& rtl, const nic::Event& model);
/// The part that `block` fills in.
void compare(nic::BlockId block, const nic::Txn& rtl, const nic::Txn& model);

}  // namespace uenic::bench
