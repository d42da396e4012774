// Collects jobs into tasks, and lays out their scratch.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory_resource>
#include <span>
#include <vector>

#include <amr/detail/jobs.hpp>

#include "halo/requests.hpp"

namespace amr::detail {

/// Touching fresh pages for its plans would cost a regrid a sixth of its time, so lists of jobs come from a pool.
std::pmr::memory_resource* job_pool();

/// What is requested of one rank, or of one tier. Sizes count the scalars of one component.
struct Wanted {
  std::vector<Request> requests;
  std::int64_t size = 0;
  std::int64_t offset = 0;  ///< in the inbox, or in the samples
};

class JobWriter {
 public:
  /// Where ranks are numbered, the tiers follow from here.
  static constexpr int first_tier = 1 << 24;

  struct WrittenTask {
    std::int64_t first_job;
    std::int64_t job_count;
    bool is_late;  ///< whether it reads the inbox
  };

  /// Takes the job with its axes in the mesh's order. `field` becomes the job's.
  void add(const Job& given, int field = 0);
  /// The next job writes over values of those before it.
  void note_overwriting() { takes_stored_ = false; }
  void end_task();
  /// Adds a task of another plan again, with its results `shift` further on.
  void repeat(std::span<const Job> task, std::int64_t shift, std::int64_t scratch_size);

  /// Where the inbox will hold the piece.
  View request(int owner, const Request& request);
  /// Where the samples will hold a piece of another tier.
  View sample(int tier, const Request& request) { return ask(first_tier + tier, request, Space::samples); }
  [[nodiscard]] std::int64_t requests_made() const { return requests_made_; }

  /// Room for a box, with the axis `inner` contiguous. It lasts until the scratch is released to below it.
  View scratch(const Index& size, int inner);
  [[nodiscard]] std::int64_t scratch_used() const { return scratch_used_; }
  void release_scratch(std::int64_t used);

  /// Values that lie in scratch, and that later jobs may read until it is released.
  struct Kept {
    const Storage* source;
    int level;
    Box box;
    View view;
  };
  void keep(const Kept& values) { kept_.push_back(values); }
  [[nodiscard]] std::span<const Kept> kept() const { return kept_; }

  [[nodiscard]] std::span<const Job> jobs() const { return jobs_; }
  [[nodiscard]] std::span<const WrittenTask> tasks() const { return tasks_; }
  /// All but the tasks themselves, of those that are late or of the others.
  [[nodiscard]] JobList summary(bool late) const;
  [[nodiscard]] const std::map<int, Wanted>& wanted() const { return wanted_; }
  /// Takes where this writer's part of each rank's message starts in the inbox, and of each tier's samples.
  void place_requests(const std::map<int, std::int64_t>& offsets);

 private:
  View ask(int holder, const Request& request, Space space);

  std::pmr::vector<Job> jobs_{job_pool()};
  std::vector<WrittenTask> tasks_;
  std::array<JobList, 2> summaries_{};
  std::map<int, Wanted> wanted_;
  std::vector<Kept> kept_;
  std::int64_t requests_made_ = 0;
  std::int64_t scratch_used_ = 0;
  std::int64_t scratch_size_ = 0;
  int turn_ = 0;
  bool takes_stored_ = false;  ///< whether the task's last job only copied or restricted what was there before the task
};

/// Shares some items among threads, each part with a writer of its own. The parts come back in the items' order.
using WritePart = std::function<void(JobWriter&, int part, std::int64_t first, std::int64_t last)>;
int parts_for(std::int64_t items);
std::vector<JobWriter> write_jobs(std::int64_t items, const WritePart& write);

/// The axis that makes the best inner loop over a box: x, unless that is much shorter than another.
int inner_axis(const Index& size);

}  // namespace amr::detail
