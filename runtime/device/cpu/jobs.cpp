#include <algorithm>
#include <array>

#include <amr/detail/transfer_rules.hpp>

#include "device/cpu/cpu.hpp"
#include "device/cpu/threads.hpp"
#include "device/cpu/transfers.hpp"
#include "device/cpu/traps.hpp"

namespace amr::detail {
namespace {

/// Sets each point of the job to `value(from, i, j, k)`, where `from` is that point's place in the source.
template <class T, class Value>
void fill(const Job& job, const T* __restrict from, T* __restrict to, Value value) {
  const auto [nx, ny, nz] = job.size;
  const auto [fx, fy, fz] = std::array<std::ptrdiff_t, 3>{job.from.stride[0], job.from.stride[1], job.from.stride[2]};
  const auto [tx, ty, tz] = std::array<std::ptrdiff_t, 3>{job.to.stride[0], job.to.stride[1], job.to.stride[2]};
  for (int k = 0; k < nz; ++k)
    for (int j = 0; j < ny; ++j) {
      const T* row = from + (j * fy) + (k * fz);
      T* target = to + (j * ty) + (k * tz);
      if (fx == 1 && tx == 1)
        for (int i = 0; i < nx; ++i) target[i] = value(row + i, i, j, k);
      else
        for (int i = 0; i < nx; ++i) target[i * tx] = value(row + (i * fx), i, j, k);
    }
}

template <class T>
void reflect_at_varying_boundary(const Job& job, const T* from, T* to, const BoundaryCondition& boundary) {
  for (int k = 0; k < job.size[2]; ++k)
    for (int j = 0; j < job.size[1]; ++j)
      for (int i = 0; i < job.size[0]; ++i) {
        T& value = to[job.to.moved({i, j, k}).offset - job.to.offset];
        value = reflected(boundary, value, from[job.from.moved({i, j, k}).offset - job.from.offset],
                          (job.detail[0] + (2 * Index{i, j, k}[job.axis])) * job.factor);
      }
}

template <class T>
void reflect(const Job& job, const T* from, T* to, const BoundaryCondition boundary) {
  if (boundary.varies) return reflect_at_varying_boundary(job, from, to, boundary);
  if (boundary.dirichlet || boundary.value == 0)
    return fill(job, from, to, [boundary](const T* mirror, int, int, int) { return reflected(boundary, *mirror, 0); });
  fill(job, from, to, [&job, boundary](const T* mirror, int i, int j, int k) {
    return reflected(boundary, *mirror, (job.detail[0] + (2 * Index{i, j, k}[job.axis])) * job.factor);
  });
}

template <class T>
void add_divergence_shares(const Job& job, const T* from, T* to) {
  for (int k = 0; k < job.size[2]; ++k)
    for (int j = 0; j < job.size[1]; ++j)
      for (int i = 0; i < job.size[0]; ++i) {
        T& value = to[job.to.moved({i, j, k}).offset - job.to.offset];
        const T* face = from + (job.from.moved({i, j, k}).offset - job.from.offset);
        value = added(value, divergence_share(face, job.detail), job.factor);
      }
}

template <std::floating_point T>
void interpolate(const Job& job, const T* from, T* to) {
  using enum Operation;
  if (job.operation == prolong_quartic) return transfers::prolong<prolong_quartic>(job, from, to);
  if (job.operation == prolong_linear) return transfers::prolong<prolong_linear>(job, from, to);
  if (job.operation == prolong_limited) return transfers::prolong<prolong_limited>(job, from, to);
  if (job.operation == prolong_cubic) return transfers::prolong<prolong_cubic>(job, from, to);
  if (job.operation == prolong_midpoint) return transfers::prolong<prolong_midpoint>(job, from, to);
  if (job.operation == keep_divergence) return add_divergence_shares(job, from, to);
  if (job.detail[1] == 0) return transfers::average<1>(job, from, to);
  if (job.detail[2] == 0) return transfers::average<2>(job, from, to);
  transfers::average<3>(job, from, to);
}

template <class T>
void run_component(const Job& job, const T* from, T* to, const BoundaryCondition& boundary) {
  switch (job.operation) {
    case Operation::apply_dirichlet:
      if (!boundary.dirichlet) return;
      if (!boundary.varies)
        return fill(job, from, to, [value = boundary_value<T>(boundary)](const T*, int, int, int) { return value; });
      [[fallthrough]];
    case Operation::copy:
      return transfers::copy(job, from, to);
    case Operation::reflect:
      return reflect(job, from, to, boundary);
    case Operation::add:  // to one row without gaps
      for (int i = 0, count = job.size[0]; i < count; ++i) to[i] = added(to[i], from[i], job.factor);
      return;
    case Operation::prolong_constant:
      return transfers::prolong<Operation::prolong_constant>(job, from, to);
    default:
      if constexpr (std::floating_point<T>) interpolate(job, from, to);
  }
}

template <class T>
void run_task_of(const JobBatch& batch, const Task& task, std::byte* scratch) {
  const TiedField own{batch.source, batch.boundary_values, batch.boundaries};
  const Array own_scratch{scratch, batch.list.scratch_size};
  for (const Job& job : std::span(task.jobs, task.job_count)) {
    const TiedField& field = job.field == 0 ? own : batch.tied[job.field - 1];
    const std::array spaces{&field.source,          &batch.target, &own_scratch,
                            &field.boundary_values, &batch.inbox,  &batch.samples};
    const Array& source = *spaces[static_cast<int>(job.from.space)];
    const Array& target = *spaces[static_cast<int>(job.to.space)];
    const T* from = static_cast<const T*>(source.first) + job.from.offset;
    T* to = static_cast<T*>(target.first) + job.to.offset;
    if (is_users(job.operation)) {
      const UserTransfer* transfer = job.operation == Operation::user_prolong ? batch.prolong : batch.restrict;
      run_users_code([&] {
        code_for<cpu::Transfer>(*transfer)->run(
            {from, job.from.stride, source.stride, to, job.to.stride, target.stride, job.size, job.detail});
      });
      continue;
    }
    for (int c = 0; c < batch.element.components; ++c)
      run_component(job, from + (c * source.stride), to + (c * target.stride),
                    field.boundaries[(c * boundary_count) + job.boundary]);
  }
}

// The library is built once for every machine, so it picks its vector width when it starts. Neither width fuses.
// Clang cannot both clone and flatten a function. In a build for debugging, both would only slow the compiler.
#if defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define AMR_EACH_VECTOR_WIDTH
#elif defined(__x86_64__) && !defined(__clang__)
#define AMR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx2", "default"), flatten))
#else
#define AMR_EACH_VECTOR_WIDTH __attribute__((flatten))
#endif

AMR_EACH_VECTOR_WIDTH void run_real_task(const JobBatch& batch, const Task& task, std::byte* scratch) {
  if (batch.element.scalar_bytes == sizeof(float))
    run_task_of<float>(batch, task, scratch);
  else
    run_task_of<double>(batch, task, scratch);
}

void run_task(const JobBatch& batch, const Task& task, std::byte* scratch) {
  if (!batch.element.integer)
    run_real_task(batch, task, scratch);
  else if (batch.element.scalar_bytes == sizeof(std::int32_t))
    run_task_of<std::int32_t>(batch, task, scratch);
  else
    run_task_of<std::int64_t>(batch, task, scratch);
}

}  // namespace

void Cpu::run(std::span<const JobBatch> batches) {
  // Fields that share a plan run it task by task together, while its jobs are in cache and its branches are known.
  std::vector<std::span<const JobBatch>> sharing;
  std::vector<WorkGroup> groups;
  std::size_t scratch_bytes = 0;
  for (const JobBatch& batch : batches) {
    const JobList& list = batch.list;
    if (list.task_count == 0) continue;
    if (sharing.empty() || sharing.back().front().list.tasks != list.tasks || &sharing.back().back() + 1 != &batch) {
      sharing.emplace_back(&batch, 0);
      groups.push_back({list.task_count, 0});
    }
    sharing.back() = {sharing.back().data(), sharing.back().size() + 1};
    groups.back().cost_per_item += list.cost * batch.element.components / list.task_count;
    scratch_bytes = std::max<std::size_t>(scratch_bytes, list.scratch_size * batch.element.bytes());
  }
  share_work(groups, scratch_bytes, [&](std::size_t group, std::int64_t first, std::int64_t last, std::byte* scratch) {
    for (std::int64_t number = first; number < last; ++number)
      for (const JobBatch& batch : sharing[group]) run_task(batch, batch.list.tasks[number], scratch);
  });
  throw_if_trapped("a prolongation or a restriction of yours");
}

}  // namespace amr::detail
