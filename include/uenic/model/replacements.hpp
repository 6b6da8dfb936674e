#pragma once

#include <functional>
#include <memory>

#include "uenic/blocks/ack_parser.hpp"
#include "uenic/blocks/cflag_extractor.hpp"
#include "uenic/blocks/rate_table.hpp"
#include "uenic/blocks/retransmit_timers.hpp"
#include "uenic/blocks/sack_bitmap.hpp"

namespace uenic::model {

/// Makes a block for a NIC, which then binds and owns it.
template <typename Module>
using Maker = std::function<std::unique_ptr<Module>(const char* name, const BlockContext& context)>;

/// The maker of a class whose constructor takes what a block's does.
template <typename Module>
std::unique_ptr<Module> make_block(const char* name, const BlockContext& context) {
  return std::make_unique<Module>(name, context);
}

/// The five blocks of a NIC. Put in the maker of a derived class to replace one, or a function
/// that keeps the block's address to watch it. Where there is none, the NIC has its own.
struct Replacements {
  Maker<AckParser> ack_parser;
  Maker<SackBitmap> sack_bitmap;
  Maker<CflagExtractor> cflag_extractor;
  Maker<RateTable> rate_table;
  Maker<RetransmitTimers> retransmit_timers;
};

}  // namespace uenic::model
