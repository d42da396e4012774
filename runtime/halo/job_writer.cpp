#include "halo/job_writer.hpp"

#include <algorithm>
#include <utility>

#include "halo/storage.hpp"

namespace amr::detail {
namespace {

/// Starting a job costs about as much as this many values.
constexpr std::int64_t job_start_cost = 32;
constexpr int longest_joined_copy = 4096;
/// Until a plan is finished, an offset in the inbox has the sender's rank above this many bits.
constexpr int rank_shift = 38;

void exchange_axes(Job& job, int a, int b) {
  for (Index* per_axis : {&job.size, &job.from.stride, &job.to.stride}) std::swap((*per_axis)[a], (*per_axis)[b]);
  if (job.axis == a || job.axis == b) job.axis = static_cast<std::uint8_t>(a + b - job.axis);
}

/// Makes one long row of rows that follow each other in memory.
void join_rows(Job& job) {
  for (int axis = 1; axis < 3; ++axis) {
    const auto follows = [&](const View& view) { return view.stride[axis] == job.size[0] && view.stride[0] == 1; };
    if (follows(job.from) && follows(job.to)) job.size[0] *= std::exchange(job.size[axis], 1);
  }
}

bool continues(const Job& a, const Job& b) {
  const auto is_run = [](const Job& job) {
    return job.operation == Operation::copy && volume(job.size) == job.size[0] && job.from.stride[0] == 1 &&
           job.to.stride[0] == 1;
  };
  return is_run(a) && is_run(b) && a.from.space == b.from.space && a.size[0] + b.size[0] <= longest_joined_copy &&
         b.from.offset == a.from.offset + a.size[0] && b.to.offset == a.to.offset + a.size[0];
}

std::span<const Job> jobs_of(const Task& task, std::span<const Job> jobs) {
  return jobs.subspan(task.first, task.last - task.first);
}

bool reads_inbox(const Job& job) { return job.from.space == Space::inbox; }

}  // namespace

std::pmr::memory_resource* job_pool() {
  // Never destroyed, since a static field may outlive it otherwise.
  static auto* const pool =
      new std::pmr::synchronized_pool_resource({.max_blocks_per_chunk = 1, .largest_required_pool_block = 4 << 20});
  return pool;
}

int inner_axis(const Index& size) {
  const int longest = size[2] > size[1] ? 2 : 1;
  return size[0] < 8 && size[longest] > size[0] ? longest : 0;
}

Plan::Plan(Backend& backend, std::pmr::vector<Job> jobs, std::vector<Task> tasks, std::int64_t late_tasks,
           std::int64_t scratch_size, std::shared_ptr<Traffic> traffic)
    : jobs_(std::move(jobs)),
      jobs_on_device_(backend.mirror(std::as_bytes(std::span(jobs_)))),
      tasks_(backend, std::move(tasks)),
      traffic_(std::move(traffic)) {
  const auto list_of = [&](std::int64_t first, std::int64_t count) {
    JobList list{reinterpret_cast<const Job*>(jobs_on_device_.get()), tasks_.device().data() + first, count,
                 scratch_size};
    for (const Task& task : std::span(tasks_.host()).subspan(first, count))
      for (const Job& job : jobs_of(task, jobs_)) {
        ++list.job_count;
        list.cost += volume(job.size) + job_start_cost;
        list.user_prolongs |= job.operation == Operation::user_prolong;
        list.user_restricts |= job.operation == Operation::user_restrict;
        list.turns = std::max(list.turns, job.turn + 1);
      }
    return list;
  };
  list_ = list_of(0, std::ssize(tasks_.host()) - late_tasks);
  late_list_ = list_of(list_.task_count, late_tasks);
}

void JobWriter::add(Job job) {
  if (job.operation == Operation::copy) join_rows(job);
  // A mean reads several values for each that it writes, so it keeps to the rows of its source.
  const bool reads_rows = job.operation == Operation::average && job.detail[0] == 1 && job.from.stride[0] == 2;
  if (!is_users(job.operation) && job.at_once == 0 && !reads_rows) exchange_axes(job, 0, inner_axis(job.size));
  if (is_users(job.operation) && (turn_ % 2 != 0) != (job.operation == Operation::user_prolong)) ++turn_;
  job.turn = turn_;
  const bool takes_stored = (job.operation == Operation::copy || job.operation == Operation::average) &&
                            (job.from.space == Space::source || job.from.space == Space::inbox);
  job.is_independent = std::exchange(takes_stored_, takes_stored) && takes_stored;
  jobs_.push_back(job);
}

void JobWriter::end_task() {
  std::pmr::vector<Job>& jobs = jobs_;
  const std::int64_t first = tasks_.empty() ? 0 : tasks_.back().last;
  // Most blocks keep their level in a regrid, and small ones are then copied many at a time.
  const bool lone_jobs = !tasks_.empty() && tasks_.back().first + 1 == first && first + 1 == std::ssize(jobs);
  if (lone_jobs && continues(jobs[first - 1], jobs[first])) {
    jobs[first - 1].size[0] += jobs[first].size[0];
    jobs.pop_back();
  }
  if (first < std::ssize(jobs)) tasks_.push_back({first, std::ssize(jobs)});
  scratch_used_ = 0;
  turn_ = 0;
  takes_stored_ = false;
}

View JobWriter::request(int owner, const Request& request) {
  Traffic::Wanted& wanted = wanted_[owner];
  const View view = packed(Space::inbox, (std::int64_t{owner} << rank_shift) + wanted.size, request.piece.box.size);
  wanted.requests.push_back(request);
  wanted.size += volume(request.piece.box.size);
  ++requests_made_;
  return view;
}

Plan JobWriter::finish(Backend& backend, const Supply& supply) {
  end_task();
  auto traffic = std::make_shared<Traffic>(Traffic{supply, std::move(wanted_)});
  std::int64_t late_tasks = 0;
  if (requests_made_ > 0) {
    for (auto& [rank, wanted] : traffic->wanted)
      wanted.offset = std::exchange(traffic->inbox_size, traffic->inbox_size + wanted.size);
    for (Job& job : jobs_) {
      if (!reads_inbox(job)) continue;
      const std::int64_t owner = job.from.offset >> rank_shift;
      job.from.offset += traffic->wanted.at(static_cast<int>(owner)).offset - (owner << rank_shift);
    }
    std::vector<Task> early;
    std::vector<Task> late;
    for (const Task& task : tasks_)
      (std::ranges::any_of(jobs_of(task, jobs_), reads_inbox) ? late : early).push_back(task);
    std::ranges::copy(late, std::ranges::copy(early, tasks_.begin()).out);
    late_tasks = std::ssize(late);
  }
  return {backend, std::move(jobs_), std::move(tasks_), late_tasks, scratch_size_, std::move(traffic)};
}

View JobWriter::scratch(const Index& size, int inner) {
  View view{scratch_used_, {}, Space::scratch};
  int stride = 1;
  for (const int axis : {inner, inner == 1 ? 0 : 1, inner == 2 ? 0 : 2}) {
    view.stride[axis] = stride;
    stride *= size[axis];
  }
  scratch_used_ += stride;
  scratch_size_ = std::max(scratch_size_, scratch_used_);
  return view;
}

}  // namespace amr::detail
