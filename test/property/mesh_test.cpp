// What does not depend on a field's type agrees with the model: regrids, Points, and sums that write.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compare.hpp"
#include "kernels/formulae.hpp"
#include "meshes.hpp"
#include "model/accessors.hpp"
#include "model/launch.hpp"
#include "points.amr.hpp"
#include "reductions.amr.hpp"
#include "scene.hpp"
#include "subjects.hpp"
#include "trial.hpp"

namespace property {
namespace {

using model::Number;
using points::Shift;
using points::Topic;

/// Without fields, a mesh can be large enough for five levels and a buffer.
MeshRecipe wide_mesh(Trial& trial, int dimensions) {
  model::MeshOptions options{.dimensions = dimensions, .levels = trial.integer(1, 5)};
  const int splits = trial.chance(0.5) ? trial.integer(0, std::min(options.levels - 1, dimensions == 2 ? 4 : 3)) : 0;
  options.max_block_cells = options.block_cells << (options.levels - 1 - splits);
  options.start_level = trial.chance(0.3) ? trial.integer(0, options.levels - 1) : 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    options.blocks[axis] = trial.integer(1, std::max(2, (dimensions == 2 ? 14 : 7) >> splits));
    options.periodic[axis] = trial.chance(0.5);
  }
  return {"wide", options, {}};
}

amr::RegridOptions random_regrid(Trial& trial) {
  return {.buffer = trial.pick(std::array{0, 0, 0, 1, 1, 2, 5}), .coarsen = trial.chance(0.8)};
}

model::Value model_answer(const model::Point& p, const points::Question& question, const Centring& centring,
                          int dimensions) {
  if (question.topic == Topic::near_level_jump) return {p.near_level_jump(question.distance) ? 1.0L : 0.0L};
  if (question.topic == Topic::level_and_volume) return {static_cast<Number>(p.level()), p.volume()};
  model::Value by_axis{};
  for (int axis = 0; axis < dimensions; ++axis) {
    if (question.topic == Topic::position) by_axis[axis] = p.position(axis, centring.nodal);
    if (question.topic == Topic::spacing) by_axis[axis] = p.spacing(axis);
    if (question.topic == Topic::index) by_axis[axis] = p.index(axis);
    if (question.topic == Topic::at_boundary)
      by_axis[axis] =
          (p.at_boundary(axis, false, centring.nodal) ? 1 : 0) + (p.at_boundary(axis, true, centring.nodal) ? 2 : 0);
  }
  return by_axis;
}

template <int D>
void expect_answer(Scene& scene, Twin& out, Topic topic, Shift shift, int distance) {
  const Centring centring = scene.trial().pick(centrings(D));
  const int axis = scene.trial().integer(0, D - 1);
  model::Index offset = shift == Shift::none ? model::Index{} : scene.random_offset(6);
  if (shift == Shift::one_axis) offset = model::with({}, axis, offset[axis]);
  const points::Question question{topic, shift, offset, axis, centring.real, distance};
  scene.trial().note("ask topic " + std::to_string(static_cast<int>(topic)) + " at " + to_string(offset) + " for " +
                     centring.name + ", distance " + std::to_string(distance));

  points::ask<D>(real<points::Answer, D>(out), question);
  model::launch(scene.model_mesh(), {&out.model}, [&](const model::Point& p, std::span<model::Value> outputs) {
    outputs[0] = model_answer(p.shifted(offset), question, centring, D);
  });
  expect_same_data(scene, out);
}

template <int D>
void expect_answers(Scene& scene) {
  const FieldType type = field_type<points::Answer, D>();
  Twin& out = scene.add_field(type, scene.trial().pick(placements(type)));
  constexpr std::array shifts{Shift::none, Shift::all_axes, Shift::one_axis};
  for (const Topic topic : {Topic::position, Topic::spacing, Topic::index, Topic::at_boundary, Topic::level_and_volume})
    expect_answer<D>(scene, out, topic, scene.trial().pick(shifts), 0);
  for (const Shift shift : {Shift::none, scene.trial().pick(shifts)})
    expect_answer<D>(scene, out, Topic::near_level_jump, shift, scene.trial().integer(0, 4));
}

template <int D>
void expect_tally(Scene& scene) {
  Twin& u = scene.add_random_field(field_type<float, D>());
  Twin& visits = scene.add_random_field(field_type<std::int64_t, D>());
  Twin& v = scene.add_random_field(field_type<float, D>());
  const auto actual = reductions::tally<D>(real<float, D>(u), real<std::int64_t, D>(visits), real<float, D>(v));

  Number remainders = 0;
  model::launch(scene.model_mesh(), {&visits.model, &v.model}, [&](const model::Point& p, std::span<model::Value> out) {
    ++out[0][0];
    out[1][0] = formulae::at<D>(model::In<Number>(u.model, p), 4, -1, 4);
    if (p.is_cell()) remainders += static_cast<std::int64_t>(out[0][0]) % 1000;
  });
  expect_close("the count of cells", actual[0], scene.model_mesh().leaf_cells(), model::Scalar::int64, 0);
  expect_close("the sum", actual[1], remainders, model::Scalar::int64, 0);
  expect_same_data(scene, visits);
  expect_same_data(scene, v);
}

class Meshes : public testing::TestWithParam<int> {
 protected:
  static int dimensions() { return GetParam(); }
  static int trials(int in_2d, int in_3d) { return dimensions() == 2 ? in_2d : in_3d; }
};

TEST_P(Meshes, RegridFollowsMarks) {
  check(trials(300, 40), [](Trial& trial) {
    Scene scene(trial, wide_mesh(trial, dimensions()));
    for (int round = 0; round < 10; ++round) {
      if (trial.chance(0.9)) scene.mark_at_random();
      scene.regrid(random_regrid(trial));
    }
  });
}

TEST_P(Meshes, RegridFollowsTheStrongestOfTagsAndMarks) {
  check(trials(150, 40), [](Trial& trial) {
    Scene scene(trial, random_mesh(trial, dimensions()));
    for (int round = 0; round < 6; ++round) {
      for (int marking = trial.integer(1, 3); marking > 0; --marking) {
        if (trial.chance(0.7))
          tag_at_random(scene);
        else
          scene.mark_at_random();
      }
      scene.regrid(random_regrid(trial));
    }
  });
}

TEST_P(Meshes, PointsKnowWhereTheyAre) {
  check(trials(60, 12), [](Trial& trial) {
    Scene scene(trial, any_mesh(trial, dimensions()));
    (dimensions() == 2 ? expect_answers<2> : expect_answers<3>)(scene);
  });
}

TEST_P(Meshes, ASumThatWritesCountsCellsAndVisitsEachPointOnce) {
  check(trials(150, 30), [](Trial& trial) {
    Scene scene(trial, any_mesh(trial, dimensions()));
    (dimensions() == 2 ? expect_tally<2> : expect_tally<3>)(scene);
  });
}

INSTANTIATE_TEST_SUITE_P(Property, Meshes, testing::Values(2, 3), testing::PrintToStringParamName());

TEST(LargeBlocks, PointsKnowWhereTheyAre) {
  const std::vector<MeshRecipe> meshes = meshes_of_every_edge(2);
  check(static_cast<int>(meshes.size()), [&](Trial& trial) {
    Scene scene(trial, trial.in_turn(meshes));
    expect_answers<2>(scene);
  });
}

}  // namespace
}  // namespace property
