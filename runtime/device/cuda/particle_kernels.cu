#include <amr/detail/cuda/platform.hpp>
//
#include <amr/detail/cuda/fixed_point.hpp>

#include "device/cuda/particle_kernels.hpp"

namespace amr::detail::cuda {
namespace {

__global__ void copy_records(AMR_DETAIL_THREAD_WITH(RecordCopies)) {
  AMR_DETAIL_THREAD_BEGINS;
  const std::int64_t thread = (std::int64_t{this_thread.block()} * this_thread.count()) + this_thread.index();
  if (thread / threads_for_each_copy >= work.count) return;
  const RecordCopy copy = work.copies[thread / threads_for_each_copy];
  for (std::int64_t at = thread % threads_for_each_copy; at < copy.count * work.record_words;
       at += threads_for_each_copy)
    work.to[(copy.to * work.record_words) + at] = work.from[(copy.from * work.record_words) + at];
}

__global__ void unfix(AMR_DETAIL_THREAD_WITH(Unfixing)) {
  AMR_DETAIL_THREAD_BEGINS;
  const ParticleBlock& block = work.swarm.blocks[this_thread.block()];
  const Total::Word* bounds = work.swarm.bounds + (std::int64_t{this_thread.block()} * work.swarm.bounds_per_block);
  const std::int64_t points = work.words.shape.points(block);
  for (int component = 0; component < work.components; ++component) {
    const FixedPoint format(bounds[work.words.first_bound + component], bounds[0] * block.count);
    const std::int64_t first = (component * work.words.stride) + work.words.starts[block.slot];
    for (std::int64_t at = first + this_thread.index(); at < first + points; at += this_thread.count())
      work.amounts[at] = format.amount_of(static_cast<const Total::Word*>(work.words.values) + (2 * at));
  }
}

__global__ void add_patches(AMR_DETAIL_TEAM_WITH(PatchBatch)) {
  AMR_DETAIL_THREAD_BEGINS;
  const PatchTask task = work.tasks[this_thread.block()];
  for (const Patch* patch = work.patches + task.first; patch < work.patches + task.first + task.count; ++patch) {
    if (!work.has_amounts(*patch)) continue;
    const int width = patch->size[0];
    const int plane = width * patch->size[1];
    for (int component = 0; component < work.element.components; ++component)
      for (auto at = static_cast<int>(this_thread.index()); at < plane * patch->size[2];
           at += static_cast<int>(this_thread.count())) {
        const Index point{at % width, at % plane / width, at / plane};
        if (work.element.scalar_bytes == sizeof(float))
          work.add<float>(*patch, component, point[0], point[1], point[2]);
        else
          work.add<double>(*patch, component, point[0], point[1], point[2]);
      }
    this_thread.barrier();
  }
}

}  // namespace

#ifndef __HIP_DEVICE_COMPILE__
constinit const Code copying_records = code_of<copy_records>();
constinit const Code unfixing = code_of<unfix>();
constinit const Code adding_patches = code_of<add_patches>();
#endif

}  // namespace amr::detail::cuda
