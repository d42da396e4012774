#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <amr/files.hpp>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "folder.hpp"
#include "kernels.amr.hpp"

namespace files {
namespace {

using amr::Side;
using unit::expect_error;
using unit::Field;
using Checkpoint = InFolder;

/// A bit of everything that a checkpoint holds. The files in stored/ are ones after `begin`, so this must not change.
/// In version2.h5 the largest edge is 8.
struct Model {
  int largest_edge = 256;
  amr::Mesh<2> mesh{{.blocks = {3, 2},
                     .block_cells = 4,
                     .levels = 3,
                     .upper = {3, 2},
                     .periodic = {true, false},
                     .max_block_cells = largest_edge}};
  Field u{mesh, "u"};
  Field v{mesh, "v/速度 \"1\", %2F", {.centring = amr::node}};
  amr::Field<std::array<std::int64_t, 2>, 2> counts{mesh, ".", {.centring = amr::face(1)}};
  double time = 0;
  int step = 0;
  bool flag = false;
  std::string words{};
  std::vector<float> history{};
  std::array<std::uint64_t, 2> seed{};

  std::vector<amr::Kept> kept() {
    return {
        u, v, counts, {"time", time}, {"step", step}, {"", flag}, {"a/b", words}, {"history", history}, {"seed", seed}};
  }

  void begin() {
    for (int round = 0; round < 2; ++round) {
      mesh.refine({0, 1});
      mesh.regrid();
    }
    mesh.coarsen({0, 1});
    mesh.refine({2, 0});
    u.set_boundary(1, Side::lower, amr::neumann(0.25));
    counts.set_boundary(1, Side::upper, amr::dirichlet((std::int64_t{1} << 60) + 1), 1);
    std::vector<std::array<std::int64_t, 2>> numbers = counts.to_array(2);
    for (std::int64_t at = 0; auto& pair : numbers) pair = {at, -at}, ++at;
    counts.from_array(numbers, 2);
    unit::ramp(u, 1);
    unit::ramp(v, 2);
    unit::slope(amr::dirichlet(v, 1, Side::upper), amr::node, 0.5);
    unit::slope(amr::neumann(u, 1, Side::upper), amr::cell, 2);
    time = 0.1, step = 7, flag = true, words = "二,\n", history = {1, 2, 3}, seed = {~std::uint64_t{0}, 5};
  }

  void advance() {
    for (int round = 0; round < 2; ++round) {
      unit::stir(u, v);
      unit::stir(v, u);
      mesh.regrid();
    }
  }
};

void expect_same(const Model& a, const Model& b) {
  ASSERT_EQ(unit::levels_of(a.mesh), unit::levels_of(b.mesh));
  for (int level = 0; level < 3; ++level) {
    EXPECT_TRUE(a.u.to_array(level) == b.u.to_array(level));
    EXPECT_TRUE(a.v.to_array(level) == b.v.to_array(level));
    EXPECT_TRUE(a.counts.to_array(level) == b.counts.to_array(level));
  }
  EXPECT_EQ(std::tie(a.time, a.step, a.flag, a.words, a.history, a.seed),
            std::tie(b.time, b.step, b.flag, b.words, b.history, b.seed));
}

TEST_F(Checkpoint, AConfinedFieldKeepsItsBlocksAndItsRegion) {
  const auto columns = [](const amr::Mesh<2>& mesh, int count) {
    return Field(amr::Region<2>(mesh, [&](const auto& block) { return block[0] < count; }), "u", {amr::node});
  };
  for (const int count : {0, 2}) {
    amr::Mesh<2> mesh = unit::three_levels();
    Field saved = columns(mesh, count);
    unit::fill_with_noise(saved, 2, 1);
    const auto file = folder / std::to_string(count);
    amr::save_checkpoint(file, mesh, {saved});

    amr::Mesh<2> other(mesh.options());
    Field loaded = columns(other, count);
    amr::load_checkpoint(file, other, {loaded});
    EXPECT_TRUE(loaded.to_array(2) == saved.to_array(2));
    for (Field& wrong : std::array{columns(other, 3), Field(other, "u", {amr::node})})
      expect_error({"field 'u' has another region"}, [&] { amr::load_checkpoint(file, other, {wrong}); });
  }
}

TEST_F(Checkpoint, ContinuesToTheBitWithBoundariesAndMarks) {
  Model unbroken;
  unbroken.begin();
  unit::fill_with_noise(unbroken.v, 2, 1);
  amr::save_checkpoint(folder / "new/state.h5", unbroken.mesh, unbroken.kept());
  Model restarted;
  Field unlisted(restarted.mesh, "unlisted");
  unit::add(unlisted, 3);
  amr::load_checkpoint(folder / "new/state.h5", restarted.mesh, restarted.kept());
  expect_same(unbroken, restarted);
  EXPECT_EQ(unit::total(unlisted), 3 * restarted.mesh.leaf_cells());

  const std::vector<int> before = unit::levels_of(restarted.mesh);
  unbroken.advance();
  restarted.advance();
  EXPECT_NE(unit::levels_of(restarted.mesh), before);
  expect_same(unbroken, restarted);
}

TEST_F(Checkpoint, OfVersion1StillOpens) {
  Model fresh;
  fresh.begin();
  Model loaded;
  amr::load_checkpoint(STORED_FILES "/version1.h5", loaded.mesh, loaded.kept());
  EXPECT_EQ(unit::levels_of(loaded.mesh), (std::vector{1, 1, 1, 2, 1, 1}));
  EXPECT_EQ(loaded.u.at({0.5, 1.5}), 1.5);
  expect_same(fresh, loaded);
  fresh.advance();
  loaded.advance();
  expect_same(fresh, loaded);
}

TEST_F(Checkpoint, OfVersion1OpensInAMeshWhoseBlocksSplit) {
  Model whole;
  whole.begin();
  for (const int edge : {4, 8}) {
    Model split{edge};
    amr::load_checkpoint(STORED_FILES "/version1.h5", split.mesh, split.kept());
    EXPECT_EQ(split.mesh.block_count(), edge == 4 ? 36 : 9);
    expect_same(whole, split);
    // The marks hold for every part of a block.
    split.mesh.regrid();
    EXPECT_EQ(unit::levels_of(split.mesh), (std::vector{1, 1, 2, 1, 1, 1}));
    EXPECT_EQ(split.mesh.leaf_cells(), (5 * 64) + 256);
  }
}

TEST_F(Checkpoint, OfVersion2StillOpens) {
  Model fresh{8};
  fresh.begin();
  Model loaded{8};
  amr::load_checkpoint(STORED_FILES "/version2.h5", loaded.mesh, loaded.kept());
  EXPECT_EQ(loaded.mesh.block_count(), 9);
  expect_same(fresh, loaded);
  fresh.advance();
  loaded.advance();
  expect_same(fresh, loaded);

  Model larger{16};
  expect_error({"max_block_cells of 8", "16"},
               [&] { amr::load_checkpoint(STORED_FILES "/version2.h5", larger.mesh, larger.kept()); });
}

TEST_F(Checkpoint, OfAForestContinuesToTheBitWithTheMarksOfSingleBlocks) {
  Model unbroken{4};
  unbroken.begin();
  unbroken.advance();
  unbroken.mesh.refine_at({1.1, 1.9});
  amr::save_checkpoint(folder / "state.h5", unbroken.mesh, unbroken.kept());
  Model restarted{4};
  amr::load_checkpoint(folder / "state.h5", restarted.mesh, restarted.kept());
  const std::int64_t before = restarted.mesh.block_count();
  unbroken.advance();
  restarted.advance();
  EXPECT_EQ(restarted.mesh.block_count(), before + 3);
  expect_same(unbroken, restarted);
}

TEST_F(Checkpoint, GivesValuesWithoutAMesh) {
  std::string words;
  amr::load_checkpoint(STORED_FILES "/version1.h5", {{"a/b", words}});
  EXPECT_EQ(words, "二,\n");
}

TEST_F(Checkpoint, RefusesWhatDoesNotFitByName) {
  const std::filesystem::path file = STORED_FILES "/version1.h5";
  Model run;
  const auto refuses = [&](unit::Phrases phrases, amr::Kept last) {
    expect_error(phrases, [&] { amr::load_checkpoint(file, run.mesh, {run.counts, {"step", run.step}, last}); });
  };
  const amr::Field<float, 2> floats(run.mesh, "u");
  refuses({"version1.h5", "field 'u'", "1 double", "1 float"}, floats);
  const amr::Field<std::array<double, 2>, 2> pairs(run.mesh, "u");
  refuses({"field 'u'", "2 doubles"}, pairs);
  const Field faces(run.mesh, "u", {.centring = amr::face(0)});
  refuses({"field 'u'", "centring"}, faces);
  const Field unknown(run.mesh, "w");
  refuses({"no field 'w'", "'u'"}, unknown);
  refuses({"no value 'Time'", "'time'"}, {"Time", run.time});
  refuses({"value 'time'", "1 double", "1 32-bit integer"}, {"time", run.step});
  std::array<float, 2> two{};
  refuses({"value 'history'", "3 floats", "2 floats"}, {"history", two});
  refuses({"'time' is a constant"}, {"time", 1.0});
  refuses({"two fields", "'.'"}, run.counts);

  amr::MeshOptions<2> options = run.mesh.options();
  options.upper[1] = 2.5;
  amr::Mesh<2> taller(options);
  expect_error({"another mesh", "'upper' is {3, 2}", "{3, 2.5}"}, [&] { amr::load_checkpoint(file, taller, {}); });
  amr::Mesh<3> cube({.blocks = {3, 2, 1}});
  expect_error({"another mesh", "'blocks'"}, [&] { amr::load_checkpoint(file, cube, {}); });
  expect_error({"field 'u' is on another mesh"}, [&] { amr::load_checkpoint(file, taller, {run.u}); });

  put(folder / "text", "[mesh]\n");
  put(folder / "empty", "");
  expect_error({"absent", "No such file"}, [&] { amr::load_checkpoint(folder / "absent", run.mesh, {}); });
  expect_error({"not an HDF5 file"}, [&] { amr::load_checkpoint(folder / "text", run.mesh, {}); });
  expect_error({"is empty"}, [&] { amr::load_checkpoint(folder / "empty", run.mesh, {}); });
  expect_error({"directory"}, [&] { amr::load_checkpoint(folder, run.mesh, {}); });
  expect_same(run, Model());
}

TEST_F(Checkpoint, DamageIsRefusedAndChangesNothing) {
  const std::string whole = contents(STORED_FILES "/version1.h5");
  Model good;
  good.begin();
  const Model untouched;
  int refused = 0;
  for (std::size_t at = 0; at < whole.size(); at += 307) {
    std::string altered = whole;
    altered[at] = static_cast<char>(altered[at] ^ (1 << (at % 8)));
    put(folder / "altered.h5", altered);
    Model run;
    try {
      amr::load_checkpoint(folder / "altered.h5", run.mesh, run.kept());
      expect_same(run, good);  // the bit was padding
    } catch (const amr::Error& error) {
      EXPECT_NE(std::string(error.what()).find("altered.h5"), std::string::npos) << error.what();
      expect_same(run, untouched);
      ++refused;
    }
  }
  EXPECT_GT(refused, whole.size() / 307 / 2);

  Model run;
  for (const std::size_t size : {std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
    put(folder / "cut.h5", whole.substr(0, size));
    expect_error({"cut.h5", "truncated"}, [&] { amr::load_checkpoint(folder / "cut.h5", run.mesh, run.kept()); });
  }
  expect_same(run, untouched);
}

TEST_F(Checkpoint, ReplacesOnlyItsOwnRunsFile) {
  Model run;
  for (const char* name : {"earlier.h5", "restarted.h5"})
    std::filesystem::copy(STORED_FILES "/version1.h5", folder / name);
  expect_error({"earlier.h5", "overwrite"}, [&] { amr::save_checkpoint(folder / "earlier.h5", run.mesh, {}); });
  EXPECT_EQ(contents(folder / "earlier.h5"), contents(STORED_FILES "/version1.h5"));
  amr::save_checkpoint(folder / "earlier.h5", run.mesh, {}, {.overwrite = true});
  amr::save_checkpoint(folder / "earlier.h5", run.mesh, {{"step", 3}});
  amr::load_checkpoint(folder / "earlier.h5", run.mesh, {{"step", run.step}});
  EXPECT_EQ(run.step, 3);

  amr::load_checkpoint(folder / "restarted.h5", run.mesh, {});
  amr::save_checkpoint(folder / "restarted.h5", run.mesh, {});
  expect_error({"not a plain file"}, [&] { amr::save_checkpoint(folder, run.mesh, {}, {.overwrite = true}); });
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 2);
}

TEST_F(Checkpoint, OfSeveralMebibytesComesBackWhole) {
  amr::Mesh<2> mesh({.blocks = {15, 11}, .block_cells = 64});
  Field u(mesh, "u");
  unit::ramp(u, 1);
  const std::vector<double> saved = u.to_array(0);
  amr::save_checkpoint(folder / "large.h5", mesh, {u});
  unit::add(u, 1);
  amr::load_checkpoint(folder / "large.h5", mesh, {u});
  EXPECT_TRUE(u.to_array(0) == saved);
}

}  // namespace
}  // namespace files
