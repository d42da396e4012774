#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "expect_error.hpp"
#include "swarms.hpp"

namespace swarm {
namespace {

using unit::expect_error;

class Refusals : public testing::Test {
 protected:
  Refusals() { motes.add(std::vector(5, resting)); }

  amr::Mesh<2> mesh{{.blocks = {4, 2}, .block_cells = 4, .levels = 2, .upper = {16, 8}, .periodic = {false, true}}};
  amr::Particles<Mote<2>> motes{mesh, "motes"};
  amr::Field<double, 2> real{mesh, "real"};
  amr::Field<Pair, 2> pair{mesh, "pair"};
  Mote<2> resting{Kind::light, {1, 1}, {0, 0}, 1, {}};
};

TEST_F(Refusals, APositionThatIsNaNNamesItsParticleAndNothingIsLost) {
  motes.add({Kind::light, {9, 1}, {1, NAN}, 1, {}});
  motes.add({Kind::light, {9, 1}, {4, 0}, 1, {}});
  expect_error({"swarm::drift<2>: the position of the particle with id 5 of 'motes' is NaN along axis 1"},
               [&] { drift(motes, 1); });
  EXPECT_EQ(motes.to_vector()[6].position[0], 13);
  mesh.refine({2, 0});
  mesh.regrid();
  expect_error({"id 5", "deposits in field", "NaN"}, [&] { weigh(motes, real, pair); });
  EXPECT_EQ(cull(motes, 5), 2);
  drift(motes, 0);
  EXPECT_EQ(motes.size(), 5);
}

TEST_F(Refusals, ABoundaryThatHasNoRule) {
  motes.add({Kind::light, {15, 1}, {2, 0}, 1, {}});
  expect_error({"id 5", "is 17 along axis 0, outside the mesh, which runs from 0 to 16", "set_boundary"},
               [&] { drift(motes, 1); });
  motes.set_boundary(0, amr::Side::upper, amr::reflecting());
  drift(motes, 0);
  EXPECT_EQ(motes.to_vector()[5].position[0], 15);
  EXPECT_EQ(motes.to_vector()[5].velocity[0], 2);
  motes.set_boundary(0, amr::Side::lower, amr::reflecting());
  expect_error({"id 5", "even after 64 reflections"}, [&] { drift(motes, 1e30); });
}

TEST_F(Refusals, RulesThatMakeNoSense) {
  const auto set = [&](int axis, const auto& rule) {
    return [&, axis] { motes.set_boundary(axis, amr::Side::lower, rule); };
  };
  expect_error({"axis 1 is periodic"}, set(1, amr::absorbing()));
  expect_error({"axis 2 is out of range"}, set(2, amr::absorbing()));
  expect_error({"mirrors the position by itself"}, set(0, amr::reflecting(&Mote<2>::position)));
  expect_error({"twice"}, set(0, amr::reflecting(&Mote<2>::velocity, &Mote<2>::velocity)));
  expect_error({"cost is -1"}, [&] { const amr::Particles<Speck> specks(mesh, "specks", {.cost = -1}); });
}

TEST_F(Refusals, AddingOneOutsideAddsNone) {
  std::vector more(4, resting);
  more[2].position[0] = -0.5;
  expect_error({"number 2 of those to add", "is -0.5 along axis 0"}, [&] { motes.add(more); });
  more[2].position = {1, INFINITY};
  expect_error({"number 2", "is infinite along axis 1"}, [&] { motes.add(more); });
  EXPECT_EQ(motes.add(resting), 5);
  EXPECT_EQ(motes.size(), 6);
}

TEST_F(Refusals, WhatAFunctionDoesWrongNamesTheParticle) {
  motes.add({Kind::light, {1, 1}, {5.6, 1}, INFINITY, {}});
  motes.add({Kind::light, {1, 1}, {-1.6, 1}, NAN, {}});
  expect_error({"id 5 of 'motes' samples field 'real'", "more than 1 cell", "amr::reach"}, [&] { peek(motes, real); });
  expect_error({"id 5", "an amount that is NaN or infinite in field"}, [&] { weigh(motes, real, pair); });
  expect_error({"id 3", "table 'masses'"}, [&] { look_up(motes, std::vector{1.0, 2.0, 3.0}); });
  look_up(motes, std::vector(7, 4.0));
  EXPECT_EQ(motes.to_vector()[6].mass, 4);
}

TEST_F(Refusals, PairsThatMakeNoSense) {
  const amr::Mesh<2> other({.blocks = {1, 1}});
  const amr::Field<double, 2> foreign(other, "foreign");
  expect_error({"field 'foreign' and particles 'motes' are on different meshes"}, [&] { peek(motes, foreign); });
  amr::Field<double, 2> confined(amr::Region<2>(mesh, [](const std::array<int, 2>& root) { return root[0] == 0; }),
                                 "confined");
  expect_error({"field 'confined' is confined to a region"}, [&] { weigh(motes, confined, pair); });
  const auto in_a_step = [&](const std::function<void()>& call) {
    return [&, call] { amr::subcycle({real}, 0, 1, [&](double, double) { call(); }); };
  };
  expect_error({"subcycle", "swarm::drift<2>, which runs on particles"}, in_a_step([&] { drift(motes, 1); }));
  expect_error({"subcycle", "particles.add"}, in_a_step([&] { motes.add(resting); }));

  const amr::Mesh<3> cube({.blocks = {1, 1, 1}});
  amr::Particles<Mote<3>> none(cube, "none");
  expect_error({"there are no particles 'none', so they have no minimum"}, [&] { lightest(none); });
  const amr::Particles<Mote<3>> taken = std::move(none);
  // NOLINTNEXTLINE(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  expect_error({"moved from"}, [&] { lightest(none); });
}

}  // namespace
}  // namespace swarm
