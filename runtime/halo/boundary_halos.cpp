#include "halo/boundary_halos.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "halo/block_table.hpp"
#include "halo/planner.hpp"

namespace amr::detail {

const JobBatch* BoundaryHalo::operator()(const Block& block, const BlockPart& part) const {
  const BlockStorage& storage = plans->storage();
  if (!storage.domain().touches_boundary(storage.domain().node_of(block))) return nullptr;
  thread_local JobWriter writer;
  thread_local std::vector<Task> tasks;
  thread_local JobBatch planned;
  writer.clear();
  const Box cells = storage.domain().region_of(block);
  const std::array<Range, 3> running{Range{0, cells.size[0]}, part.rows, part.planes};
  Planner planner(writer, plans->supply());

  for (std::uint32_t left = footprint.directions; left != 0; left &= left - 1) {
    const std::int64_t entry = table[table_place(footprint.directions, block.slot, std::countr_zero(left))];
    if (entry >= 0) continue;
    const Index step = direction_offset(std::countr_zero(left));
    const Box halo_buffer = halo_buffer_beside(cells, footprint, step);
    Box read = halo_buffer;
    for (int axis = 0; axis < 3; ++axis) {
      const int grows = step[axis] != 0 || has_diagonals(footprint) ? 1 : 0;
      const int first = cells.lower[axis] + running[axis].first + (grows * footprint.lower[axis]);
      const int last = cells.lower[axis] + running[axis].last + (grows * footprint.upper[axis]);
      read.lower[axis] = std::max(first, halo_buffer.lower[axis]);
      read.size[axis] = std::max(std::min(last, halo_buffer.upper(axis)) - read.lower[axis], 0);
    }
    if (volume(read.size) == 0) continue;
    const View whole = view_of_halo_buffer(HaloBufferEntry::unpack(entry), halo_buffer.size, cells.size[0]);
    planner.evaluate(block.level, read, whole.moved(difference(read.lower, halo_buffer.lower)));
  }

  planned = batch;
  tasks.clear();
  for (const JobWriter::WrittenTask& task : writer.tasks())
    tasks.push_back({&writer.jobs()[task.first_job], task.job_count});
  planned.list = writer.summary(false);
  planned.list.tasks = tasks.data();
  return &planned;
}

}  // namespace amr::detail
