#include "halo/plan.hpp"

#include <algorithm>
#include <utility>

namespace amr::detail {

Plan::Plan(Backend& backend, std::vector<JobWriter> parts, const Supply& supply)
    : parts_(std::move(parts)), traffic_(std::make_shared<Traffic>(Traffic{supply})) {
  gather_requests();
  for (const JobWriter& part : parts_) {
    jobs_on_device_.push_back(backend.mirror(std::as_bytes(part.jobs())));
    for (const bool late : {false, true}) {
      const JobList more = part.summary(late);
      JobList& list = lists_[late ? 1 : 0];
      list.task_count += more.task_count;
      list.job_count += more.job_count;
      list.cost += more.cost;
      list.scratch_size = std::max(list.scratch_size, more.scratch_size);
      list.turns = std::max(list.turns, more.turns);
      list.user_prolongs |= more.user_prolongs;
      list.user_restricts |= more.user_restricts;
    }
  }
  std::vector<Task> tasks(list().task_count + late_list().task_count);
  std::array<std::int64_t, 2> next{0, list().task_count};
  for (std::size_t number = 0; number < parts_.size(); ++number)
    for (const auto& [first_job, job_count, is_late] : parts_[number].tasks())
      tasks[next[is_late ? 1 : 0]++] = {reinterpret_cast<const Job*>(jobs_on_device_[number].get()) + first_job,
                                        job_count};
  tasks_ = {backend, std::move(tasks)};
  lists_[0].tasks = tasks_.device().data();
  lists_[1].tasks = lists_[0].tasks + list().task_count;
}

/// The inbox holds rank after rank, and for each the requests of part after part. So it is with the samples.
void Plan::gather_requests() {
  for (const JobWriter& part : parts_)
    for (const auto& [rank, more] : part.wanted()) {
      Wanted& all = traffic_->wanted[rank];
      all.requests.insert(all.requests.end(), more.requests.begin(), more.requests.end());
      all.size += more.size;
    }
  std::map<int, std::int64_t> next;
  for (auto& [rank, wanted] : traffic_->wanted) {
    std::int64_t& size = rank < JobWriter::first_tier ? traffic_->inbox_size : traffic_->sample_size;
    next[rank] = wanted.offset = std::exchange(size, size + wanted.size);
    if (rank >= JobWriter::first_tier) traffic_->sampled[rank - JobWriter::first_tier].wanted = std::move(wanted);
  }
  traffic_->wanted.erase(traffic_->wanted.lower_bound(JobWriter::first_tier), traffic_->wanted.end());
  for (JobWriter& part : parts_) {
    std::map<int, std::int64_t> offsets;
    for (const auto& [rank, wanted] : part.wanted())
      offsets[rank] = std::exchange(next[rank], next[rank] + wanted.size);
    if (!offsets.empty()) part.place_requests(offsets);
  }
}

}  // namespace amr::detail
