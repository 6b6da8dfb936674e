#pragma once

#include <cstdint>
#include <string>
#include <systemc>
#include <tlm>
#include <type_traits>

namespace uenic::model {

/// Traces each field of a record under `name.field`.
template <typename Record>
void trace_record(sc_core::sc_trace_file* file, const Record& record, const std::string& name) {
  Record::visit(record, [&]<typename Value>(const char* field, const Value& value, unsigned bits) {
    const std::string path = name + '.' + field;
    if constexpr (std::is_class_v<Value>) {
      trace_record(file, value, path);
    } else if constexpr (std::is_same_v<Value, bool>) {
      sc_core::sc_trace(file, value, path);
    } else if constexpr (std::is_enum_v<Value>) {
      sc_core::sc_trace(file, reinterpret_cast<const unsigned char&>(value), path,
                        static_cast<int>(bits));
    } else {
      sc_core::sc_trace(file, value, path, static_cast<int>(bits));
    }
  });
}

/// A block's analysis port, and a copy of its latest result for trace files to read.
template <typename Result>
struct Watchers {
  tlm::tlm_analysis_port<Result> results{"results"};
  Result latest;
  std::uint64_t count = 0;

  void show(const Result& result) {
    latest = result;
    ++count;
    results.write(result);
  }
};

/// Makes `watch` if there is none yet, as a child of `owner`.
template <typename Watch>
Watch& watch_of(const sc_core::sc_module& owner, std::unique_ptr<Watch>& watch) {
  if (!watch) {
    owner.simcontext()->hierarchy_push(const_cast<sc_core::sc_module*>(&owner));
    watch = std::make_unique<Watch>();
    owner.simcontext()->hierarchy_pop();
  }
  return *watch;
}

}  // namespace uenic::model
