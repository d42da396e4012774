#include <algorithm>
#include <cstring>

#include <amr/detail/float_mode.hpp>
#include "device/cpu/cpu.hpp"
#include "device/cpu/threads.hpp"
#include "device/cpu/traps.hpp"

namespace amr::detail {
namespace {

/// In cells.
constexpr std::int64_t particle_cost = 8;

void clear_deposits(const ParticleLaunch& launch, const ParticleBlock& block) {
  for (std::size_t number = 0; number < launch.fields.size(); ++number) {
    const FieldUse& use = launch.kernel->fields[number];
    const BoxBinding& boxes = launch.fields[number];
    for (int component = 0; writes(use) && component < use.element.components; ++component)
      std::fill_n(static_cast<double*>(boxes.values) + (component * boxes.stride) + boxes.starts[block.slot],
                  boxes.shape.points(block), 0.0);
  }
}

Outcome fold_pieces(const ParticleLaunch& launch, std::span<const Partial> partials) {
  const KernelFloatMode mode;
  const KernelInfo& kernel = *launch.kernel;
  Outcome outcome;
  if (kernel.reduction == Reduction::tag) {
    outcome.tags.resize(launch.blocks.size());
    for (std::size_t at = 0; const ParticlePiece& piece : launch.pieces)
      outcome.tags[piece.block] = std::max(outcome.tags[piece.block], static_cast<int>(partials[at++].whole));
    return outcome;
  }
  outcome.totals.resize(kernel.result.element.components);
  for (std::size_t at = 0; at < partials.size(); ++at)
    outcome.totals[at % outcome.totals.size()].take(partials[at], kernel.reduction, kernel.result, PlainWords{});
  return outcome;
}

/// Whether each point takes all of one amount along x, as between blocks of one level.
bool is_plain_along_x(const PatchBatch& batch, const Patch& patch) {
  const int* rows = batch.rows + patch.rows[0];
  for (int i = 0; i < patch.size[0]; ++i)
    if (const PatchTap& tap = batch.taps[rows[i]];
        rows[i + 1] != rows[i] + 1 || tap.weight != 1 || tap.from != batch.taps[*rows].from + i)
      return false;
  return patch.to_stride[0] == 1;
}

/// Gives the bits of `PatchBatch::add`, for a row that has one tap along each of the other axes.
template <class T>
void add_row(const double* from, T* to, int count, double weight, double factor) {
  for (int i = 0; i < count; ++i) {
    const double amount = weight * from[i] * factor;
    to[i] = amount == 0 ? to[i] : static_cast<T>(to[i] + amount);
  }
}

template <class T>
void add_patch(const PatchBatch& batch, const Patch& patch) {
  const bool is_plain = is_plain_along_x(batch, patch);
  for (int component = 0; component < batch.element.components; ++component)
    for (int k = 0; k < patch.size[2]; ++k)
      for (int j = 0; j < patch.size[1]; ++j) {
        const int* along_y = batch.rows + patch.rows[1] + j;
        const int* along_z = batch.rows + patch.rows[2] + k;
        if (!is_plain || along_y[1] != along_y[0] + 1 || along_z[1] != along_z[0] + 1) {
          for (int i = 0; i < patch.size[0]; ++i) batch.add<T>(patch, component, i, j, k);
          continue;
        }
        const PatchTap& y = batch.taps[*along_y];
        const PatchTap& z = batch.taps[*along_z];
        add_row(batch.source_of(patch, component) + z.from + y.from + batch.taps[batch.rows[patch.rows[0]]].from,
                batch.target_of<T>(patch, component, 0, j, k), patch.size[0], z.weight * y.weight, patch.factor);
      }
}

}  // namespace

// One thread takes all pieces of a block if they deposit, and so adds them in their order.
ParticleOutcome Cpu::run(const ParticleLaunch& launch) {
  const KernelInfo& kernel = *launch.kernel;
  const bool deposits = std::ranges::any_of(kernel.fields, writes);
  std::vector<WorkGroup> groups;
  std::vector<std::int64_t> first_pieces{0};
  for (const ParticleBlock& block : launch.blocks) {
    const std::int64_t pieces = ((block.count - 1) / ParticlePiece::most) + 1;
    const std::int64_t items = deposits ? 1 : pieces;
    groups.push_back({items, particle_cost * block.count / items});
    first_pieces.push_back(first_pieces.back() + pieces);
  }
  const int components = kernel.result.element.components;
  std::vector<Partial> partials(launch.pieces.size() * components);
  std::vector<ParticleFault::Word> faults(launch.pieces.size());
  const auto loop = code_for<cpu::Kernel>(kernel)->particles;
  share_work(groups, 0, [&](std::size_t block, std::int64_t first, std::int64_t last, std::byte* /*scratch*/) {
    if (deposits) clear_deposits(launch, launch.blocks[block]);
    const std::int64_t end = deposits ? first_pieces[block + 1] : first_pieces[block] + last;
    for (std::int64_t number = first_pieces[block] + first; number < end; ++number) {
      const ParticlePiece& piece = launch.pieces[number];
      run_users_code([&] {
        loop({&launch.blocks[block], launch.records + (piece.first * launch.record_bytes), piece.count,
              launch.fields.data(), launch.arguments.data(),
              launch.leavers.empty() ? nullptr : &launch.leavers[number * ParticlePiece::words],
              partials.data() + (number * components), &faults[number]});
      });
    }
  });
  throw_if_trapped(kernel.name);
  return {fold_pieces(launch, partials), faults.empty() ? 0 : std::ranges::max(faults)};
}

void Cpu::run(const PatchBatch& batch) {
  if (batch.task_count == 0) return;
  const WorkGroup all{batch.task_count, 2 * batch.points * batch.element.components / batch.task_count};
  const auto add = batch.element.scalar_bytes == sizeof(float) ? add_patch<float> : add_patch<double>;
  share_work({&all, 1}, 0, [&](std::size_t, std::int64_t first, std::int64_t last, std::byte*) {
    for (const PatchTask& task : std::span(batch.tasks + first, batch.tasks + last))
      for (const Patch& patch : std::span(batch.patches + task.first, task.count))
        if (batch.has_amounts(patch)) add(batch, patch);
  });
}

void Cpu::copy_records(const std::byte* from, std::byte* to, std::int64_t record_bytes,
                       std::span<const RecordCopy> copies) {
  if (copies.empty()) return;
  share_items(std::ssize(copies), copies.front().count * record_bytes / 8, [&](std::int64_t first, std::int64_t last) {
    // Single records lie all over the memory.
    constexpr std::int64_t ahead = 16;
    for (std::int64_t at = first; at < last; ++at) {
      const RecordCopy& later = copies[std::min(at + ahead, last - 1)];
      for (const std::int64_t byte : {std::int64_t{0}, record_bytes - 1}) {
        __builtin_prefetch(from + (later.from * record_bytes) + byte);
        __builtin_prefetch(to + (later.to * record_bytes) + byte, 1);
      }
      std::memcpy(to + (copies[at].to * record_bytes), from + (copies[at].from * record_bytes),
                  copies[at].count * record_bytes);
    }
  });
}

}  // namespace amr::detail
