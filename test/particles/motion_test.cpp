#include <gtest/gtest.h>
#include <omp.h>

#include <cmath>
#include <map>

#include "swarms.hpp"

namespace swarm {
namespace {

/// The same run on the host. The upper boundary of the last axis is open, and the others reflect.
template <int D>
struct Model {
  void drift(const amr::MeshOptions<D>& options, double dt) {
    for (auto& [id, mote] : motes)
      for (int axis = 0; axis < D; ++axis) {
        double& at = mote.position[axis] += dt * mote.velocity[axis];
        const double lower = options.lower[axis];
        const double upper = options.upper[axis];
        if (options.periodic[axis]) at += at < lower ? upper - lower : (at >= upper ? lower - upper : 0);
        if (at >= lower && (at <= upper || axis == D - 1)) continue;
        at = (2 * (at < lower ? lower : upper)) - at;
        mote.velocity[axis] = -mote.velocity[axis];
      }
    std::erase_if(motes, [&](const auto& entry) { return entry.second.position.back() > options.upper.back(); });
  }

  std::map<std::int64_t, Mote<D>> motes;
};

template <int D>
void compare_with_model(int kind) {
  Chance chance(30 + kind);
  amr::Mesh<D> mesh(chance.options<D>(kind));
  amr::Particles<Mote<D>> motes(mesh, "motes");
  reflect_everywhere(motes, mesh);
  if (!mesh.options().periodic.back()) motes.set_boundary(D - 1, amr::Side::upper, amr::absorbing());
  Model<D> model;
  std::int64_t next_id = 0;
  for (int step = 0; step < 40; ++step) {
    if (step % 10 == 0) {
      const std::vector<Mote<D>> more = chance.motes(mesh, step == 10 ? 5000 : 50);
      ASSERT_EQ(motes.add(more), next_id);
      for (const Mote<D>& mote : more) model.motes[next_id++] = mote;
    }
    if (step % 3 == 0) chance.change(mesh);
    if (step % 8 == 7) {
      const std::int64_t removed = cull(motes, step);
      ASSERT_EQ(removed, std::erase_if(model.motes, [&](const auto& entry) { return entry.first % step == 0; }));
    }
    const double dt = step % 4 == 0 ? 0.9 : 0.02;
    drift(motes, dt);
    model.drift(mesh.options(), dt);
    ASSERT_EQ(motes.size(), std::ssize(model.motes));
  }

  cull(motes, 1 << 30);
  model.motes.erase(0);
  const std::vector<Mote<D>> found = motes.to_vector();
  const std::vector<std::int64_t> ids = motes.ids();
  ASSERT_EQ(found.size(), model.motes.size());
  ASSERT_GT(found.size(), 100);
  for (std::size_t at = 0; const auto& [id, mote] : model.motes) {
    ASSERT_EQ(ids[at], id);
    for (int axis = 0; axis < D; ++axis) ASSERT_NEAR(found[at].position[axis], mote.position[axis], 1e-13);
    ASSERT_EQ(found[at].velocity, mote.velocity);
    ASSERT_EQ(found[at].kind, mote.kind);
    if (at % 16 == 0) {
      ASSERT_EQ(found[at].seen.whole, mesh.level_at(mote.position));
    }
    ++at;
  }
}

TEST(Motion, FollowsAPlainLoopThroughRegridsAndBoundaries) {
  for (int kind = 0; kind < 4; ++kind) {
    SCOPED_TRACE(kind);
    compare_with_model<2>(kind);
    compare_with_model<3>(kind);
  }
}

TEST(Motion, AFastParticleWrapsAndBouncesManyTimes) {
  const amr::Mesh<2> mesh({.blocks = {2, 2}, .block_cells = 4, .periodic = {true, false}});
  amr::Particles<Mote<2>> motes(mesh, "motes");
  reflect_everywhere(motes, mesh);
  motes.add({Kind::light, {-2.75, 0.25}, {1000.5, 3.5}, 1, {}});
  motes.add({Kind::light, {0, 1}, {-1e-300, 0}, 1, {}});
  drift(motes, 1);
  const std::vector<Mote<2>> found = motes.to_vector();
  EXPECT_EQ(found[0].position, (Vector<2>{0.75, 0.25}));
  EXPECT_EQ(found[0].velocity, (Vector<2>{1000.5, -3.5}));
  EXPECT_EQ(found[1].position, (Vector<2>{0, 1}));
}

TEST(Motion, ParticlesOnASurfaceFollowItsMeshAndOutliveIt) {
  Chance chance(4);
  std::optional<amr::Mesh<3>> mesh(chance.options<3>(3));
  amr::Particles<Mote<2>> motes(mesh->surface(), "motes");
  motes.add(chance.motes(mesh->surface(), 100));
  chance.refine(*mesh);
  cull(motes, 1000);
  for (const Mote<2>& mote : motes.to_vector()) ASSERT_EQ(mote.seen.whole, mesh->surface().level_at(mote.position));
  mesh.reset();
  EXPECT_EQ(cull(motes, 1), 99);
}

TEST(Reductions, AgreeWithAPlainLoop) {
  Chance chance(5);
  amr::Mesh<3> mesh(chance.options<3>(1));
  amr::Particles<Mote<3>> motes(mesh, "motes");
  EXPECT_EQ(mass_and_moment(motes), (std::array{0.0, 0.0}));
  const std::vector<Mote<3>> start = chance.motes(mesh, 9000);
  motes.add(start);
  std::array<long double, 2> sums{};
  for (const Mote<3>& mote : start) sums = {sums[0] + mote.mass, sums[1] + (mote.mass * mote.position[0])};
  EXPECT_NEAR(mass_and_moment(motes)[0], static_cast<double>(sums[0]), 1e-11);
  EXPECT_NEAR(mass_and_moment(motes)[1], static_cast<double>(sums[1]), 1e-11);
  EXPECT_EQ(lightest(motes), static_cast<float>(std::ranges::min(start, {}, &Mote<3>::mass).mass));
  EXPECT_EQ(last_id(motes), 8999);
}

TEST(Reductions, ATagMarksTheBlocksOfItsParticles) {
  amr::Mesh<3> mesh({.blocks = {3, 1, 1}, .block_cells = 4, .levels = 3, .start_level = 1, .upper = {3, 1, 1}});
  amr::Particles<Mote<3>> motes(mesh, "motes");
  for (const auto& [x, mass] : {std::pair(0.2, 1.0), {0.3, 3.0}, {0.4, 1.0}, {2.5, 1.0}})
    motes.add({Kind::light, {x, 0.5, 0.5}, {}, mass, {}});
  heavier_than(motes, 2);
  mesh.regrid();
  for (int root = 0; root < 3; ++root) EXPECT_EQ(mesh.level({root, 0, 0}), 2 - root);
}

TEST(Bits, DoNotDependOnTheThreads) {
  const int threads = omp_get_max_threads();
  std::vector<std::vector<double>> results;
  for (const int count : {1, 3}) {
    omp_set_num_threads(count);
    Reaction reaction(1);
    reaction.run_to(24);
    results.push_back(reaction.numbers());
  }
  omp_set_num_threads(threads);
  EXPECT_TRUE(results[0] == results[1]);
}

}  // namespace
}  // namespace swarm
