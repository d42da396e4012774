// Checks what the user asks of a mesh.
#include <algorithm>
#include <bit>
#include <cmath>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include <amr/mesh.hpp>

#include "device/host_memory.hpp"
#include "fail.hpp"
#include "field/mesh_state.hpp"
#include "probes/probes.hpp"

namespace amr {
namespace {

using detail::fail;
using detail::memory_size;

/// These keep indices, their mirror images and the strides within a block in 32 bits, and totals in 64.
constexpr double most_cells_along_axis = 0x1p30;
constexpr double most_cells_in_slab = 0x1p28;
constexpr double most_cells = 0x1p60;
constexpr double most_blocks = 0x1p30;

template <int D>
int max_block_cells(const MeshOptions<D>& options) {
  return std::max(options.max_block_cells, options.block_cells);
}

template <int D>
std::string listed(const std::array<int, D>& values) {
  return detail::text('{', values[0], ", ", values[1], D == 3 ? detail::text(", ", values[D - 1]) : "", '}');
}

template <int D>
void check_layers(const MeshOptions<D>& options) {
  const std::vector<double>& faces = options.layers;
  if (D == 2) fail("mesh: only a 3D mesh can have layers");
  if (faces.size() < 2 || faces.size() > detail::most_layers + 1)
    fail("mesh: layers has ", faces.size(), faces.size() == 1 ? " entry" : " entries",
         ", but must list the faces of 1 to 1,024 layers, which are one more");
  for (std::size_t at = 1; at < faces.size(); ++at)
    if (!(faces[at] > faces[at - 1]) || !std::isfinite(faces[at] - faces[0]))
      fail("mesh: layers must list finite heights that rise from the bottom to the top, but entry ", at - 1, " is ",
           faces[at - 1], " and entry ", at, " is ", faces[at]);
  if (options.blocks.back() != 1)
    fail("mesh: blocks is ", listed<D>(options.blocks), ", but with layers its last entry must be 1");
  if (options.periodic.back()) fail("mesh: with layers, axis 2 has a bottom and a top, and cannot be periodic");
}

template <int D>
MeshOptions<D> with_ends_of_layers(MeshOptions<D> options) {
  if (options.layers.empty()) return options;
  options.lower.back() = options.layers.front();
  options.upper.back() = options.layers.back();
  return options;
}

template <int D>
MeshOptions<2> options_of_surface(const MeshOptions<D>& options) {
  return {{options.blocks[0], options.blocks[1]},
          options.block_cells,
          options.levels,
          options.start_level,
          {options.lower[0], options.lower[1]},
          {options.upper[0], options.upper[1]},
          {options.periodic[0], options.periodic[1]},
          options.device,
          max_block_cells(options)};
}

template <int D>
int cut_axes(const MeshOptions<D>& options) {
  return options.layers.empty() ? D : 2;
}

template <int D>
double cells_in_block(const MeshOptions<D>& options, double edge) {
  return std::pow(edge, cut_axes(options)) * std::max(1.0, static_cast<double>(options.layers.size()) - 1);
}

template <int D>
void check_shape(const MeshOptions<D>& options) {
  if (!options.layers.empty()) check_layers(options);
  if (options.block_cells < detail::max_reach || !std::has_single_bit(static_cast<unsigned>(options.block_cells)))
    fail("mesh: block_cells is ", options.block_cells, ", but a block's edge must be a power of two, and at least 4");
  const int most = options.max_block_cells;
  if (most != MeshOptions<D>().max_block_cells &&
      (most < options.block_cells || !std::has_single_bit(static_cast<unsigned>(most))))
    fail("mesh: max_block_cells is ", most, ", but must be a power of two, and at least block_cells (",
         options.block_cells, ")");
  if (options.levels < 1) fail("mesh: levels is ", options.levels, ", but must be at least 1");
  if (options.start_level < 0 || options.start_level >= options.levels)
    fail("mesh: start_level ", options.start_level, " is out of range: the mesh has levels 0 to ", options.levels - 1);
  for (int axis = 0; axis < D; ++axis) {
    if (options.blocks[axis] < 1)
      fail("mesh: blocks is ", listed<D>(options.blocks), ", but must be at least 1 along each axis");
    const double length = options.upper[axis] - options.lower[axis];
    if (!(length > 0) || !std::isfinite(length))
      fail("mesh: along axis ", axis, ", lower (", options.lower[axis], ") must be below upper (", options.upper[axis],
           "), and both finite");
  }
}

/// At the start.
template <int D>
double block_count(const MeshOptions<D>& options) {
  double count =
      std::pow(std::max(1.0, std::ldexp(options.block_cells, options.start_level) / max_block_cells(options)),
               cut_axes(options));
  for (const int blocks : options.blocks) count *= blocks;
  return count;
}

template <int D>
[[noreturn]] void refuse_blocks(const MeshOptions<D>& options) {
  const double blocks = block_count(options);
  const double cells =
      blocks * cells_in_block(options, std::min<double>(std::ldexp(options.block_cells, options.start_level),
                                                        max_block_cells(options)));
  fail("mesh: too large for memory: the table of its ", listed<D>(options.blocks), " blocks",
       options.start_level > 0 ? " at start_level" : "", " needs ",
       memory_size(blocks * detail::Layout::bytes_per_block), ", and each field of floats ", memory_size(4 * cells));
}

template <int D>
void check_size(const MeshOptions<D>& options, int ranks) {
  const double blocks = block_count(options);
  if (blocks > most_blocks || !detail::fits_in_host(blocks * detail::Layout::bytes_per_block / ranks))
    refuse_blocks(options);

  const double root_edge = std::ldexp(options.block_cells, std::min(options.levels - 1, 64));
  if (const double cells = root_edge * std::ranges::max(options.blocks); cells > most_cells_along_axis)
    fail("mesh: too large: with ", options.levels, " levels, the finest would have at least ", std::setprecision(12),
         cells, " cells along an axis, but may have 2^30");
  const double edge = std::min<double>(root_edge, max_block_cells(options));
  if (std::pow(edge, D - 1) > most_cells_in_slab || blocks * cells_in_block(options, edge) > most_cells)
    fail("mesh: too large: blocks could grow to ", std::setprecision(12), edge,
         " cells along an edge, and a field of floats on them would need ",
         memory_size(4 * blocks * cells_in_block(options, edge)), " of memory. Choose a smaller max_block_cells");
}

template <int D>
std::shared_ptr<detail::MeshState> make_state(const MeshOptions<D>& options,
                                              const std::optional<Communicator>& communicator) {
  const std::shared_ptr<detail::Comm> comm = detail::find_comm(communicator);
  check_shape(options);
  detail::Domain domain{.dimensions = D,
                        .block_cells_log2 = std::countr_zero(static_cast<unsigned>(options.block_cells)),
                        .levels = options.levels,
                        .max_edge_log2 = std::countr_zero(static_cast<unsigned>(max_block_cells(options)))};
  std::ranges::copy(options.blocks, domain.blocks.begin());
  std::ranges::copy(options.lower, domain.lower.begin());
  std::ranges::copy(options.upper, domain.upper.begin());
  std::ranges::copy(options.periodic, domain.periodic.begin());
  if (!options.layers.empty()) domain.layers = std::make_shared<const detail::Layers>(options.layers);
  comm->begin("a new mesh", options.blocks, options.block_cells, options.levels, options.start_level, options.lower,
              options.upper, options.periodic, domain.max_edge_log2, options.layers);
  std::shared_ptr<detail::MeshState> state;
  comm->together([&] {
    check_size(options, comm->size());
    try {
      state = std::make_shared<detail::MeshState>(
          detail::select_backend(options.device), comm,
          detail::Forest(domain, [&](const detail::Node&) { return options.start_level; }));
    } catch (const std::bad_alloc&) {
      refuse_blocks(options);
    }
  });
  // Otherwise a result's bits would depend on the rank that has the block.
  std::array<bool, 2> uses{};
  uses[state->backend().kind() != Device::cpu ? 1 : 0] = true;
  comm->combine(std::as_writable_bytes(std::span(uses)), detail::Combination::or_of_bytes);
  if (uses[0] && uses[1]) fail("mesh: some ranks have a GPU and some have not. Choose one device with AMR_DEVICE");
  return state;
}

}  // namespace

template <int D>
Mesh<D>::Mesh(const MeshOptions<D>& options)
    : Mesh(with_ends_of_layers(options), make_state(with_ends_of_layers(options), std::nullopt)) {}

template <int D>
Mesh<D>::Mesh(const MeshOptions<D>& options, Communicator communicator)
    : Mesh(with_ends_of_layers(options), make_state(with_ends_of_layers(options), communicator)) {}

template <int D>
Mesh<D>::Mesh(const MeshOptions<D>& options, std::shared_ptr<detail::MeshState> state)
    : options_(options), state_(std::move(state)) {
  if (detail::MeshState* surface = state_->surface())
    // NOLINTNEXTLINE(modernize-make-unique): the constructor is private
    surface_.reset(new Mesh<2>(options_of_surface(options), std::shared_ptr<detail::MeshState>(state_, surface)));
}

template <int D>
const Mesh<2>& Mesh<D>::surface() const
  requires(D == 3)
{
  if (state()->surface() == nullptr) fail("mesh: only a mesh with layers has a surface");
  return *surface_;
}

template <int D>
Mesh<2>& Mesh<D>::surface()
  requires(D == 3)
{
  static_cast<void>(std::as_const(*this).surface());
  return *surface_;
}

template <int D>
const std::shared_ptr<detail::MeshState>& Mesh<D>::state() const {
  if (!state_) fail("a mesh was used after it was moved from");
  return state_;
}

template <int D>
std::array<int, D> Mesh<D>::cells(int level) const {
  state()->check_level("mesh", level);
  std::array<int, D> counts{};
  for (int axis = 0; axis < D; ++axis) counts[axis] = state_->domain().cells(axis, level);
  return counts;
}

template <int D>
double Mesh<D>::spacing(int axis, int level) const {
  state()->check_axis("mesh", axis);
  state_->check_level("mesh", level);
  const detail::Domain& domain = state_->domain();
  const double mean = domain.spacing(axis, level);
  for (int layer = 0; domain.is_layered(axis) && layer < domain.layers->count(); ++layer)
    if (std::abs(domain.layers->height(layer) - mean) > 1e-9 * mean)
      fail("mesh: its layers differ in height, so axis 2 has no one spacing. options().layers has their faces");
  return mean;
}

template <int D>
int Mesh<D>::level(const Block& block) const {
  return state()->layout().forest().finest_level_in(state()->checked_root("mesh", block));
}

template <int D>
int Mesh<D>::level_at(const std::array<double, D>& position) const {
  return state()->layout().level(detail::node_at([] { return "level_at"; }, state()->domain(), position));
}

template <int D>
std::int64_t Mesh<D>::block_count() const {
  return state()->layout().forest().leaf_count();
}

template <int D>
std::int64_t Mesh<D>::leaf_cells() const {
  return state()->layout().leaf_cells();
}

template <int D>
void Mesh<D>::refine(const Block& block) {
  state()->mark_root(state()->checked_root("mesh", block), detail::Mark::refine);
}

template <int D>
void Mesh<D>::coarsen(const Block& block) {
  state()->mark_root(state()->checked_root("mesh", block), detail::Mark::coarsen);
}

template <int D>
void Mesh<D>::refine_at(const std::array<double, D>& position) {
  const detail::Node place = detail::node_at([] { return "refine_at"; }, state()->domain(), position);
  state_->comm().begin("refine_at", position);
  if (const detail::Block* own = state_->layout().own_block(place)) state_->mark(*own, detail::Mark::refine);
}

template <int D>
bool Mesh<D>::regrid(const RegridOptions& options) {
  return state()->regrid(options);
}

template <int D>
Device Mesh<D>::device() const {
  return state()->backend().kind();
}

template <int D>
void Mesh<D>::synchronize() const {
  state()->backend().synchronize();
  state()->check_reads();
}

template class Mesh<2>;
template class Mesh<3>;

}  // namespace amr
