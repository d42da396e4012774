#include <omp.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cases.hpp"
#include "flat_diffusion.hpp"
#include "race.hpp"
#include "stencils.amr.hpp"
#include "wide_kernels.amr.hpp"

namespace bench {
namespace {

using Scalars = amr::Field<double, 3>;

struct Entry {
  int edge;
  std::array<double, 2> targets;  ///< against plain stores, and against streaming ones
};

struct Rival {
  std::string name;
  Contestant step;
};

template <Scheme S, int N>
class Diffusion {
 public:
  void race_all(const std::string& name, const std::vector<Entry>& entries) const {
    scramble_flat();
    for (const int threads : thread_counts()) {
      omp_set_num_threads(threads);
      const std::array<Rival, 2> rivals{
          {{"flat", fastest(flat_.tunings(Stores::plain))}, {"streaming", fastest(flat_.tunings(Stores::streaming))}}};
      for (const Entry& entry : entries)
        race_one(fmt::format("{}, {}^3, blocks of {}^3", name, N, entry.edge), entry, rivals);
    }
  }

 private:
  static constexpr double cells = 1.0 * N * N * N;

  static void step(Scalars& u, Scalars& next) {
    if constexpr (S == Scheme::seven) diffuse(u, next);
    if constexpr (S == Scheme::far) diffuse_far(u, next);
    if constexpr (S == Scheme::round) diffuse_round(u, next);
    swap(u, next);
  }

  void race_one(const std::string& title, const Entry& entry, const std::array<Rival, 2>& rivals) const {
    const int edge = entry.edge;
    const amr::Mesh<3> mesh(
        {.blocks = {N / edge, N / edge, N / edge}, .block_cells = edge, .periodic = {true, true, true}});
    Scalars u(mesh, "u");
    Scalars next(mesh, "next");
    scramble(u);
    step(u, next);
    for (const Rival& rival : rivals) {
      scramble_flat();
      rival.step();
      require_agreement(flat_equals(u.to_array(0)), title);
    }
    const Contestant product = [&] {
      step(u, next);
      return cells;
    };
    for (int trial = 0; trial < 6; ++trial) product();  // of the two kinds of store
    for (std::size_t number = 0; number < rivals.size(); ++number)
      race(title, entry.targets[number], 21, product, rivals[number].step, rivals[number].name);
  }

  /// The ghost cells get periodic images.
  void scramble_flat() const {
    constexpr int ghosts = Cube<S, N>::ghosts;
    const auto image = [](int i) { return i & (N - 1); };
#pragma omp parallel for
    for (int k = -ghosts; k < N + ghosts; ++k)
      for (int j = -ghosts; j < N + ghosts; ++j)
        for (int i = -ghosts; i < N + ghosts; ++i) {
          flat_.u(i, j, k) = rough_start(image(i), image(j), image(k));
          flat_.next(i, j, k) = 0;
        }
  }

  [[nodiscard]] bool flat_equals(const std::vector<double>& values) const {
    auto value = values.begin();
    for (int k = 0; k < N; ++k)
      for (int j = 0; j < N; ++j)
        for (int i = 0; i < N; ++i)
          if (flat_.next(i, j, k) != *value++) return false;
    return true;
  }

  FlatDiffusion<S, N> flat_;
};

}  // namespace

void diffusion() {
  Diffusion<Scheme::seven, 256>().race_all("3D 7-point",
                                           {{8, {0.65, 0.6}}, {16, {0.85, 0.8}}, {32, {0.95, 0.9}}, {64, {}}});
}

void wide_diffusion() {
  Diffusion<Scheme::far, 256>().race_all("3D star of reach 4", {{32, {0.85}}});
  Diffusion<Scheme::round, 256>().race_all("3D 27-point", {{32, {0.9}}});
}

}  // namespace bench
