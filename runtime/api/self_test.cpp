#include "api/self_test.hpp"

#include <array>
#include <exception>
#include <memory>
#include <vector>

#include <amr/detail/cuda/work.hpp>
#include <amr/detail/launch.hpp>

#include "fail.hpp"
#include "field/field_state.hpp"

namespace amr::detail {
namespace {

/// Blocks of 4 and 8 cells, with a boundary of each kind.
struct TrialScene {
  Domain domain{
      .dimensions = 3, .blocks = {2, 2, 1}, .block_cells_log2 = 2, .levels = 2, .periodic = {false, false, true}};

  explicit TrialScene(Backend& backend)
      : mesh(Internals::mesh_of<3>(std::make_shared<MeshState>(
            backend, std::make_shared<Comm>(),
            Forest(domain, [](const Node& root) { return root.position == Index{} ? 1 : 0; })))),
        u(mesh, "the self-test's field") {
    u.set_boundary(0, Side::lower, dirichlet(0.25));
    u.set_boundary(1, Side::upper, neumann(-1.5));
    std::vector<double> values(std::size_t{16} * 16 * 8);
    for (std::size_t number = 0; number < values.size(); ++number)
      values[number] = static_cast<double>(number * 7919 % 101) / 97;
    u.from_array(values, 1);
  }

  /// The stencil in every cell, by plain loops over each block and its halo. It gives the sum of the summands.
  [[nodiscard]] std::int64_t plain_sum() const {
    FieldState& field = *Internals::of(u);
    std::int64_t sum = 0;
    for (const Block& block : field.mesh()->layout().blocks()) {
      const auto [lower, size] = domain.region_of(block);
      const int row = size[0] + 2;
      const Box grown{difference(lower, {1, 1, 1}), {row, row, row}};
      std::vector<double> values(volume(grown.size));
      const Excerpt excerpt{block.level, grown, packed(Space::target, 0, grown.size)};
      field.extract({&excerpt, 1}, std::as_writable_bytes(std::span(values)), true);
      for (int k = 1; k <= size[2]; ++k)
        for (int j = 1; j <= size[1]; ++j)
          for (int i = 1; i <= size[0]; ++i)
            sum += trial::summand(
                trial::stencil([&](int x, int y, int z) { return values[i + x + (row * (j + y + (row * (k + z))))]; }));
    }
    return sum;
  }

  Mesh<3> mesh;
  Field<double, 3> u;
};

}  // namespace

std::string self_test(Backend& gpu) try {
  static constexpr std::array uses{FieldUse{Access::in, {&trial::around, 1}}, FieldUse{Access::out}};
  static constexpr std::array code{Implementation{Device::cuda, &trial::kernel}};
  static const KernelInfo info{.name = "(self-test)",
                               .fields = uses,
                               .reduction = Reduction::sum,
                               .result = result_type_of<std::int64_t>,
                               .implementations = code};
  const TrialScene on_cpu(select_backend(Device::cpu));
  const TrialScene on_gpu(gpu);
  if (on_gpu.u.to_array(1) != on_cpu.u.to_array(1)) return "its self-test gave other values across levels than the CPU";
  const std::int64_t expected = on_cpu.plain_sum();
  const Field<double, 3> result(on_gpu.u, "the self-test's result");
  std::vector<double> first;
  // The first launches take each way in turn.
  for (std::size_t way = 0; way < trial::kernel.variants.size(); ++way) {
    const auto sum = reduce<std::int64_t>(info, {.fields = {Internals::of(on_gpu.u), Internals::of(result)}});
    if (way == 0) first = result.to_array(0);
    if (sum != expected || result.to_array(0) != first)
      return "its self-test gave another result of a stencil than the CPU";
  }
  return {};
} catch (const std::exception& error) {
  return text("its self-test failed: ", error.what());
}

}  // namespace amr::detail
