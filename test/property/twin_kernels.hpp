// Each launches a kernel of the product, and the same formula on the model.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "compare.hpp"
#include "kernels/formulae.hpp"
#include "model/accessors.hpp"
#include "model/launch.hpp"
#include "reads.amr.hpp"
#include "reductions.amr.hpp"
#include "scene.hpp"
#include "stencils.amr.hpp"

namespace property::twin_kernels {

using model::Number;
using Fields = std::vector<Twin*>;
using Outputs = std::span<model::Value>;
using ScalarIn = model::In<Number>;
using ArrayIn = model::In<model::Value>;

template <class T, int D, int R>
void read(Scene& scene, Twin& u, Twin& v, const model::Index& offset) {
  scene.trial().note(v.name + " = " + u.name + to_string(offset));
  reads::read<T, D, R>(real<T, D>(u), real<T, D>(v), offset);
  model::launch(scene.model_mesh(), {&v.model}, [&](const model::Point& p, Outputs out) {
    out[0] = u.model.value(p.level(), model::plus(p.index(), offset));
  });
}

template <class T, int D, int R>
void read_at_random(Scene& scene, const Fields& f) {
  read<T, D, R>(scene, *f[0], *f[1], scene.random_offset(R));
}

template <class T, int D, formulae::Shape S>
void stencil(Scene& scene, const Fields& f) {
  stencils::stencil<T, D, S>(real<T, D>(*f[0]), real<T, D>(*f[1]));
  model::launch(scene.model_mesh(), {&f[1]->model}, [&](const model::Point& p, Outputs out) {
    out[0][0] = formulae::stencil<D, S>(ScalarIn(f[0]->model, p));
  });
}

template <class T, int D>
void per_component(Scene& scene, const Fields& f) {
  stencils::per_component<T, D>(real<T, D>(*f[0]), real<T, D>(*f[1]), real<T, D>(*f[2]));
  model::launch(scene.model_mesh(), {&f[1]->model, &f[2]->model}, [&](const model::Point& p, Outputs out) {
    formulae::per_component<D, Layout<T>::components - 1>(ArrayIn(f[0]->model, p), model::Out(out[0]),
                                                          model::Out(out[1]));
  });
}

template <class T, int D>
void couple(Scene& scene, const Fields& f) {
  const auto salt = static_cast<unsigned>(scene.trial().bits());
  stencils::couple<T, D>(real<T, D>(*f[0]), real<T, D>(*f[1]), real<T, D>(*f[2]), real<T, D>(*f[3]), salt);
  model::launch(scene.model_mesh(), {&f[1]->model, &f[2]->model, &f[3]->model},
                [&](const model::Point& p, Outputs out) {
                  formulae::couple<D>(ScalarIn(f[0]->model, p), model::Out(out[0][0]), model::Out(out[1][0]),
                                      model::Out(out[2][0]), p, salt);
                });
}

enum class Reduction : std::uint8_t { sum, min, max };

template <int D>
void expect_reduction(Scene& scene, const Twin& u, Reduction reduction, const std::array<Number, 2>& actual) {
  std::array<std::vector<Number>, 2> terms;
  model::launch(scene.model_mesh(), {}, [&](const model::Point& p, Outputs /*none*/) {
    const auto add_terms_at = [&](const model::Point& at) {
      const auto both = formulae::two_reads<D>(ScalarIn(u.model, at));
      terms[0].push_back(both[0]);
      terms[1].push_back(both[1]);
    };
    add_terms_at(p);
    // Along y alone it reads at no higher offset, so an extreme runs on the upper nodes and faces there.
    if (reduction == Reduction::sum || !u.model.options().nodal[1]) return;
    const model::Mesh& mesh = scene.model_mesh();
    model::Index above = p.shifted({0, 1, 0}).index();
    const bool is_at_end = above[1] == mesh.extent(p.level(), {})[1];
    if (is_at_end && !mesh.options().periodic[1]) return add_terms_at({mesh, p.level(), above});
    if (is_at_end) above[1] = 0;
    if (mesh.owner(p.level(), above, {}) < p.level()) add_terms_at({mesh, p.level(), above});
  });
  for (int component = 0; component < 2; ++component) {
    const auto [least, greatest] = std::ranges::minmax(terms[component]);
    Number expected = reduction == Reduction::min ? least : greatest;
    Number magnitude = std::max({Number{1}, -least, greatest});
    if (reduction == Reduction::sum) {
      expected = 0;
      for (const Number term : terms[component]) {
        expected += term;
        magnitude += std::abs(term);
      }
    }
    expect_close("result " + std::to_string(component), actual[component], expected, u.model.options().scalar,
                 magnitude);
  }
}

template <class T, int D, Reduction R>
void reduce(Scene& scene, const Fields& f) {
  std::array<T, 2> result{};
  if constexpr (R == Reduction::sum) result = reductions::total<T, D>(real<T, D>(*f[0]));
  if constexpr (R == Reduction::min) result = reductions::least<T, D>(real<T, D>(*f[0]));
  if constexpr (R == Reduction::max) result = reductions::greatest<T, D>(real<T, D>(*f[0]));
  expect_reduction<D>(scene, *f[0], R, {static_cast<Number>(result[0]), static_cast<Number>(result[1])});
}

/// `wish` gives 0, 1 or 2 for coarsen, keep or refine.
inline void tag_model(model::Mesh& mesh, const std::function<int(const model::Point&)>& wish) {
  constexpr std::array marks{model::Mark::coarsen, model::Mark::keep, model::Mark::refine};
  model::launch(mesh, {}, [&](const model::Point& p, Outputs /*none*/) {
    mesh.mark(mesh.tile_of(p.level(), p.index()), marks.at(wish(p)));
  });
}

/// One cell in so many has a wish other than to coarsen: about one in a block.
inline int random_rarity(Scene& scene) {
  const model::Mesh& mesh = scene.model_mesh();
  return static_cast<int>(mesh.leaf_cells() / mesh.block_count()) * scene.trial().integer(1, 6);
}

template <int D>
void tag_at_random(Scene& scene) {
  const auto salt = static_cast<unsigned>(scene.trial().bits());
  const auto rarity = static_cast<unsigned>(random_rarity(scene));
  reductions::at_random<D>(std::get<amr::Mesh<D>>(scene.real_mesh()), salt, rarity);
  tag_model(scene.model_mesh(), [&](const model::Point& p) { return formulae::random_wish<D>(p, salt, rarity); });
}

template <class T, int D>
void tag_outliers_and_regrid(Scene& scene, const Fields& f) {
  constexpr T most = std::numeric_limits<T>::max();
  const T threshold = most - (most / random_rarity(scene) * 2);
  reductions::outliers<T, D>(real<T, D>(*f[0]), threshold);
  tag_model(scene.model_mesh(),
            [&](const model::Point& p) { return formulae::outlier_wish<D>(ScalarIn(f[0]->model, p), threshold); });
  scene.regrid({});
}

}  // namespace property::twin_kernels
