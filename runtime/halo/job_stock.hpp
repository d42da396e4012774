// Touching fresh pages for its plans would cost a regrid a sixth of its time. So a few long lists of jobs that were
// dropped are kept, and new plans are written into them.
#pragma once

#include <memory>
#include <vector>

#include <amr/detail/jobs.hpp>

namespace amr::detail {

struct ReturnToStock {
  void operator()(std::vector<Job>* jobs) const noexcept;
};
using StockedJobs = std::unique_ptr<std::vector<Job>, ReturnToStock>;

/// A copy of `jobs`, with room for at least `capacity`.
StockedJobs with_room(const std::vector<Job>& jobs, std::size_t capacity);

}  // namespace amr::detail
