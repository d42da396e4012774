#pragma once

#include <cstdint>
#include <vector>

namespace amr::detail {

/// The slots of a rank's blocks, by their numbers in the forest. It has pages only where the rank has blocks.
class Slots {
 public:
  static constexpr int none = -1;

  explicit Slots(std::int64_t number_limit) : pages_((number_limit / page) + 1, 0), slots_(page, none) {}

  [[nodiscard]] int at(std::int64_t number) const { return slots_[pages_[number / page] + (number % page)]; }
  void set(std::int64_t number, int slot) {
    std::size_t& first = pages_[number / page];
    if (first == 0) slots_.resize((first = slots_.size()) + page, none);
    slots_[first + (number % page)] = slot;
  }

 private:
  static constexpr std::size_t page = 256;

  std::vector<std::size_t> pages_;  ///< where each starts. Those that hold nothing share the first.
  std::vector<int> slots_;
};

}  // namespace amr::detail
