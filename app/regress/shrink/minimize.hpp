#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace uenic::app {

/// Delta debugging: leaves out ever shorter runs of `items` for as long as `try_out` takes what is
/// left. It does so by returning true, and may then have shortened that further. In the end no
/// single item can go, unless `try_out` has begun to refuse everything.
template <typename Item, typename Try>
void minimize(std::vector<Item>& items, const Try& try_out) {
  for (std::size_t run = (items.size() + 1) / 2; run != 0;) {
    const std::size_t before = items.size();
    // From the end, as an item more often needs an earlier one than a later one.
    for (std::size_t end = items.size(); end != 0;) {
      const std::size_t begin = end - std::min(run, end);
      std::vector<Item> rest(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(begin));
      rest.insert(rest.end(), items.begin() + static_cast<std::ptrdiff_t>(end), items.end());
      if (!rest.empty() && try_out(rest)) items = std::move(rest);
      end = std::min(begin, items.size());
    }
    if (run > 1 || items.size() == before) run = std::min(run / 2, items.size());
  }
}

}  // namespace uenic::app
