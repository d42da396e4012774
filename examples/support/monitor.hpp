// What a run shows and keeps of itself: progress, files, a stop at NaN or at a signal, and the closing summary.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <amr/files.hpp>

#include "support/folder.hpp"
#include "support/output.hpp"
#include "support/progress.hpp"
#include "support/schedule.hpp"

namespace support {

/// A field to draw and to put in snapshots. It refers to the field, which must stay where it is.
struct View {
  template <class T, int D>
  View(const amr::Field<T, D>& shown, std::optional<std::array<double, 2>> fixed_range = std::nullopt)
      : name(shown.name()), field(shown), range(fixed_range) {
    slice = [&shown](int level, [[maybe_unused]] double height) {
      if constexpr (D == 2)
        return amr::slice(shown, level);
      else
        return amr::slice(shown, 2, height, level);
    };
  }

  std::string name;
  amr::FieldRef field;
  std::function<amr::Slice(int level, double height)> slice;
  std::optional<std::array<double, 2>> range;
};

struct Subject {
  std::vector<View> views;
  /// Any sum over the whole solution, which is finite only if the solution is.
  std::function<double()> total;
  /// All that a restart needs.
  std::vector<amr::Kept> state;
  /// What snapshots hold besides the views.
  std::vector<amr::FieldRef> undrawn{};
  /// Where pictures cut a 3D mesh, if not through its middle.
  std::optional<double> height{};
  /// Those that the example writes itself. They are claimed before the first step.
  std::vector<std::string> files{};
  /// Brings `state` up to date.
  std::function<void()> before_saving = [] {};
  /// Whether pictures have x upwards.
  bool transposed = false;
  /// Throws if the state of a checkpoint does not suit the settings.
  std::function<void()> after_loading = [] {};
};

/// Thrown once a signal has been answered with a checkpoint.
struct Stopped {
  std::string report;
};

class Monitor {
 public:
  /// Loads the checkpoint of a restart. Otherwise it writes the first files, so a folder that cannot be written fails
  /// before the first step.
  template <int D>
  Monitor(amr::Mesh<D>& mesh, const Schedule& schedule, const OutputSettings& output, Subject subject)
      : schedule_(schedule),
        output_(output),
        subject_(std::move(subject)),
        history_(mesh, output.history(), {"step", "time", "cells", "total"}, {output.overwrite}),
        snapshots_(mesh, output.folder / "snapshot", {output.overwrite}),
        signals_(mesh),
        device_(mesh.device()),
        cells_([&mesh] { return mesh.leaf_cells(); }),
        save_([&mesh, this] { amr::save_checkpoint(output_.checkpoint(), mesh, subject_.state, {output_.overwrite}); }),
        height_(subject_.height.value_or((mesh.options().lower.back() + mesh.options().upper.back()) / 2)) {
    const int finest = mesh.options().levels - 1;
    while (drawn_level_ < finest && mesh.cells(drawn_level_)[0] < output.pixels) ++drawn_level_;
    for (const int cells : mesh.cells(finest)) finest_cells_ *= cells;
    begin([&] { amr::load_checkpoint(*output.restart, mesh, subject_.state); },
          [&] { amr::on_first_rank(mesh, [this] { claim_folder(); }); });
  }

  /// Those before a restart included.
  [[nodiscard]] std::int64_t steps_taken() const { return now_.step; }

  /// With leave to overwrite, once a restart has shown that the folder is this run's.
  [[nodiscard]] const OutputSettings& output() const { return output_; }

  /// Throws if the solution is no longer finite.
  void after_step(std::int64_t step);
  /// The same for steps of varying length, of which the last ends exactly at the schedule's end. The summary then
  /// gives their mean.
  void after_step(std::int64_t step, double time);

  /// Opens the closing summary, which `print_figure` continues.
  void print_summary();

 private:
  void begin(const std::function<void()>& load, const std::function<void()>& claim);
  /// Those that this run has still to write, apart from its history and the index of its snapshots.
  [[nodiscard]] std::vector<std::filesystem::path> files_to_come() const;
  void claim_folder();
  /// `ends_part(n)` tells whether the last step has completed one of `n` equal parts of the run.
  void arrive(const Position& position, const std::function<bool(int)>& ends_part);
  double finite_total();
  void record(bool draws, bool takes_snapshot);
  [[nodiscard]] std::filesystem::path picture_path(const std::string& name, int frame) const;

  Schedule schedule_;
  OutputSettings output_;
  Subject subject_;
  std::optional<FolderLock> lock_;  ///< on the first rank
  amr::CsvLog history_;
  amr::Snapshots snapshots_;
  amr::StopSignals signals_;
  amr::Device device_;
  std::function<std::int64_t()> cells_;
  std::function<void()> save_;
  double height_;
  int drawn_level_ = 0;
  double finest_cells_ = 1;
  Progress progress_;
  Position now_{};
  double fixed_step_ = 0;  ///< 0 where steps vary
  std::int64_t last_finite_step_ = 0;
  int frames_ = 0;
};

/// On the first rank.
void print_row(std::string_view name, std::string_view text);
void print_figure(std::string_view name, double value);

}  // namespace support
