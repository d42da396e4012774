#pragma once

#include <cstdint>
#include <vector>

#include "device/device.hpp"

namespace amr::detail {

/// Tasks, ready for a device.
class Plan {
 public:
  Plan() = default;
  Plan(Processor& processor, std::vector<Job> jobs, std::vector<Task> tasks, std::int64_t scratch_size);

  [[nodiscard]] const JobList& list() const { return list_; }

 private:
  Mirrored<Job> jobs_;
  Mirrored<Task> tasks_;
  JobList list_;
};

/// Collects jobs into tasks, and lays out their scratch.
class JobWriter {
 public:
  /// Takes the job with its axes in the mesh's order.
  void add(Job job);
  void end_task();
  Plan finish(Processor& processor);

  /// Room for a box, with the axis `inner` contiguous. It lasts until the scratch is released to below it.
  View scratch(const Index& size, int inner);
  [[nodiscard]] std::int64_t scratch_used() const { return scratch_used_; }
  void release_scratch(std::int64_t used) { scratch_used_ = used; }

 private:
  std::vector<Job> jobs_;
  std::vector<Task> tasks_;
  std::int64_t scratch_used_ = 0;
  std::int64_t scratch_size_ = 0;
  int turn_ = 0;
};

/// The axis that makes the best inner loop over a box: x, unless that is much shorter than another.
int inner_axis(const Index& size);

}  // namespace amr::detail
