#include "uenic/blocks/cflag_extractor.hpp"

#include "tlm/blocks/congestion/cflag_extractor_rules.hpp"

namespace uenic::model {

CflagExtractor::CflagExtractor(const sc_core::sc_module_name& name, const BlockContext& context)
    : Block(name, context, kCflagExtractor),
      rules_(std::make_unique<CflagExtractorRules>(context.config)) {}

CflagExtractor::~CflagExtractor() = default;

[[gnu::flatten]] void CflagExtractor::process(Txn& txn) { rules_->process(txn); }

}  // namespace uenic::model
