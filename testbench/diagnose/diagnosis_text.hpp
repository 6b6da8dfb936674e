#pragma once

#include <string>

#include "testbench/diagnose/diagnosis.hpp"

// What `uenic diagnose` prints.
namespace uenic::bench {

[[nodiscard]] std::string diagnosis_as_text(const Diagnosis& diagnosis);
[[nodiscard]] std::string diagnosis_as_json(const Diagnosis& diagnosis);

}  // namespace uenic::bench
