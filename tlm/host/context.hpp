#pragma once

#include "tlm/host/dma.hpp"
#include "tlm/host/ports.hpp"

namespace uenic::host {

/// What the two directions of one host engine share.
struct Context {
  HostConfig config;
  sim::Calendar& calendar;
  ConnectionControl& control;
  Dma& memory;
  Dma& doorbell;
  Observer& observer;
  CompletionQueue completions;
};

}  // namespace uenic::host
