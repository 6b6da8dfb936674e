#include "app/diagnose/diagnosis_text.hpp"

#include <fmt/format.h>

#include "app/report/json_text.hpp"

namespace uenic::app {

std::string diagnosis_as_text(const Diagnosis& diagnosis) {
  std::string text = fmt::format("verdict: {}\n", name_of(diagnosis.verdict));
  FabricVerdict heading = diagnosis.verdict;
  for (const auto& [finding, line] : diagnosis.evidence) {
    if (finding != heading) text += fmt::format("also fits: {}\n", name_of(finding));
    heading = finding;
    text += fmt::format("  {}\n", line);
  }
  return text + fmt::format("remedy: {}\n", remedy_for(diagnosis.verdict));
}

std::string diagnosis_as_json(const Diagnosis& diagnosis) {
  std::vector<std::string> evidence;
  evidence.reserve(diagnosis.evidence.size());
  for (const auto& [finding, line] : diagnosis.evidence) {
    evidence.push_back(json_text(fmt::format("{}: {}", name_of(finding), line)));
  }
  return fmt::format(
      "{{\n  \"verdict\": {},\n  \"evidence\": [\n    {}\n  ],\n  \"remedy\": {}\n}}\n",
      json_text(name_of(diagnosis.verdict)), fmt::join(evidence, ",\n    "),
      json_text(remedy_for(diagnosis.verdict)));
}

}  // namespace uenic::app
