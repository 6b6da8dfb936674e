#include "uenic/model/block.hpp"

#include "tlm/blocks/watch.hpp"

namespace uenic::model {

struct Block::Watch : Watchers<Txn> {};

Block::Block(const sc_core::sc_module_name& name, const BlockContext& context, BlockId id)
    : sc_module(name),
      latency_(context.cycle * kBlocks[id].latency_cycles),
      config_(context.config),
      id_(id) {}

Block::~Block() = default;

void Block::b_transport(Txn& txn, sc_core::sc_time& delay) {
  process(txn);
  delay += latency_;
  if (watch_) watch_->show(txn);
  if (next_ == nullptr) next_ = out.get_interface(0);
  if (next_ != nullptr) next_->b_transport(txn, delay);
}

tlm::tlm_analysis_port<Txn>& Block::results() { return watch().results; }

Block::Watch& Block::watch() const { return watch_of(*this, watch_); }

void sc_trace(sc_core::sc_trace_file* file, const Block& block, const std::string& name) {
  const Block::Watch& watch = block.watch();
  sc_core::sc_trace(file, watch.count, name + ".events");
  // A record has the event first, and then the blocks' results in the order of the chain.
  unsigned owner = kEventArbiter;
  Txn::visit(watch.latest, [&](const char* part, const auto& record, unsigned /*bits*/) {
    if (owner <= kConnLookup || owner == block.id_) trace_record(file, record, name + '.' + part);
    ++owner;
  });
}

}  // namespace uenic::model
