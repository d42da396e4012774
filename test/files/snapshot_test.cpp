// The life of a series. The Python tests beside this one read what is in its files.
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include <amr/files.hpp>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "folder.hpp"
#include "kernels.amr.hpp"

namespace files {
namespace {

class Series : public InFolder {
 protected:
  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) found.insert(entry.path().filename());
    return found;
  }

  amr::Mesh<2> mesh = unit::three_levels();
  unit::Field u{mesh, "u"};
};

TEST_F(Series, HoldsTheFieldAsItWasAtTheCall) {
  amr::Snapshots calm(mesh, folder / "calm");
  calm.write(1, {u});
  calm.wait();
  {
    amr::Snapshots busy(mesh, folder / "busy");
    busy.write(1, {u});
    unit::add(u, 1);
    mesh.refine({3, 3});
    mesh.regrid();
  }
  EXPECT_EQ(contents(folder / "busy_0000.hdf"), contents(folder / "calm_0000.hdf"));
}

TEST_F(Series, RestartDropsTheSnapshotsAfterItsCheckpoint) {
  {
    amr::Snapshots first(mesh, folder / "run");
    first.write(0, {u});
    amr::save_checkpoint(folder / "state.h5", mesh, {{"series", first}});
    for (const int time : {1, 2, 3}) first.write(time, {u});
  }
  amr::Snapshots second(mesh, folder / "run");
  amr::load_checkpoint(folder / "state.h5", mesh, {{"series", second}});
  unit::expect_error({"time 0 must be later"}, [&] { second.write(0, {u}); });
  second.write(0.5, {u});
  second.wait();
  EXPECT_EQ(names(), (std::set<std::string>{"run.hdf.series", "run_0000.hdf", "run_0001.hdf", "state.h5"}));
  EXPECT_EQ(contents(folder / "run.hdf.series"), R"({
  "file-series-version": "1.0",
  "files": [
    {
      "name": "run_0000.hdf",
      "time": 0.0
    },
    {
      "name": "run_0001.hdf",
      "time": 0.5
    }
  ]
}
)");
}

TEST_F(Series, RestartReadsAnIndexInAnyLayout) {
  const std::filesystem::path stem = folder / "a\"b";
  {
    amr::Snapshots first(mesh, stem);
    first.write(1, {u});
    amr::save_checkpoint(folder / "state.h5", mesh, {{"series", first}});
  }
  // With the last snapshot deleted, only the index shows that the series is this run's.
  std::filesystem::remove(folder / "a\"b_0000.hdf");
  amr::Snapshots second(mesh, stem);
  const auto restart_with = [&](const std::string& index) {
    put(folder / "a\"b.hdf.series", index);
    amr::load_checkpoint(folder / "state.h5", mesh, {{"series", second}});
  };
  for (const char* index :
       {"", "[1]", R"({"files": [{"name": 1}]})", R"({"files": [{"name": "a\"b_0000.hdf", "time": 2}]})"})
    unit::expect_error({"not the series"}, [&] { restart_with(index); });
  // These would be another run's files, if the index did not list them.
  for (const char* later : {"a\"b_0001.hdf", "a\"b_0002.hdf"}) put(folder / later, "later");
  restart_with(R"({"file-series-version": "1.0", "files": [
  {"name": "a\u0022b_0000.hdf", "time": 1},
  {"name": "a\u0022b_0001.hdf", "time": 2},
  {"name": "a\u0022b_0002.hdf", "time": 1e+30}
]}
)");
  second.write(2, {u});
  second.wait();
  EXPECT_EQ(names(), (std::set<std::string>{"a\"b.hdf.series", "a\"b_0001.hdf", "state.h5"}));
}

TEST_F(Series, RestartReplacesOnlyItsOwnRun) {
  for (const char* stem : {"other", "own"}) {
    unit::add(u, 1);
    amr::Snapshots snapshots(mesh, folder / stem);
    amr::save_checkpoint(folder / "start.h5", mesh, {{"series", snapshots}});
    snapshots.write(0, {u});
    amr::save_checkpoint(folder / "later.h5", mesh, {{"series", snapshots}});
    snapshots.write(1, {u});
  }
  amr::Snapshots other(mesh, folder / "other");
  for (const char* file : {"start.h5", "later.h5"})
    unit::expect_error({"other.hdf.series", "not the series"},
                       [&] { amr::load_checkpoint(folder / file, mesh, {{"series", other}}); });

  put(folder / "own_0002.hdf", "notes");
  std::filesystem::remove(folder / "own_0000.hdf");
  amr::Snapshots own(mesh, folder / "own");
  amr::load_checkpoint(folder / "later.h5", mesh, {{"series", own}});
  unit::expect_error({"own_0002.hdf", "overwrite"}, [&] { own.write(1, {u}); });
  EXPECT_EQ(contents(folder / "own_0002.hdf"), "notes");
}

TEST_F(Series, RefusesEarlierOutputAndWhatVtkCannotTake) {
  put(folder / "run.hdf.series", "earlier");
  amr::Snapshots snapshots(mesh, folder / "run");
  unit::expect_error({"run.hdf.series", "overwrite"}, [&] { snapshots.write(0, {u}); });
  unit::expect_error({"two fields", "'u'"}, [&] { snapshots.write(0, {u, u}); });
  unit::expect_error({"'vtkGhostType'"}, [&] { snapshots.write(0, {unit::Field(mesh, "vtkGhostType")}); });
  unit::expect_error({"another mesh"}, [&] { snapshots.write(0, {unit::Field(unit::three_levels(), "v")}); });
  unit::expect_error({"not UTF-8"}, [&] { return amr::Snapshots(mesh, folder / "caf\xe9"); });
  unit::expect_error({"time is nan"}, [&] { snapshots.write(NAN, {u}); });
  EXPECT_EQ(names(), std::set<std::string>{"run.hdf.series"});
  EXPECT_EQ(contents(folder / "run.hdf.series"), "earlier");
}

TEST_F(Series, ALostLastSnapshotFailsTheProgram) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto lose_one = [&] {
    {
      amr::Snapshots snapshots(mesh, folder / "run");
      snapshots.write(0, {u});
      snapshots.wait();
      // A snapshot is listed in the index once it is written.
      std::filesystem::remove(folder / "run.hdf.series");
      std::filesystem::create_directories(folder / "run.hdf.series" / "in the way");
      snapshots.write(1, {u});
    }
    TearDown();
    std::exit(0);
  };
  EXPECT_EXIT(lose_one(), testing::ExitedWithCode(1), "the last snapshot is lost");
}

TEST_F(Series, AFileOfYourOwnReplacesNoOther) {
  put(folder / "theirs.txt", "observed");
  unit::expect_error({"theirs.txt", "overwrite"}, [&] { amr::write_file(mesh, folder / "theirs.txt", "new"); });
  for (const char* bytes : {"first", "second"}) amr::write_file(mesh, folder / "own.txt", bytes);
  EXPECT_EQ(contents(folder / "theirs.txt") + contents(folder / "own.txt"), "observedsecond");
}

TEST_F(Series, ACheckpointHoldsTheRowsThatStationsHaveNotGiven) {
  const std::vector<std::array<double, 2>> places{{0.1, 0.2}, {0.9, 0.5}};
  const auto record = [&](amr::Stations<double, 2>& stations) {
    unit::add(u, 1);
    stations.record(u);
  };
  {
    amr::Stations<double, 2> stations(mesh, places);
    record(stations);
    amr::save_checkpoint(folder / "state.h5", mesh, {u});
    record(stations);
    EXPECT_EQ(stations.take(), (std::vector<double>{1, 1, 2, 2}));
    amr::load_checkpoint(folder / "state.h5", mesh, {u});
    EXPECT_EQ(stations.take(), (std::vector<double>{1, 1}));
  }
  amr::load_checkpoint(folder / "state.h5", mesh, {u});
  amr::Stations<double, 2> made_later(mesh, places);
  record(made_later);
  EXPECT_EQ(made_later.take(), (std::vector<double>{1, 1, 2, 2}));
}

}  // namespace
}  // namespace files
