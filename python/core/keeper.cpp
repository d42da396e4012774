#include "keeper.hpp"

#include <cstddef>

namespace amr::python {

void Keeper::release_unused() {
  if (holds_all_ || parts_.empty()) return;
  std::vector<std::byte> is_used;
  is_used.reserve(parts_.size());
  for (const auto& part : parts_) is_used.push_back(static_cast<std::byte>(part.use_count() > 1));
  if (!comm_->is_alone()) {
    comm_->begin("a regrid, a checkpoint or a new part of the mesh", parts_.size());
    comm_->combine(is_used, detail::Combination::or_of_bytes);
  }
  for (std::size_t at = 0; at < parts_.size(); ++at)
    if (is_used[at] == std::byte{0}) parts_[at].reset();
  std::erase(parts_, nullptr);
}

void Keeper::hold_during(const std::function<void()>& work) {
  const bool before = std::exchange(holds_all_, true);
  try {
    work();
  } catch (...) {
    holds_all_ = before;
    throw;
  }
  holds_all_ = before;
  if (comm_->is_alone()) release_unused();
}

}  // namespace amr::python
