// All work on halos, boundaries and regrids, as plain data that any device can run.
#pragma once

#include <array>
#include <cstdint>

#include <amr/detail/kernel_info.hpp>
#include <amr/field_options.hpp>

namespace amr::detail {

/// The inbox holds what other ranks have sent, and the samples what lies in blocks that take other time steps.
enum class Space : std::uint8_t { source, target, scratch, boundaries, inbox, samples };

/// A box of one component, in scalars from the start of a space.
struct View {
  std::int64_t offset = 0;
  Index stride{};
  Space space = Space::source;

  [[nodiscard]] constexpr View moved(int axis, std::int64_t steps) const {
    return {offset + (steps * stride[axis]), stride, space};
  }
  [[nodiscard]] constexpr View moved(const Index& steps) const {
    return moved(0, steps[0]).moved(1, steps[1]).moved(2, steps[2]);
  }
};

enum class Operation : std::uint8_t {
  copy,
  /// Applies `boundary` to mirror images. `detail[0]` is the first point's distance from its image along `axis`, in
  /// cells. If the boundary varies, `to` holds its values already.
  reflect,
  /// Fills with the value of `boundary`, if that is a Dirichlet boundary. If it varies, `from` has its values.
  apply_dirichlet,
  /// Adds `from` times the job's factor.
  add,
  /// Adds to a face in the middle of a coarse cell what `divergence_share` finds in the faces of another axis.
  keep_divergence,
  /// The mean of 2, 4 or 8 children. `detail` has the distances between them, x first, and then zeros.
  average,
  /// These prolong along `axis`, from the first point's parent. `detail[0]` is that point's parity.
  prolong_constant,
  prolong_linear,
  prolong_limited,
  prolong_quartic,
  prolong_midpoint,
  prolong_cubic,
  /// `detail` has the first point's parities.
  user_prolong,
  user_restrict,
};

AMR_DETAIL_ANYWHERE constexpr bool is_users(Operation operation) {
  return operation == Operation::user_prolong || operation == Operation::user_restrict;
}

/// Computes the box `to` from `from`, which never overlap. Except in a user's transfer or with `at_once`, the axes
/// are reordered so that the first makes the best inner loop.
struct Job {
  Operation operation = Operation::copy;
  std::uint8_t axis = 0;
  std::uint8_t boundary = 0;  ///< 2 * the mesh's axis, + 1 for the upper side
  /// If not 0, a GPU prolongs cells along this many axes in one job, and `detail` has the first point's parities.
  std::uint8_t at_once : 2 = 0;
  /// Whether it neither needs nor disturbs the job before it, so that no barrier must come between them.
  bool is_independent : 1 = false;
  /// Whose values and boundary conditions it reads: 0 for the batch's own field, and else one of its `tied`.
  std::uint8_t field : 2 = 0;
  Index size{};
  View from{};
  View to{};
  Index detail{};
  /// A GPU kernel holds one of the user's transfers, so a task with both runs in turns. The even ones may restrict, and
  /// the odd ones prolong.
  int turn = 0;
  double factor = 0;  ///< for `reflect`, the spacing across the boundary
};

inline constexpr int boundary_count = 6;

/// Jobs that run in order and share a scratch space. Tasks do not depend on each other.
struct Task {
  const Job* jobs;
  std::int64_t job_count;
};

/// The tasks of a plan, in a device's memory.
struct JobList {
  const Task* tasks = nullptr;
  std::int64_t task_count = 0;
  std::int64_t scratch_size = 0;  ///< for one component of the hungriest task
  std::int64_t cost = 0;          ///< roughly, the values that one component computes
  std::int64_t job_count = 0;
  bool user_prolongs = false;
  bool user_restricts = false;
  int turns = 1;
};

/// The components of an array, `stride` apart.
struct Array {
  void* first = nullptr;
  std::int64_t stride = 0;
};

/// A face field of another axis that is prolonged together with a batch's own.
struct TiedField {
  Array source;
  Array boundary_values;
  const BoundaryCondition* boundaries = nullptr;
};

/// A list of jobs applied to some components of a field.
struct JobBatch {
  JobList list;
  Element element;  ///< its count of components is that of this batch
  Array source;
  Array target;
  Array boundary_values;
  const BoundaryCondition* boundaries;  ///< in the device's memory, indexed by component, then boundary
  const UserTransfer* prolong;
  const UserTransfer* restrict;
  Array inbox{};
  Array samples{};
  std::array<TiedField, 2> tied{};
};

}  // namespace amr::detail
