#pragma once

#include <string>

#include "app/diagnose/diagnosis.hpp"

// What `uenic diagnose` prints.
namespace uenic::app {

[[nodiscard]] std::string diagnosis_as_text(const Diagnosis& diagnosis);
[[nodiscard]] std::string diagnosis_as_json(const Diagnosis& diagnosis);

}  // namespace uenic::app
