#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <memory_resource>
#include <vector>

#include "device/device.hpp"
#include "halo/requests.hpp"

namespace amr::detail {

struct Traffic;

/// Touching fresh pages for its plans would cost a regrid a sixth of its time, so lists of jobs come from a pool.
std::pmr::memory_resource* job_pool();

/// Tasks, ready for a device.
class Plan {
 public:
  Plan() = default;
  /// The last `late_tasks` read the inbox.
  Plan(Backend& backend, std::pmr::vector<Job> jobs, std::vector<Task> tasks, std::int64_t late_tasks,
       std::int64_t scratch_size, std::shared_ptr<Traffic> traffic);

  /// The tasks that need nothing from other ranks, and the rest.
  [[nodiscard]] const JobList& list() const { return list_; }
  [[nodiscard]] const JobList& late_list() const { return late_list_; }
  /// The plan's first exchange completes it.
  [[nodiscard]] Traffic& traffic() const { return *traffic_; }

 private:
  std::pmr::vector<Job> jobs_{job_pool()};
  Buffer jobs_on_device_;
  Mirrored<Task> tasks_;
  JobList list_;
  JobList late_list_;
  std::shared_ptr<Traffic> traffic_;
};

/// What one plan passes between this rank and others. Sizes count the scalars of one component.
struct Traffic {
  struct Wanted {
    std::vector<Request> requests;
    std::int64_t size = 0;
    std::int64_t offset = 0;  ///< in the inbox
  };
  struct Peer {
    int rank;
    std::int64_t size;
    Plan copy;  ///< into the message, or out of it
  };

  Supply supply;
  std::map<int, Wanted> wanted;  ///< by rank, until the ranks have told each other
  std::int64_t inbox_size = 0;
  bool is_introduced = false;
  std::vector<Peer> sources{};
  std::vector<Peer> targets{};
};

/// Collects jobs into tasks, and lays out their scratch.
class JobWriter {
 public:
  /// Takes the job with its axes in the mesh's order.
  void add(Job job);
  /// The next job writes over values of those before it.
  void note_overwriting() { takes_stored_ = false; }
  void end_task();
  Plan finish(Backend& backend, const Supply& supply = {});
  /// The tasks so far, for the CPU to run where they lie. Requires that none has made a request.
  [[nodiscard]] JobList on_host() const { return {jobs_.data(), tasks_.data(), std::ssize(tasks_), scratch_size_}; }
  void clear() {
    jobs_.clear();
    tasks_.clear();
  }

  /// Where the inbox will hold the piece.
  View request(int owner, const Request& request);
  [[nodiscard]] std::int64_t requests_made() const { return requests_made_; }

  /// Room for a box, with the axis `inner` contiguous. It lasts until the scratch is released to below it.
  View scratch(const Index& size, int inner);
  [[nodiscard]] std::int64_t scratch_used() const { return scratch_used_; }
  void release_scratch(std::int64_t used) { scratch_used_ = used; }

 private:
  std::pmr::vector<Job> jobs_{job_pool()};
  std::vector<Task> tasks_;
  std::map<int, Traffic::Wanted> wanted_;
  std::int64_t requests_made_ = 0;
  std::int64_t scratch_used_ = 0;
  std::int64_t scratch_size_ = 0;
  int turn_ = 0;
  bool takes_stored_ = false;  ///< whether the task's last job only copied or restricted what was there before the task
};

/// The axis that makes the best inner loop over a box: x, unless that is much shorter than another.
int inner_axis(const Index& size);

}  // namespace amr::detail
