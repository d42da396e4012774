#include <omp.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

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
  double target;
  bool is_periodic = true;
};

struct Rival {
  std::string name;
  Contestant step;
};

template <Scheme S, int N>
class Diffusion {
 public:
  /// With `chained` steps, a round takes that many in an amr::chain.
  void race_all(const std::string& name, const std::vector<Entry>& entries, int chained = 0) const {
    scramble_flat(true);
    for (const int threads : thread_counts()) {
      omp_set_num_threads(threads);
      const std::array<Rival, 2> rivals{
          {{"flat", fastest(flat_.tunings(Stores::plain))}, {"streaming", fastest(flat_.tunings(Stores::streaming))}}};
      for (const Entry& entry : entries)
        race_one(
            fmt::format("{}, {}^3, blocks of {}^3{}", name, N, entry.edge, entry.is_periodic ? "" : ", boundaries"),
            entry, chained, rivals);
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

  void race_one(const std::string& title, const Entry& entry, int chained, const std::array<Rival, 2>& rivals) const {
    const int edge = entry.edge;
    const bool periodic = entry.is_periodic;
    const amr::Mesh<3> mesh(
        {.blocks = {N / edge, N / edge, N / edge}, .block_cells = edge, .periodic = {periodic, periodic, periodic}});
    Scalars u(mesh, "u");
    Scalars next(mesh, "next");
    scramble(u);
    step(u, next);
    for (const Rival& rival : rivals) {
      scramble_flat(periodic);
      rival.step();
      require_agreement(flat_equals(u.to_array(0)), title);
    }
    const auto race_rivals = [&](int rounds, const Contestant& product) {
      for (const Rival& rival : rivals)
        race(
            title, &rival == rivals.data() ? entry.target : 0, rounds, product,
            [&] { return chained == 0 ? rival.step() : rival.step() + rival.step() + rival.step(); }, rival.name);
    };

    const Contestant single = [&] {
      step(u, next);
      return cells;
    };
    if (chained == 0) return race_rivals(21, single);

    const Contestant chain = [&] {
      amr::chain([&] {
        for (int n = 0; n < chained; ++n) step(u, next);
      });
      return chained * cells;
    };
    scramble(u);
    for (int n = 0; n < chained; ++n) single();
    const std::vector<double> plain = u.to_array(0);
    scramble(u);
    chain();
    require_agreement(u.to_array(0) == plain, title);
    race_rivals(9, chain);
  }

  /// The ghost cells get periodic or mirror images.
  void scramble_flat(bool periodic) const {
    constexpr int ghosts = Cube<S, N>::ghosts;
    const auto image = [&](int i) { return periodic || (i >= 0 && i < N) ? i & (N - 1) : ~i & (N - 1); };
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
  Diffusion<Scheme::seven, 256>().race_all("3D 7-point", {{8, 0.65}, {16, 0.85}, {32, 0.95}, {64, 0}});
}

void wide_diffusion() {
  Diffusion<Scheme::far, 256>().race_all("3D star of reach 4", {{32, 0.85}});
  Diffusion<Scheme::round, 256>().race_all("3D 27-point", {{32, 0.85}});
}

void chained_diffusion() {
  Diffusion<Scheme::seven, 256>().race_all("3D 7-point, chained", {{16, 0}, {32, 1.5}, {32, 1.5, false}, {64, 0}}, 24);
  Diffusion<Scheme::seven, 512>().race_all("3D 7-point, chained", {{32, 1.5}, {64, 0}}, 12);
}

}  // namespace bench
