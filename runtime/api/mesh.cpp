// Checks what the user asks of a mesh.
#include <algorithm>
#include <bit>
#include <cmath>
#include <new>
#include <string>

#include <amr/mesh.hpp>

#include "device/host_memory.hpp"
#include "fail.hpp"
#include "field/mesh_state.hpp"
#include "launch/chain.hpp"

namespace amr {
namespace {

using detail::fail;
using detail::memory_size;

/// These keep indices, their mirror images and the strides within a block in 32 bits, and totals in 64.
constexpr double most_cells_along_axis = 0x1p29;
constexpr double most_cells_in_slab = 0x1p28;
constexpr double most_cells = 0x1p60;
constexpr double most_blocks = 0x1p30;

template <int D>
std::string listed(const std::array<int, D>& values) {
  return detail::text('{', values[0], ", ", values[1], D == 3 ? detail::text(", ", values[D - 1]) : "", '}');
}

template <int D>
void check_shape(const MeshOptions<D>& options) {
  if (options.block_cells < detail::max_reach || !std::has_single_bit(static_cast<unsigned>(options.block_cells)))
    fail("mesh: block_cells is ", options.block_cells, ", but a block's edge must be a power of two, and at least 4");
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

template <int D>
double block_count(const MeshOptions<D>& options) {
  double count = 1;
  for (const int blocks : options.blocks) count *= blocks;
  return count;
}

template <int D>
[[noreturn]] void refuse_blocks(const MeshOptions<D>& options) {
  const double blocks = block_count(options);
  const double cells = blocks * std::pow(std::ldexp(options.block_cells, options.start_level), D);
  fail("mesh: too large for memory: the table of its ", listed<D>(options.blocks), " blocks needs ",
       memory_size(blocks * detail::Layout::bytes_per_block), ", and each field of floats ", memory_size(4 * cells));
}

template <int D>
void check_size(const MeshOptions<D>& options) {
  const double blocks = block_count(options);
  if (blocks > most_blocks || !detail::fits_in_host(blocks * detail::Layout::bytes_per_block)) refuse_blocks(options);

  const double edge = std::ldexp(options.block_cells, std::min(options.levels - 1, 64));
  const double cells = blocks * std::pow(edge, D);
  if (edge * std::ranges::max(options.blocks) > most_cells_along_axis || std::pow(edge, D - 1) > most_cells_in_slab ||
      cells > most_cells)
    fail("mesh: too large: with ", options.levels, " levels, a field of floats on the finest would need at least ",
         memory_size(4 * cells), " of memory. The finest level may have 2^29 cells along an axis and 2^60 in all",
         D == 3 ? ", and a block 2^14 along its edge" : "");
}

template <int D>
std::shared_ptr<detail::MeshState> make_state(const MeshOptions<D>& options,
                                              const std::optional<Communicator>& communicator) {
  const std::shared_ptr<detail::Comm> comm = detail::find_comm(communicator);
  check_shape(options);
  detail::Domain domain{.dimensions = D,
                        .block_cells_log2 = std::countr_zero(static_cast<unsigned>(options.block_cells)),
                        .levels = options.levels};
  std::ranges::copy(options.blocks, domain.blocks.begin());
  std::ranges::copy(options.lower, domain.lower.begin());
  std::ranges::copy(options.upper, domain.upper.begin());
  std::ranges::copy(options.periodic, domain.periodic.begin());
  comm->begin("a new mesh", options.blocks, options.block_cells, options.levels, options.start_level, options.lower,
              options.upper, options.periodic);
  std::shared_ptr<detail::MeshState> state;
  comm->together([&] {
    check_size(options);
    try {
      state = std::make_shared<detail::MeshState>(
          detail::select_backend(options.device), comm, domain,
          std::vector(domain.block_count(), static_cast<std::int8_t>(options.start_level)));
    } catch (const std::bad_alloc&) {
      refuse_blocks(options);
    }
  });
  // Otherwise a result's bits would depend on the rank that has the block.
  std::array<bool, 2> uses{};
  uses[state->backend().kind() == Device::cuda ? 1 : 0] = true;
  comm->combine(std::as_writable_bytes(std::span(uses)), detail::Combination::or_of_bytes);
  if (uses[0] && uses[1]) fail("mesh: some ranks have a GPU and some have not. Choose one device with AMR_DEVICE");
  return state;
}

}  // namespace

template <int D>
Mesh<D>::Mesh(const MeshOptions<D>& options) : options_(options), state_(make_state(options, std::nullopt)) {}

template <int D>
Mesh<D>::Mesh(const MeshOptions<D>& options, Communicator communicator)
    : options_(options), state_(make_state(options, communicator)) {}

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
  return state_->domain().spacing(axis, level);
}

template <int D>
int Mesh<D>::level(const Block& block) const {
  return state()->layout().level(state()->checked_block("mesh", block));
}

template <int D>
std::int64_t Mesh<D>::leaf_cells() const {
  return state()->layout().leaf_cells();
}

template <int D>
void Mesh<D>::refine(const Block& block) {
  state()->mark(state()->checked_block("mesh", block), detail::Mark::refine);
}

template <int D>
void Mesh<D>::coarsen(const Block& block) {
  state()->mark(state()->checked_block("mesh", block), detail::Mark::coarsen);
}

template <int D>
bool Mesh<D>::regrid(const RegridOptions& options) {
  detail::run_held_calls();
  return state()->regrid(options);
}

template <int D>
Device Mesh<D>::device() const {
  return state()->backend().kind();
}

template <int D>
void Mesh<D>::synchronize() const {
  detail::run_held_calls();
  state()->backend().synchronize();
  state()->check_reads();
}

template class Mesh<2>;
template class Mesh<3>;

}  // namespace amr
