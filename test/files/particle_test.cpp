#include <gtest/gtest.h>

#include <cmath>

#include <amr/files.hpp>

#include "expect_error.hpp"
#include "folder.hpp"
#include "swarms.hpp"

namespace files {
namespace {

using swarm::Mote;
using swarm::Reaction;
using unit::expect_error;

class ParticleFiles : public InFolder {
 protected:
  static std::vector<amr::Kept> state_of(Reaction& run) {
    return {run.left, run.motes, {"step", run.step}, {"moment", run.moment}};
  }
  [[nodiscard]] std::filesystem::path file() const { return folder / "state.h5"; }

  amr::Mesh<2> square{{.blocks = {2, 2}, .block_cells = 4}};
};

TEST_F(ParticleFiles, ARestartGivesTheBitsOfAnUnbrokenRun) {
  Reaction unbroken(3);
  unbroken.run_to(11);
  amr::save_checkpoint(file(), unbroken.mesh, state_of(unbroken));
  unbroken.run_to(22);
  Reaction restarted(3);
  restarted.run_to(2);
  amr::load_checkpoint(file(), restarted.mesh, state_of(restarted));
  restarted.run_to(22);
  EXPECT_TRUE(restarted.numbers() == unbroken.numbers());
}

TEST_F(ParticleFiles, IdsGoOnAfterARestartWithoutParticles) {
  amr::Particles<Mote<2>> motes(square, "motes");
  motes.add(swarm::Chance(1).motes(square, 7));
  cull(motes, 1);
  amr::save_checkpoint(file(), square, {motes});
  amr::Particles<Mote<2>> loaded(square, "motes");
  loaded.add(Mote<2>{});
  amr::load_checkpoint(file(), square, {loaded});
  EXPECT_EQ(loaded.size(), 0);
  EXPECT_EQ(loaded.add(Mote<2>{}), 7);
}

TEST_F(ParticleFiles, WhatDoesNotFitIsNamedAndChangesNothing) {
  amr::Particles<Mote<2>> motes(square, "motes");
  constexpr double mass = 1234.5678;
  motes.add({swarm::Kind::heavy, {0.5, 0.5}, {NAN, 0}, mass, {}});
  amr::save_checkpoint(file(), square, {});
  expect_error({"it has no particles 'motes'"}, [&] { amr::load_checkpoint(file(), square, {motes}); });
  amr::save_checkpoint(file(), square, {motes});
  amr::Particles<swarm::Speck> specks(square, "motes");
  specks.add({3, {0, 0}});
  expect_error({"with a member 'id'", "'velocity'"}, [&] { amr::load_checkpoint(file(), square, {specks}); });
  EXPECT_EQ(specks.to_vector().at(0).id, 3);
  expect_error({"two sets of particles have the name"}, [&] { amr::save_checkpoint(file(), square, {motes, specks}); });
  expect_error({"need their mesh"}, [&] { amr::load_checkpoint(file(), {motes}); });

  std::string bytes = contents(file());
  expect_error({"id 0", "NaN"}, [&] { drift(motes, 1); });
  expect_error({"save_checkpoint", "id 0", "NaN"}, [&] { amr::save_checkpoint(file(), square, {motes}); });
  EXPECT_EQ(contents(file()), bytes);
  bytes.at(bytes.find(std::string(reinterpret_cast<const char*>(&mass), sizeof mass))) ^= 1;
  put(file(), bytes);
  expect_error({"the checksum of /particles/motes/members/mass is wrong"},
               [&] { amr::load_checkpoint(file(), square, {motes}); });
}

TEST_F(ParticleFiles, ASeriesHoldsFieldsOrOneSetOfParticles) {
  const amr::Particles<Mote<2>> motes(square, "motes");
  const amr::Particles<Mote<2>> specks(square, "specks");
  const amr::Field<double, 2> u(square, "u");
  amr::Snapshots series(square, folder / "run");
  series.write(0, motes);
  expect_error({"'motes' and fields from one series"}, [&] { series.write(1, {u}); });
  expect_error({"'motes' and particles 'specks' from one series"}, [&] { series.write(0, specks); });
}

}  // namespace
}  // namespace files
