#pragma once

#include "uenic/model/hardware.hpp"
#include "uenic/model/records.hpp"

// Exact comparison of the RTL's records with the model's, over the fields that mean something for
// the event at hand. Each throws Mismatch for the first field that differs.
namespace uenic::testbench {

void compare(const model::AckFields& rtl, const model::AckFields& model);
void compare(const model::RequestFields& rtl, const model::RequestFields& model);
void compare(const model::Receipt& rtl, const model::Receipt& model);
void compare(std::string_view block, const model::Event& rtl, const model::Event& model);
/// The part that `block` fills in.
void compare(model::BlockId block, const model::Txn& rtl, const model::Txn& model);

}  // namespace uenic::testbench
