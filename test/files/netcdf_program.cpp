// Reads and writes NetCDF for test_netcdf.py, in the present folder.
//   netcdf_program sheet|integers|globe|layers FILE VARIABLE [RECORD [MISSING]]   prints a field, which is read
//   netcdf_program series LAST                                                    continues a file up to that time
#include <cstdio>
#include <exception>
#include <span>
#include <string>
#include <vector>

#include <amr/amr.hpp>
#include <amr/files.hpp>

namespace {

/// It covers [0, 8] × [0, 4]. The finest cells are 1/4 wide.
amr::Mesh<3> layered_mesh(int start_level) {
  return amr::Mesh<3>({.blocks = {2, 1, 1},
                       .block_cells = 4,
                       .levels = 3,
                       .start_level = start_level,
                       .upper = {8, 4},
                       .max_block_cells = 8,
                       .layers = {-8, -4, -2, 0}});
}

template <class T, int D>
void print_read(amr::Field<T, D> field, std::span<const std::string> words) {
  amr::ReadOptions options;
  if (words.size() > 3 && words[3] != "none") options.record = std::stoi(words[3]);
  if (words.size() > 4) options.missing = std::stod(words[4]);
  amr::read(field, words[1], words[2], options);
  for (const T value : field.to_array(2))
    if (amr::rank() == 0) std::printf("%.17g\n", static_cast<double>(value));
}

void extend_series(int last) {
  amr::Mesh<3> mesh = layered_mesh(0);
  amr::Field<double, 3> count(mesh, "count", {.transfer = amr::Transfer::constant});
  amr::Field<float, 3> across(mesh, "across", {.centring = amr::face(0)});
  amr::Field<int, 2> flat(mesh.surface(), "flat");
  amr::NetcdfSeries series(mesh, "run.nc", {.level = 1, .title = "Stufen \"ä\""});
  int step = 0;
  const std::vector<amr::Kept> kept{{"step", step}, {"series", series}};
  if (std::filesystem::exists("state.h5"))
    amr::load_checkpoint("state.h5", mesh, kept);
  else
    amr::save_checkpoint("state.h5", mesh, kept);
  if (amr::rank() == 0) std::printf("%d\n", step);
  std::fflush(stdout);
  while (step < last) {
    std::vector<double> values = count.to_array(0);
    ++step;
    for (int cell = 0; double& value : values) value = (1000.0 * step) + cell++;
    count.from_array(values, 0);
    flat.from_array(std::vector(32, step), 0);
    series.write(step, {{count, "K", "air_temperature"}, {across}, {flat, "1", "", "the step"}});
    if (step % 2 == 0) amr::save_checkpoint("state.h5", mesh, kept);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words[0] == "series") extend_series(std::stoi(words[1]));
  if (words[0] == "sheet") print_read(amr::Field<double, 2>(layered_mesh(2).surface(), "u"), words);
  if (words[0] == "integers") print_read(amr::Field<int, 2>(layered_mesh(2).surface(), "u"), words);
  if (words[0] == "layers") print_read(amr::Field<double, 3>(layered_mesh(2), "u", {.centring = amr::face(0)}), words);
  if (words[0] == "globe") {
    const amr::Mesh<2> mesh(
        {.blocks = {2, 1}, .block_cells = 4, .levels = 3, .start_level = 2, .lower = {-40, 0}, .upper = {40, 40}});
    print_read(amr::Field<double, 2>(mesh, "u"), words);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
