#pragma once

#include <string>
#include <string_view>

namespace uenic::app {

inline void add_sentence(std::string& note, std::string_view sentence) {
  if (!note.empty()) note += ' ';
  note += sentence;
}

}  // namespace uenic::app
