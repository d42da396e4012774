// What a user's own program meets. The tests of the examples cover the flags, the run files and the signals.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <amr/app.hpp>

namespace {

namespace app = amr::app;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class Program : public testing::Test {
 protected:
  using Body = std::function<void(const app::RunFile&, const app::Output&)>;

  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "amr app XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  /// Returns the message of what `body` throws, if anything.
  [[nodiscard]] std::string run(std::vector<const char*> flags, const Body& body) const {
    flags.insert(flags.begin(), {"own", "--output", folder.c_str()});
    std::string message;
    const auto simulate = [&](const app::RunFile& file, const app::Output& output) {
      try {
        body(file, output);
      } catch (const amr::Error& error) {
        message = error.what();
      }
    };
    constexpr auto defaults = "time = {steps = 4, step = 0.25}\n[output]\npixels = 16\npictures = 1\n";
    EXPECT_EQ(app::run(static_cast<int>(flags.size()), flags.data(),
                       {.name = "own", .defaults = defaults, .simulate = simulate}),
              0);
    return message;
  }

  /// Takes all steps of the schedule.
  Body stepping(app::Subject subject) {
    return [this, watched = std::move(subject)](const app::RunFile& file, const app::Output& output) {
      const app::Schedule schedule = app::read_schedule(file, 1);
      app::Monitor monitor(mesh, schedule, output, watched);
      for (auto step = monitor.steps_taken() + 1; step <= schedule.steps; ++step) monitor.after_step(step);
      for (const std::string& name : watched.files) amr::write_file(mesh, output.folder / name, "own", {true});
    };
  }

  [[nodiscard]] std::set<std::string> files() const {
    std::set<std::string> names;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) names.insert(file.filename());
    return names;
  }

  std::filesystem::path folder;
  amr::Mesh<2> mesh{{.blocks = {1, 1}}};
  amr::Field<double, 2> u{mesh, "u"};
};

TEST_F(Program, RefusesTheFirstMeshAfterTheMonitor) {
  const auto late = [&](const app::RunFile& file, const app::Output& output) {
    const app::Monitor monitor(mesh, app::read_schedule(file, 1), output, {.state = {u}});
    app::build_first_mesh(mesh, [] {});
  };
  EXPECT_THAT(run({}, late), HasSubstr("has a Monitor already"));
  app::build_first_mesh(mesh, [] {});
}

TEST_F(Program, LibraryAddsTheOutputKeysThatTheDefaultsLack) {
  const auto check = [](const app::RunFile& /*file*/, const app::Output& output) {
    EXPECT_EQ((std::vector{output.pictures, output.pixels, output.snapshots, output.checkpoints}),
              (std::vector{1, 16, 4, 7}));
  };
  EXPECT_EQ(run({"--set", "output.checkpoints=7"}, check), "");
}

TEST(RunFile, TurnsAnOptionalTableOnWhenItIsNamed) {
  const app::RunFile defaults("[sun]\nenabled = false\ndate = '2000-01-01'\n[air]\nenabled = true\nwet = 1\n");
  const auto is_on = [&](const char* text, std::initializer_list<const char*> flags, const char* key = "sun.enabled") {
    app::RunFile file = defaults;
    file.load_text(text, "run.toml");
    for (const char* flag : flags) file.set(flag);
    return file.boolean(key);
  };
  EXPECT_FALSE(is_on("[air]\n[other]", {"air.wet=2"}));
  EXPECT_TRUE(is_on("[sun]", {}));
  EXPECT_TRUE(is_on("sun.date = 2024-02-29", {}));
  EXPECT_TRUE(is_on("sun.enabled = false", {"sun.date=2024-02-29"}));
  EXPECT_FALSE(is_on("[sun]\nenabled = false\ndate = 2024-02-29", {}));
  EXPECT_FALSE(is_on("[sun]", {"sun.enabled=false", "sun.date=2024-02-29"}));
  EXPECT_FALSE(is_on("air.enabled = false", {"air.wet=2"}, "air.enabled"));
}

TEST_F(Program, NeedsNoViewAndNoTotal) {
  EXPECT_EQ(run({}, stepping({.state = {u}})), "");
  EXPECT_THAT(files(), UnorderedElementsAre(".amrcc-files", "checkpoint.h5", "history.csv"));
  std::string header;
  std::getline(std::ifstream(folder / "history.csv"), header);
  EXPECT_EQ(header, "step,time,cells");
}

TEST_F(Program, RestartGivesBackTheStepAndTheTime) {
  EXPECT_EQ(run({}, stepping({.state = {u}})), "");
  const auto check = [&](const app::RunFile& file, const app::Output& output) {
    const app::Schedule schedule = app::read_schedule(file, 1);
    const app::Monitor monitor(mesh, schedule, output, {.state = {u}});
    EXPECT_EQ(schedule.steps, 6);
    EXPECT_EQ(monitor.steps_taken(), 4);
    EXPECT_EQ(monitor.time(), 1);
  };
  EXPECT_EQ(run({"--restart", "--set", "time.steps=6"}, check), "");
}

TEST_F(Program, OverwriteRemovesWhatTheEarlierRunWroteAndNothingElse) {
  EXPECT_EQ(run({}, stepping({.state = {u}, .views = {{u, {}, "a"}, {u, {}, "b"}}, .files = {"two\n\"lines\".txt"}})),
            "");
  EXPECT_THAT(files(), testing::IsSupersetOf({"a_0001.png", "b_0001.png", "snapshot_0004.hdf", "two\n\"lines\".txt"}));
  std::filesystem::create_directory(folder / "kept");
  for (const char* name : {"c_0001.png", "a_1.png", "kept/notes"}) std::ofstream(folder / name) << "the user's";
  std::ofstream(folder / ".amrcc-files", std::ios::app) << "\"kept/notes\"\n";
  EXPECT_EQ(run({"--overwrite"}, stepping({.state = {u}})), "");
  EXPECT_THAT(files(),
              UnorderedElementsAre(".amrcc-files", "checkpoint.h5", "history.csv", "c_0001.png", "a_1.png", "kept"));
  EXPECT_TRUE(std::filesystem::exists(folder / "kept/notes"));
}

TEST_F(Program, OverwriteWithoutAnInventoryRemovesTheFilesThatThisProgramWrites) {
  EXPECT_EQ(run({"--set", "output.pictures=4"}, stepping({.state = {u}, .views = {u}})), "");
  std::filesystem::remove(folder / ".amrcc-files");
  EXPECT_EQ(run({"--overwrite", "--set", "output.snapshots=0"}, stepping({.state = {u}, .views = {u}})), "");
  EXPECT_THAT(files(),
              UnorderedElementsAre(".amrcc-files", "checkpoint.h5", "history.csv", "u_0000.png", "u_0001.png"));
}

TEST_F(Program, SlipsOfItsAuthorAreNamed) {
  EXPECT_THAT(run({}, stepping({.state = {}})), HasSubstr("'state' is empty"));
  EXPECT_THAT(run({}, stepping({.state = {u}, .views = {u, u}})), HasSubstr("two views are called 'u'"));
  EXPECT_THAT(run({}, [](const app::RunFile& file, const app::Output&) { (void)file.boolean("model.fast"); }),
              HasSubstr("reads 'model.fast', which its defaults lack"));
  EXPECT_THAT(run({}, [](const app::RunFile& file, const app::Output&) { app::read_schedule(file, -1); }),
              HasSubstr("stability limit must be positive"));
  EXPECT_THAT(files(), testing::IsEmpty());

  const auto end_step = [&](app::Schedule schedule, std::int64_t step) {
    return run({"--overwrite"}, [&](const app::RunFile& /*file*/, const app::Output& output) {
      app::Monitor(mesh, schedule, output, {.state = {u}}).after_step(step);
    });
  };
  EXPECT_THAT(end_step({.steps = 2, .dt = 1, .end = 2}, 0), HasSubstr("step 1 is due"));
  EXPECT_THAT(end_step({.end = 2}, 1), HasSubstr("pass the time too"));
  EXPECT_THAT([] { const app::RunFile broken("\na = "); },
              testing::ThrowsMessage<amr::Error>(HasSubstr(":2: not valid TOML")));
}

}  // namespace
