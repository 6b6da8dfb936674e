#pragma once

namespace uenic::testbench {

/// Asks that the heap lie in huge pages from now on: a large fabric spends much of its time on page
/// faults and on translating addresses. Where the system declines, nothing changes.
void prefer_huge_pages();

}  // namespace uenic::testbench
