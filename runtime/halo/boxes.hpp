#pragma once

#include <cstdint>

#include <amr/detail/particle_work.hpp>

#include "mesh/layout.hpp"

namespace amr::detail {

/// Where the boxes of a `BoxShape` lie, one after the other.
class BlockBoxes {
 public:
  BlockBoxes(Backend& backend, const Layout& layout, int margin, Axes nodal)
      : domain_(&layout.domain()), shape_{domain_->dimensions, margin, nodal} {
    std::vector<std::int64_t> starts;
    for (const Block& block : layout.blocks())
      starts.push_back(std::exchange(size_, size_ + volume(box_of(block).size)));
    starts_ = {backend, std::move(starts)};
  }

  [[nodiscard]] const BoxShape& shape() const { return shape_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  /// By slot.
  [[nodiscard]] const Mirrored<std::int64_t>& starts() const { return starts_; }

  [[nodiscard]] Box box_of(const Block& block) const {
    Box box = domain_->region_of(block);
    const bool has_layers = domain_->layers != nullptr;
    for (int axis = 0; axis < 3; ++axis)
      box = box.with(axis, box.lower[axis] - shape_.margin_along(axis, has_layers),
                     shape_.size(axis, box.size[axis], has_layers));
    return box;
  }

 private:
  const Domain* domain_;
  BoxShape shape_;
  std::int64_t size_ = 0;
  Mirrored<std::int64_t> starts_;
};

}  // namespace amr::detail
