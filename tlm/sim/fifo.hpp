#pragma once

#include <boost/circular_buffer.hpp>
#include <utility>

namespace uenic::sim {

/// A queue that takes no memory until it is used. An empty std::deque takes 600 bytes, and a fabric
/// has tens of queues in each of thousands of hosts. Growth moves the elements.
template <typename Element>
class Fifo : public boost::circular_buffer<Element> {
 public:
  Fifo() : boost::circular_buffer<Element>(0) {}

  void push_back(Element element) {
    if (this->full()) this->set_capacity(2 * this->size() + 1);
    boost::circular_buffer<Element>::push_back(std::move(element));
  }
};

}  // namespace uenic::sim
