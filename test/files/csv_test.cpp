#include <gtest/gtest.h>

#include <cmath>

#include <amr/files.hpp>

#include "expect_error.hpp"
#include "fixtures.hpp"
#include "folder.hpp"
#include "kernels.amr.hpp"

namespace files {
namespace {

using Csv = InFolder;

TEST_F(Csv, NamesStayTextAndNumbersExact) {
  const amr::Mesh<2> mesh({.blocks = {1, 1}});
  amr::CsvLog log(mesh, folder / "log.csv", {"a,b", "say \"x\"", "温度/s", "=1+1", "two\nlines"});
  log.write({100000, 0.1 + 0.2, -1e-300, NAN, -0.0});
  unit::expect_error({"log.csv", "5 columns", "2 numbers"}, [&] { log.write({1, 2}); });
  EXPECT_EQ(contents(folder / "log.csv"),
            "\"a,b\",\"say \"\"x\"\"\",温度/s,'=1+1,\"two\nlines\"\n100000,0.30000000000000004,-1e-300,nan,-0\n");
}

TEST_F(Csv, RestartDropsTheRowsAfterItsCheckpoint) {
  amr::Mesh<2> mesh({.blocks = {1, 1}});
  amr::CsvLog first(mesh, folder / "log.csv", {"n"});
  first.write({1});
  amr::save_checkpoint(folder / "state.h5", mesh, {{"log", first}});
  first.write({222});
  put(folder / "other.csv", "n\n5\n6\n");

  const auto restart = [&](const char* name, bool overwrite) {
    amr::CsvLog log(mesh, folder / name, {"n"}, {overwrite});
    amr::load_checkpoint(folder / "state.h5", mesh, {{"log", log}});
    log.write({2});
    return contents(folder / name);
  };
  EXPECT_EQ(restart("log.csv", false), "n\n1\n2\n");
  EXPECT_EQ(restart("new.csv", false), "n\n2\n");
  unit::expect_error({"other.csv", "not the table"}, [&] { restart("other.csv", false); });
  unit::expect_error({"other.csv", "exists"}, [&] { amr::CsvLog(mesh, folder / "other.csv", {"n"}).write({1}); });
  EXPECT_EQ(contents(folder / "other.csv"), "n\n5\n6\n");
  EXPECT_EQ(restart("other.csv", true), "n\n2\n");
}

TEST_F(Csv, OfALineAndOfAProfile) {
  const amr::Mesh<2> mesh({.blocks = {1, 1}, .block_cells = 4});
  unit::Field u(mesh, "u,1", {.centring = amr::face(0)});
  unit::ramp(u, 1);
  amr::write_csv(folder / "line.csv", amr::slice(u, 1, 0.3));
  EXPECT_EQ(contents(folder / "line.csv"), "x,\"u,1\"\n0,1.125\n0.25,1.375\n0.5,1.625\n0.75,1.875\n1,2.125\n");
  const amr::Field<std::array<float, 2>, 2> pair(mesh, "p");
  amr::write_csv(folder / "profile.csv", amr::plane_averages(pair, 1, {0.5, 0.25}));
  EXPECT_EQ(contents(folder / "profile.csv"), "y,p[0],p[1]\n0.5,0,0\n0.25,0,0\n");
  unit::expect_error({"needs a plane"}, [&] { amr::write_png(folder / "line.png", amr::slice(u, 1, 0.3)); });
  unit::expect_error({"component 1"}, [&] { amr::write_png(folder / "u.png", amr::slice(u), {.component = 1}); });
  unit::expect_error({"time is nan"}, [&] { amr::write_png(folder / "u.png", amr::slice(u), {.time = NAN}); });
  unit::expect_error({"range"}, [&] { amr::write_png(folder / "u.png", amr::slice(u), {.range = {{1, 1}}}); });
}

TEST_F(Csv, LogNoticesAnotherWriter) {
  const amr::Mesh<2> plain({.blocks = {1, 1}});
  amr::CsvLog first(plain, folder / "log.csv", {"a"});
  amr::CsvLog second(plain, folder / "log.csv", {"b"});
  first.write({1});
  second.write({2});
  unit::expect_error({"log.csv", "another log"}, [&] { first.write({3}); });
}

}  // namespace
}  // namespace files
