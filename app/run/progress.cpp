#include "app/run/progress.hpp"

#include <unistd.h>

#include <iostream>
#include <utility>

namespace uenic::app {
namespace {

constexpr std::chrono::milliseconds kRefresh{200};
constexpr const char* kEraseLine = "\r\033[K";

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

ProgressLine::ProgressLine()
    : is_terminal_(isatty(STDERR_FILENO) != 0), due_(std::chrono::steady_clock::now() + kRefresh) {}

bool ProgressLine::is_due() const {
  return is_terminal_ && std::chrono::steady_clock::now() >= due_;
}

void ProgressLine::show(const std::string& text) {
  std::cerr << kEraseLine + text << std::flush;
  is_shown_ = true;
  due_ = std::chrono::steady_clock::now() + kRefresh;
}

void ProgressLine::clear() {
  if (std::exchange(is_shown_, false)) std::cerr << kEraseLine << std::flush;
}

Interruption::Interruption() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, &old_interrupt_);
  sigaction(SIGTERM, &action, &old_terminate_);
}

Interruption::~Interruption() {
  sigaction(SIGINT, &old_interrupt_, nullptr);
  sigaction(SIGTERM, &old_terminate_, nullptr);
}

bool Interruption::is_asked_for() { return interrupted != 0; }

}  // namespace uenic::app
