// What a run shows of itself: progress, pictures, a stop at NaN, and the closing summary.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <amr/field.hpp>
#include <amr/mesh.hpp>

#include "support/progress.hpp"
#include "support/run_file.hpp"
#include "support/schedule.hpp"
#include "support/slice.hpp"

namespace support {

/// The run file's [output] table, and the folder from the command line.
struct OutputSettings {
  std::filesystem::path folder;
  int pictures;  ///< of each field, evenly spaced in time, besides that of the start
  int pixels;    ///< along each side
};

OutputSettings read_output_settings(const RunFile& file, const std::filesystem::path& folder);

/// A field to draw. It refers to the mesh and the field, which must stay where they are.
struct View {
  template <class T, int D>
  View(const amr::Mesh<D>& mesh, const amr::Field<T, D>& field, std::optional<Range> fixed_scale = std::nullopt)
      : name(field.name()),
        slice([&mesh, &field](int resolution) { return take_slice(mesh, field, resolution); }),
        scale(fixed_scale) {}

  std::string name;
  std::function<Slice(int resolution)> slice;
  std::optional<Range> scale;
};

class Monitor {
 public:
  /// `total` is any sum over the whole solution, and so is finite only if the solution is.
  /// This writes the first pictures, so a folder that cannot be written fails before the first step.
  Monitor(const Schedule& schedule, OutputSettings output, std::vector<View> views, std::function<double()> total);

  /// Throws if the solution is no longer finite.
  void after_step(std::int64_t step);
  /// The same for steps of varying length, of which the last ends exactly at the schedule's end. The summary then
  /// gives their mean.
  void after_step(std::int64_t step, double time);

  /// Opens the closing summary, which `print_figure` continues.
  template <int D>
  void print_summary(const amr::Mesh<D>& mesh) const {
    double uniform_cells = 1;
    for (const int cells : mesh.cells(mesh.options().levels - 1)) uniform_cells *= cells;
    print_summary(mesh.leaf_cells(), uniform_cells);
  }

 private:
  void arrive(const Position& position, bool draws);
  void check_finite();
  [[nodiscard]] std::filesystem::path picture_path(const View& view, int frame) const;
  void draw();
  void print_summary(std::int64_t cells, double uniform_cells) const;

  Schedule schedule_;
  Position now_{};
  OutputSettings output_;
  std::vector<View> views_;
  std::function<double()> total_;
  Progress progress_;
  std::int64_t last_finite_step_ = 0;
  int frames_ = 0;
};

void print_figure(std::string_view name, double value);

}  // namespace support
