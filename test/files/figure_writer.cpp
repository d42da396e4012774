// Draws the pictures that test_figures.py reads, in the present folder.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <amr/amr.hpp>
#include <amr/files.hpp>

namespace {

/// Its components are x, and a uniform wind of (3, 4).
amr::Slice plane(std::array<double, 2> lower, std::array<double, 2> upper) {
  const amr::Mesh<2> mesh({.blocks = {4, 2}, .block_cells = 16, .lower = lower, .upper = upper});
  amr::Slice slice = amr::slice(amr::Field<std::array<double, 3>, 2>(mesh, "φ"));
  const std::vector<double>& xs = slice.axes[0].positions;
  for (std::size_t at = 0; at < slice.values.size(); ++at)
    slice.values[at] = std::array{xs[at / 3 % xs.size()], 3.0, 4.0}[at % 3];
  return slice;
}

amr::Slice filled(amr::Slice slice, double value) {
  slice.values.assign(slice.values.size(), value);
  return slice;
}

}  // namespace

int main() try {
  const amr::Slice map = plane({-130, 15}, {270, 215});
  const amr::PictureOptions plain{.pixels = 400, .outline_blocks = false, .time = 0};
  const auto draw = [&](const std::string& name, const amr::Slice& slice, auto change) {
    amr::PictureOptions options = plain;
    change(options);
    amr::write_png(name + ".png", slice, options);
  };
  const auto unchanged = [](auto&) {};

  draw("plain", map, unchanged);
  draw("range", map, [](auto& options) { options.range = {{-0.13, 0.47}}; });
  for (const bool transposed : {false, true}) {
    const std::string suffix = transposed ? " transposed" : "";
    draw("marks" + suffix, map, [&](auto& options) {
      options.transposed = transposed;
      options.marks = {{{-50, 60}, "A"}, {{-50, 60}, "B"}, {{255, 170}, "edge", amr::Mark::Symbol::star}};
    });
    draw("arrows" + suffix, map, [&](auto& options) {
      options.pixels = 800;
      options.transposed = transposed;
      options.arrows = {{1, 2}};
    });
  }
  draw("outside", map, [](auto& options) { options.marks = {{{271, 60}, "A"}, {{0, 14}, "B"}, {{NAN, 60}, "C"}}; });

  draw("title", map, [](auto& options) { options.title = "Température"; });
  draw("default title", map, [](auto& options) { options.title = "φ[0]"; });
  draw("long title", map, [](auto& options) { options.title = std::string(10000, 'W'); });
  draw("odd title", map, [](auto& options) { options.title = "東京\n\xff\xe2 \U0001F30D"; });
  draw("time", map, [](auto& options) { options.time = -1.23456789e-300; });
  draw("time unit", map, [](auto& options) { options.time_unit = "µs"; });
  draw("length unit", map, [](auto& options) { options.length_unit = "µm"; });
  draw("value unit", map, [](auto& options) { options.value_unit = "m²/s"; });

  draw("constant", filled(map, 293.15), unchanged);
  draw("nan", filled(map, NAN), unchanged);
  amr::Slice extreme = map;
  extreme.values[0] = -1.7e308;
  extreme.values[3] = 1.7e308;
  extreme.values[6] = INFINITY;
  draw("extreme", extreme, unchanged);
  draw("calm", filled(map, 0), [](auto& options) { options.arrows = {{1, 2}}; });

  const auto with_arrows = [](auto& options) { options.arrows = {{1, 2}}; };
  draw("wide", plane({0, 0}, {1, 1e-4}), with_arrows);
  draw("tall", plane({0, 0}, {1e-4, 1}), with_arrows);
  draw("tiny", map, [](auto& options) { options.pixels = 1; });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
