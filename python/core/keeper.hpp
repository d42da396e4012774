#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "comm/comm.hpp"

namespace amr::python {

/// Decides when the fields and the other parts of one mesh end. Python's collector may drop one at any moment, and at
/// another on each rank. But all ranks must regrid the same fields, and a subcycle runs its launches only after its
/// step.
class Keeper : public std::enable_shared_from_this<Keeper> {
 public:
  explicit Keeper(std::shared_ptr<detail::Comm> comm) : comm_(std::move(comm)) {}

  /// Returns the pointer that Python holds. Collective.
  template <class Make>
  auto keep(Make make) {
    release_unused();
    auto part = make();
    parts_.push_back(part);
    auto* address = part.get();
    return decltype(part)(address, [part, keeper = shared_from_this()](void* /*address*/) mutable {
      part.reset();
      if (keeper->comm_->is_alone()) keeper->release_unused();
    });
  }

  /// Ends the parts that no rank holds. Collective.
  void release_unused();

  /// No part ends during `work`.
  void hold_during(const std::function<void()>& work);

 private:
  std::shared_ptr<detail::Comm> comm_;
  std::vector<std::shared_ptr<void>> parts_;  ///< in the same order on all ranks
  bool holds_all_ = false;
};

}  // namespace amr::python
