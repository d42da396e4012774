// Turns a launch into the parameters of a generated kernel.
#include <algorithm>
#include <bit>
#include <cstring>

#include <amr/table.hpp>

#include "device/cuda/calls.hpp"
#include "device/cuda/driver.hpp"
#include "device/cuda/gpu.hpp"
#include "fail.hpp"

namespace amr::detail {
namespace {

/// Below this, a second launch for the upper sides costs more than another way can gain.
constexpr std::int64_t least_cells_apart_from_upper_sides = 1 << 21;
constexpr std::int64_t cells_for_each_total = 1 << 20;
constexpr std::uint64_t most_totals = 16;

/// Requires that `Gpu::check` has passed.
const cuda::Kernel& cuda_code(const KernelInfo& kernel) { return *code_for<cuda::Kernel>(kernel); }

std::int64_t groups_of(std::int64_t items, std::int64_t size) { return (items + size - 1) / size; }

std::int64_t cells_of(const CellWork& work) { return std::ssize(work.blocks) * points_in(*work.grid, 0); }

std::size_t shared_bytes_of(const cuda::Kernel& kernel, const cuda::Way& way, std::span<const CellWork> cells) {
  std::size_t bytes = 0;
  for (const CellWork& work : cells)
    bytes = std::max(bytes, cuda::shared_bytes(kernel.shared, way, dimensions_of(*work.grid), work.grid->edge_log2));
  return bytes;
}

cuda::Tuner::Case case_of(const Launch& launch) {
  const cuda::Kernel& kernel = cuda_code(*launch.kernel);
  cuda::Tuner::Case made{&kernel, 1, 0, 0};
  for (const CellWork& work : launch.cells) {
    if (points_in(*work.grid, 0) > cuda::most_block_cells)
      fail(launch.kernel->name, ": a block on a GPU may have 2^30 cells at most. Make more blocks, and smaller ones");
    made.cells += cells_of(work);
  }
  if (made.cells > 0 && launch.cells.front().grid->layers > 0) {
    const auto takes_layers = [](const cuda::Variant& variant) { return variant.way.takes_layers; };
    made.suitable = 1U << (std::ranges::find_if(kernel.variants, takes_layers) - kernel.variants.begin());
    return made;
  }
  if (made.cells == 0 || (!launch.upper_sides.empty() && made.cells < least_cells_apart_from_upper_sides)) return made;
  made.edge_log2 = std::ranges::max(launch.cells, {}, cells_of).grid->edge_log2;
  for (std::size_t number = 1; number < kernel.variants.size(); ++number)
    if (const cuda::Way& way = kernel.variants[number].way;
        !way.takes_layers && shared_bytes_of(kernel, way, launch.cells) <= cuda::most_shared_bytes)
      made.suitable |= 1U << number;
  return made;
}

/// What one call of a kernel takes of a launch. Its bytes are those of a `cuda::Parameters`.
class Portion {
 public:
  Portion(const Launch& launch, const cuda::Variant& variant, const cuda::CellHead& head)
      : launch_(&launch), variant_(&variant), head_(head), bytes_(variant.code.parameter_bytes) {}

  /// These two remove what they take.
  void take_cells(std::span<const CellWork>& cells, int& first_block) {
    const auto taken = cells.first(std::min(cells.size(), head_.runs.size()));
    cells = cells.subspan(taken.size());
    const cuda::Way& way = variant_->way;
    grid_.shared_bytes = shared_bytes_of(cuda_code(*launch_->kernel), way, taken);
    if (!cuda::has_barriers && head_.totals != nullptr)
      grid_.shared_bytes =
          cuda::kernel_threads * cuda::partial_bytes * std::max(launch_->kernel->result.element.components, 1);
    for (std::size_t number = 0; const CellWork& work : taken) {
      const auto first = static_cast<unsigned>(grid_.thread_blocks);
      grid_.thread_blocks += groups_of(
          cells_of(work) / (way.march == March::none ? way.pack * way.steps : work.grid->layers), cuda::kernel_threads);
      const auto count = static_cast<int>(work.blocks.size());
      const Index threads =
          cuda::tile_threads_log2(way, work.grid->layers > 0 ? 2 : dimensions_of(*work.grid), work.grid->edge_log2);
      head_.runs[number++] = {*work.grid, work.blocks.data(),
                              count,      std::exchange(first_block, first_block + count),
                              first,      static_cast<unsigned>(grid_.thread_blocks),
                              threads,    threads[0] + threads[1] + threads[2]};
    }
    head_.thread_blocks = static_cast<unsigned>(grid_.thread_blocks);
  }

  void take_upper_sides(std::span<const UpperSideWork>& upper_sides) {
    const std::size_t fields = launch_->kernel->fields.size();
    const auto taken = upper_sides.first(std::min(upper_sides.size(), cuda::upper_side_capacity(fields)));
    upper_sides = upper_sides.subspan(taken.size());
    for (std::size_t at = cuda_code(*launch_->kernel).upper_side_offset; const UpperSideWork& work : taken) {
      const bool marches = work.flux < 0 && launch_->kernel->march != March::none;
      const std::int64_t points = std::ssize(work.blocks) * points_in(*work.grid, work.sides | (marches ? 4U : 0U));
      grid_.thread_blocks += groups_of(points, cuda::kernel_threads);
      const cuda::UpperSideHead head{*work.grid, work.blocks.data(), points,
                                     work.shift, work.sides,         static_cast<unsigned>(grid_.thread_blocks),
                                     work.flux};
      put(put(at, std::span(&head, 1)), std::span(work.fields));
      at += cuda::upper_side_group_bytes(fields);
    }
  }

  void launch(std::span<const std::byte> arguments) {
    std::size_t at = put(put(0, arguments), std::span(&head_, 1));
    for (const FieldBinding& field : launch_->fields) {
      const cuda::FieldArray array{field.values,     field.stride,         field.offsets,
                                   field.boundaries, field.dirichlet_axes, field.element};
      at = put(at, std::span(&array, 1));
    }
    for (std::size_t number = 0; number < launch_->fields.size(); ++number)
      at = put(at, std::span(launch_->fields[number].halos, launch_->kernel->fields[number].reads.size()));
    put(at, launch_->fluxes);
    if (grid_.thread_blocks > 0) cuda::launch(variant_->code, grid_, bytes_.data(), launch_->kernel->name);
  }

 private:
  /// Returns the end.
  template <class T>
  std::size_t put(std::size_t at, std::span<T> parts) {
    if (!parts.empty()) std::memcpy(&bytes_[at], parts.data(), parts.size_bytes());
    return at + parts.size_bytes();
  }

  const Launch* launch_;
  const cuda::Variant* variant_;
  cuda::CellHead head_;
  cuda::Grid grid_{0, cuda::kernel_threads};
  std::vector<std::byte> bytes_;
};

/// One call, unless the mesh has very many levels, or the upper sides go apart from the cells.
void run_way(const Launch& launch, int chosen, const cuda::CellHead& head, std::span<const std::byte> arguments) {
  std::span<const CellWork> cells = launch.cells;
  std::span<const UpperSideWork> upper_sides = launch.upper_sides;
  for (int first_block = 0; !cells.empty() || !upper_sides.empty();) {
    const int variant = cells.empty() ? 0 : chosen;
    Portion portion(launch, cuda_code(*launch.kernel).variants[variant], head);
    portion.take_cells(cells, first_block);
    if (variant == 0) portion.take_upper_sides(upper_sides);
    portion.launch(arguments);
  }
}

}  // namespace

std::vector<std::byte> Gpu::pack_arguments(const KernelInfo& kernel, std::span<const void* const> arguments) {
  const auto slots = cuda_code(kernel).arguments;
  const std::size_t size = slots.empty() ? 0 : slots.back().offset + slots.back().size;
  std::vector<std::byte> bytes(std::max(size, cuda::argument_room(size)));
  tables_.trim();
  for (std::size_t number = 0; number < slots.size(); ++number) {
    const void* argument = arguments[number];
    TableView table{};
    if (slots[number].entry_bytes > 0) {
      table = *static_cast<const TableView*>(argument);
      table.values =
          tables_.on_device({static_cast<const std::byte*>(table.values), table.size * slots[number].entry_bytes});
      argument = &table;
    }
    std::memcpy(&bytes[slots[number].offset], argument, slots[number].size);
  }
  if (size > cuda::most_inline_bytes) {
    std::byte* held = arguments_.reserve(size);
    cuda::send_to_device(held, bytes);
    bytes.resize(sizeof held);
    std::memcpy(bytes.data(), static_cast<const void*>(&held), sizeof held);
  }
  return bytes;
}

void Gpu::check(const KernelInfo& kernel) {
  const auto* code = code_for<cuda::Kernel>(kernel);
  cuda::prepare(code != nullptr ? &code->entry : nullptr, kernel.name);
}

Outcome Gpu::run(const Launch& launch) {
  const KernelInfo& kernel = *launch.kernel;
  const std::lock_guard lock(guard_);
  const cuda::Tuner::Case tuned = case_of(launch);

  const std::size_t copies =
      std::bit_floor(std::clamp<std::uint64_t>(tuned.cells / cells_for_each_total, 1, most_totals));
  const std::size_t components = kernel.result.element.components;
  Outcome outcome;
  if (kernel.reduction == Reduction::tag)
    for (const CellWork& work : launch.cells) outcome.tags.resize(outcome.tags.size() + work.blocks.size());
  else
    outcome.totals.resize(copies * components);
  const auto result = outcome.tags.empty() ? std::as_writable_bytes(std::span(outcome.totals))
                                           : std::as_writable_bytes(std::span(outcome.tags));
  const bool has_result = tuned.cells > 0 && !result.empty();
  // All memory is claimed before any field is written.
  std::byte* results = has_result ? results_.reserve(result.size()) : nullptr;
  const std::vector<std::byte> arguments = pack_arguments(kernel, launch.arguments);
  if (has_result) cuda::zero(results, result.size());

  cuda::CellHead head{};
  for (const FieldBinding& field : launch.fields)
    (field.dirichlet_axes != 0 ? head.dirichlet_plan : head.fills_boundaries) |= field.boundaries != nullptr;
  head.total_mask = static_cast<std::uint16_t>(copies - 1);
  head.totals = reinterpret_cast<Total*>(results);
  head.tags = reinterpret_cast<int*>(results);
  tuner_.run(tuned, [&](int variant) {
    run_way(launch, variant, head, arguments);
    if (tuned.cells > 0)
      last_way_ = {variant, shared_bytes_of(cuda_code(kernel), cuda_code(kernel).variants[variant].way, launch.cells)};
  });

  if (has_result) cuda::copy_to_host(results, result);
  for (std::size_t number = components; number < outcome.totals.size(); ++number)
    outcome.totals[number % components].merge(outcome.totals[number]);
  outcome.totals.resize(std::min(outcome.totals.size(), components));
  return outcome;
}

std::optional<WayFacts> Gpu::last_way(const KernelInfo& kernel) {
  const std::lock_guard lock(guard_);
  const auto [number, shared_bytes] = last_way_;
  if (number >= std::ssize(cuda_code(kernel).variants)) return std::nullopt;
  const auto& [way, code] = cuda_code(kernel).variants[number];
  WayFacts facts = cuda::facts_of(code, shared_bytes);
  facts.way = text("march of ", way.steps, way.pack > 1 ? ", 16-byte loads" : "",
                   way.shares ? ", shared memory" : ", registers");
  return facts;
}

}  // namespace amr::detail
