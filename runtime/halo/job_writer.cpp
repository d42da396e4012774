#include "halo/job_writer.hpp"

#include <omp.h>

#include <algorithm>
#include <utility>

#include "device/cpu/threads.hpp"
#include "halo/storage.hpp"

namespace amr::detail {
namespace {

/// Starting a job costs about as much as this many values.
constexpr std::int64_t job_start_cost = 32;
constexpr std::int64_t least_items_in_part = 32;
constexpr int longest_joined_copy = 4096;
/// Until a plan is finished, an offset in the inbox or the samples has its rank or tier above this many bits.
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
  return is_run(a) && is_run(b) && a.from.space == b.from.space && a.to.space == b.to.space && a.field == b.field &&
         a.size[0] + b.size[0] <= longest_joined_copy && b.from.offset == a.from.offset + a.size[0] &&
         b.to.offset == a.to.offset + a.size[0];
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

int parts_for(std::int64_t items) {
  const int threads = omp_get_max_threads();
  return static_cast<int>(std::clamp<std::int64_t>(items / least_items_in_part, 1, threads > 1 ? 8 * threads : 1));
}

std::vector<JobWriter> write_jobs(std::int64_t items, const WritePart& write) {
  const int parts = parts_for(items);
  std::vector<JobWriter> writers(parts);
  share_items(parts, parts > 1 ? 1 << 20 : 0, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t part = first; part < last; ++part) {
      // Apart from the others, since neighbouring writers would share cache lines.
      JobWriter writer;
      write(writer, static_cast<int>(part), items * part / parts, items * (part + 1) / parts);
      writer.end_task();
      writers[part] = std::move(writer);
    }
  });
  return writers;
}

void JobWriter::add(const Job& given, int field) {
  Job& job = jobs_.emplace_back(given);
  job.field = field;
  if (job.operation == Operation::copy) join_rows(job);
  // A mean reads several values for each that it writes, so it keeps to the rows of its source.
  const bool reads_rows = job.operation == Operation::average && job.detail[0] == 1 && job.from.stride[0] == 2;
  if (!is_users(job.operation) && job.at_once == 0 && !reads_rows) exchange_axes(job, 0, inner_axis(job.size));
  if (is_users(job.operation) && (turn_ % 2 != 0) != (job.operation == Operation::user_prolong)) ++turn_;
  job.turn = turn_;
  const bool takes_stored = (job.operation == Operation::copy || job.operation == Operation::average) &&
                            (job.from.space == Space::source || job.from.space >= Space::inbox);
  job.is_independent = std::exchange(takes_stored_, takes_stored) && takes_stored;
}

void JobWriter::end_task() {
  release_scratch(0);
  turn_ = 0;
  takes_stored_ = false;
  const std::int64_t first = tasks_.empty() ? 0 : tasks_.back().first_job + tasks_.back().job_count;
  const std::span<const Job> task = jobs().subspan(first);
  if (task.empty()) return;
  const bool is_late = requests_made_ > 0 && std::ranges::any_of(task, reads_inbox);
  JobList& list = summaries_[is_late ? 1 : 0];
  // Most blocks keep their level in a regrid, and small ones are then copied many at a time.
  if (task.size() == 1 && !tasks_.empty() && tasks_.back().job_count == 1 && continues(jobs_[first - 1], task[0])) {
    jobs_[first - 1].size[0] += task[0].size[0];
    list.cost += task[0].size[0];
    return jobs_.pop_back();
  }
  tasks_.push_back({first, std::ssize(task), is_late});
  ++list.task_count;
  for (const Job& job : task) {
    ++list.job_count;
    list.cost += volume(job.size) + job_start_cost;
    list.user_prolongs |= job.operation == Operation::user_prolong;
    list.user_restricts |= job.operation == Operation::user_restrict;
    list.turns = std::max(list.turns, job.turn + 1);
  }
}

void JobWriter::repeat(std::span<const Job> task, std::int64_t shift, std::int64_t scratch_size) {
  for (const Job& job : task) jobs_.emplace_back(job).to.offset += job.to.space == Space::target ? shift : 0;
  scratch_size_ = std::max(scratch_size_, scratch_size);
  end_task();
}

View JobWriter::request(int owner, const Request& request) {
  ++requests_made_;
  return ask(owner, request, Space::inbox);
}

View JobWriter::ask(int holder, const Request& request, Space space) {
  Wanted& wanted = wanted_[holder];
  const View view = packed(space, (std::int64_t{holder} << rank_shift) + wanted.size, request.piece.box.size);
  wanted.requests.push_back(request);
  wanted.size += volume(request.piece.box.size);
  return view;
}

JobList JobWriter::summary(bool late) const {
  JobList list = summaries_[late ? 1 : 0];
  list.scratch_size = scratch_size_;
  return list;
}

void JobWriter::place_requests(const std::map<int, std::int64_t>& offsets) {
  const bool has_samples = offsets.rbegin()->first >= first_tier;
  for (const WrittenTask& task : tasks_)
    for (Job& job : std::span(jobs_).subspan(task.first_job, task.is_late || has_samples ? task.job_count : 0)) {
      if (job.from.space < Space::inbox) continue;
      const std::int64_t holder = job.from.offset >> rank_shift;
      job.from.offset += offsets.at(static_cast<int>(holder)) - (holder << rank_shift);
    }
  wanted_.clear();
}

void JobWriter::release_scratch(std::int64_t used) {
  scratch_used_ = used;
  while (!kept_.empty() && kept_.back().view.offset >= used) kept_.pop_back();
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
