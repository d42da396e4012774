#include <gtest/gtest.h>

#include "groups.hpp"
#include "particles/particles_state.hpp"
#include "swarms.hpp"

namespace ranks {
namespace {

using swarm::Mote;

TEST(Particles, HaveTheBitsOfOneRank) {
  for (const int kind : {1, 2}) {
    swarm::Reaction alone(kind, MPI_COMM_SELF);
    alone.run_to(22);
    const std::vector<double> expected = alone.numbers();
    in_groups_of(kind == 1 ? 7 : 4, [&](MPI_Comm group) {
      swarm::Reaction shared(kind, group);
      shared.run_to(22);
      EXPECT_TRUE(shared.numbers() == expected) << kind;
    });
  }
}

TEST(Particles, EachRankMayAddItsOwn) {
  const amr::Mesh<2> mesh({.blocks = {8, 8}, .block_cells = 4});
  amr::Particles<swarm::Speck> specks(mesh, "specks");
  specks.add({-1, {0.5, 0.5}});
  amr::with_values_of_each_rank([&] {
    EXPECT_EQ(specks.add(std::vector(amr::rank(), swarm::Speck{amr::rank(), {0.9 - (0.1 * amr::rank()), 0.3}})), 1);
  });
  std::vector<int> expected{-1};
  for (int rank = 0; rank < amr::ranks(); ++rank) expected.insert(expected.end(), rank, rank);
  std::vector<int> found;
  for (const swarm::Speck& speck : specks.to_vector()) found.push_back(speck.id);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(specks.ids().back(), std::ssize(expected) - 1);
}

TEST(Particles, CountInTheBalanceAsTheyMove) {
  swarm::Chance chance(6);
  const amr::Mesh<2> mesh({.blocks = {32, 32}, .block_cells = 4, .periodic = {true, true}});
  amr::Particles<Mote<2>> motes(mesh, "motes", {.cost = 20});
  std::vector<Mote<2>> crowd = chance.motes(mesh, 7000);
  for (Mote<2>& mote : crowd) mote = {mote.kind, {mote.position[0] / 3, mote.position[1] / 3}, {1, 0}, 1, {}};
  const auto own_share = [&] {
    const amr::detail::ParticlesState& state = *amr::detail::Internals::of(motes);
    std::int64_t work = 0;
    for (const int slot : state.routes().slots()) work += 16 + state.work_in(slot);
    return static_cast<double>(work) * amr::ranks() / ((32 * 32 * 16) + (20 * 7000));
  };
  motes.add(crowd);
  EXPECT_NEAR(own_share(), 1, 0.1);
  for (int step = 0; step < 32; ++step) drift(motes, 1.0 / 64);
  EXPECT_NEAR(own_share(), 1, 0.1);
}

}  // namespace
}  // namespace ranks
