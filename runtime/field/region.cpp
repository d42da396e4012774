#include "field/region.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <amr/detail/field_handle.hpp>
#include <amr/region.hpp>

#include "fail.hpp"

namespace amr {
namespace detail {

RegionState::RegionState(std::shared_ptr<MeshState> mesh, BlockSet blocks)
    : mesh_(std::move(mesh)),
      blocks_(std::move(blocks)),
      size_(static_cast<int>(std::ranges::count(blocks_, 1))),
      number_(mesh_->next_number()) {
  mesh_->comm().begin("a new region", blocks_);
}

RegionState::~RegionState() { mesh_->forget(blocks_); }

bool RegionState::covers(const RegionState* other) {
  if (other == nullptr) return size_ == std::ssize(blocks_);
  if (other == this || covered_.contains(other->number_)) return true;
  if (!std::ranges::equal(blocks_, other->blocks_, std::greater_equal())) return false;
  // A program may make a region in each step.
  constexpr std::size_t most_remembered = 64;
  if (covered_.size() == most_remembered) covered_.erase(covered_.begin());
  covered_.insert(other->number_);
  return true;
}

}  // namespace detail

template <int D>
Region<D>::Region(const Mesh<D>& mesh, const std::function<bool(const Block&)>& contains) {
  const auto& shared = detail::Internals::of(mesh);
  const detail::Domain& domain = shared->domain();
  detail::BlockSet blocks(domain.root_count());
  for (int number = 0; number < domain.root_count(); ++number) {
    Block block{};
    std::copy_n(domain.root(number).position.begin(), D, block.begin());
    blocks[number] = contains(block) ? 1 : 0;
  }
  state_ = std::make_shared<detail::RegionState>(shared, std::move(blocks));
}

template <int D>
const std::shared_ptr<detail::RegionState>& Region<D>::state() const {
  if (!state_) detail::fail("a region was used after it was moved from");
  return state_;
}

template <int D>
bool Region<D>::contains(const Block& block) const {
  const detail::MeshState& mesh = *state()->mesh();
  return mesh.layout().is_in(&state_->blocks(), mesh.checked_root("region", block));
}

template <int D>
int Region<D>::block_count() const {
  return state()->size();
}

template class Region<2>;
template class Region<3>;

}  // namespace amr
