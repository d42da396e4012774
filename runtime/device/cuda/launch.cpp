#include <algorithm>
#include <bit>
#include <cstring>

#include <amr/table.hpp>

#include "device/cuda/calls.hpp"
#include "device/cuda/gpu.hpp"
#include "device/cuda/kernels.hpp"

namespace amr::detail {
namespace {

/// Enough to fill a large GPU. Each ends in a few atomic additions.
constexpr std::int64_t most_folding_blocks = 256;

std::int64_t groups_of(std::int64_t items, std::int64_t size) { return (items + size - 1) / size; }

/// The bytes of a `cuda::Parameters`, whose parts are all multiples of 8.
class ParameterBytes {
 public:
  ParameterBytes(std::span<const std::byte> arguments, std::size_t size) : bytes_(size) { append(arguments); }

  template <class T>
  void append(std::span<const T> parts) {
    std::ranges::copy(std::as_bytes(parts), bytes_.begin() + static_cast<std::ptrdiff_t>(used_));
    used_ += parts.size_bytes();
  }
  template <class T>
  void append_one(const T& part) {
    append(std::span(&part, 1));
  }
  void* data() { return bytes_.data(); }

 private:
  std::vector<std::byte> bytes_;
  std::size_t used_ = 0;
};

std::size_t variant_for(const cuda::Kernel& kernel, const LevelGrid& grid) {
  const std::size_t own = std::min<std::size_t>(grid.edge_log2 - 2, cuda::variant_edges.size() - 1);
  return kernel.cells[own] != nullptr ? own : 0;
}

/// The blocks of one level, cut into tiles.
struct Tiling {
  Tiling(const KernelInfo& kernel, const CellWork& work)
      : variant(variant_for(*kernel.cuda, *work.grid)),
        shape(cuda::tile_shape(dimensions_of(*work.grid), cuda::variant_edges[variant])),
        tiles_per_block(points_in(*work.grid, 0) / (shape.lanes * shape.steps)),
        tiles(std::ssize(work.blocks) * tiles_per_block) {}

  [[nodiscard]] std::int64_t pieces() const { return tiles * shape.pieces; }

  std::size_t variant;
  cuda::TileShape shape;
  std::int64_t tiles_per_block;
  std::int64_t tiles;
};

void run_cells(const Launch& launch, std::span<const std::byte> arguments, Partial* partials) {
  const KernelInfo& kernel = *launch.kernel;
  for (const CellWork& work : launch.cells) {
    const Tiling tiling(*launch.kernel, work);
    ParameterBytes bytes(arguments, kernel.cuda->cell_parameter_bytes);
    bytes.append_one(cuda::CellHead{*work.grid, work.blocks.data(), tiling.tiles, partials});
    for (const FieldBinding& field : launch.fields)
      bytes.append_one(cuda::FieldArray{field.values, field.stride, field.offsets});
    for (std::size_t number = 0; number < launch.fields.size(); ++number)
      bytes.append(std::span(launch.fields[number].halos, kernel.fields[number].reads.size()));
    bytes.append(launch.fluxes);
    cuda::launch(kernel.cuda->cells[tiling.variant], groups_of(tiling.tiles, tiling.shape.tiles), tiling.shape.threads,
                 bytes.data(), kernel.name);
    partials += tiling.pieces() * kernel.result.element.components;
  }
}

void run_rims(const Launch& launch, std::span<const std::byte> arguments) {
  const KernelInfo& kernel = *launch.kernel;
  const std::size_t capacity = cuda::rim_capacity(launch.fields.size());
  for (std::size_t first = 0; first < launch.rims.size(); first += capacity) {
    ParameterBytes bytes(arguments, kernel.cuda->rim_parameter_bytes);
    std::int64_t all_thread_blocks = 0;
    for (const RimWork& work : launch.rims.subspan(first, std::min(capacity, launch.rims.size() - first))) {
      const std::int64_t points = std::ssize(work.blocks) * points_in(*work.grid, work.sides);
      const auto thread_blocks = static_cast<unsigned>(groups_of(points, cuda::rim_threads));
      bytes.append_one(cuda::RimHead{*work.grid, work.blocks.data(), points, work.shift, work.sides, thread_blocks});
      bytes.append(std::span(work.fields));
      all_thread_blocks += thread_blocks;
    }
    cuda::launch(kernel.cuda->rims, all_thread_blocks, cuda::rim_threads, bytes.data(), kernel.name);
  }
}

void fold_tags(const Launch& launch, const Partial* partials, int* tags) {
  for (const CellWork& work : launch.cells) {
    const Tiling tiling(*launch.kernel, work);
    const int log2 = std::countr_zero(static_cast<std::uint64_t>(tiling.tiles_per_block * tiling.shape.pieces));
    cuda::Tagging tagging{partials, tiling.pieces(), log2, tags};
    cuda::launch(cuda::start_tagging, groups_of(tagging.pieces, cuda::small_kernel_threads), cuda::small_kernel_threads,
                 &tagging, launch.kernel->name);
    partials += tagging.pieces;
    tags += work.blocks.size();
  }
}

void fold_totals(const KernelInfo& kernel, std::span<const Partial> partials, Total* totals) {
  const int components = kernel.result.element.components;
  cuda::Folding folding{partials.data(), std::ssize(partials) / components, totals, kernel.reduction, kernel.result};
  const std::int64_t each = std::min(most_folding_blocks, groups_of(folding.pieces, 4 * cuda::small_kernel_threads));
  cuda::launch(cuda::start_folding, each * components, cuda::small_kernel_threads, &folding, kernel.name);
}

}  // namespace

std::vector<std::byte> Gpu::pack_arguments(const Launch& launch) {
  const auto slots = launch.kernel->cuda->arguments;
  const std::size_t size = slots.empty() ? 0 : slots.back().offset + slots.back().size;
  std::vector<std::byte> bytes(std::max(size, cuda::argument_room(size)));
  tables_.trim();
  for (std::size_t number = 0; number < slots.size(); ++number) {
    const void* argument = launch.arguments[number];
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
  cuda::prepare(kernel.cuda != nullptr ? &kernel.cuda->entry : nullptr, kernel.name);
}

Outcome Gpu::run(const Launch& launch) {
  const KernelInfo& kernel = *launch.kernel;
  const std::lock_guard lock(guard_);

  Outcome outcome;
  std::size_t partial_count = 0;
  for (const CellWork& work : launch.cells) {
    partial_count += Tiling(kernel, work).pieces() * kernel.result.element.components;
    if (kernel.reduction == Reduction::tag) outcome.tags.resize(outcome.tags.size() + work.blocks.size());
  }
  if (kernel.reduction != Reduction::tag) outcome.totals.resize(kernel.result.element.components);
  const auto result = outcome.tags.empty() ? std::as_writable_bytes(std::span(outcome.totals))
                                           : std::as_writable_bytes(std::span(outcome.tags));
  // All memory is claimed before any field is written.
  auto* partials = reinterpret_cast<Partial*>(results_.reserve((partial_count * sizeof(Partial)) + result.size()));
  const std::vector<std::byte> arguments = pack_arguments(launch);

  run_cells(launch, arguments, partials);
  run_rims(launch, arguments);
  if (partial_count == 0) return outcome;

  void* folded = partials + partial_count;
  cuda::zero(folded, result.size());
  if (kernel.reduction == Reduction::tag)
    fold_tags(launch, partials, static_cast<int*>(folded));
  else
    fold_totals(kernel, {partials, partial_count}, static_cast<Total*>(folded));
  cuda::copy_to_host(folded, result);
  return outcome;
}

}  // namespace amr::detail
