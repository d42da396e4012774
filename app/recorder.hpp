// The state behind a Monitor: it claims the output folder, and writes the files that are due.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <amr/app/monitor.hpp>

#include "folder.hpp"
#include "progress.hpp"

namespace amr::app::detail {

class Recorder {
 public:
  template <int D>
  Recorder(Mesh<D>& mesh, const Schedule& schedule, const Output& output, Subject subject);

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] const Output& output() const { return output_; }
  [[nodiscard]] const Position& now() const { return now_; }

  /// Ends a step, whose length is `fixed_step` unless that is 0. `ends_part(n)` tells whether the step has completed
  /// one of `n` equal parts of the run.
  void arrive(const Position& position, double fixed_step, const std::function<bool(int)>& ends_part);
  void print_summary();

 private:
  void check_subject() const;
  void begin();
  /// Those that this run has still to write.
  [[nodiscard]] std::vector<std::filesystem::path> files_to_come() const;
  /// Runs on the first rank, and returns the text of the folder's new inventory.
  std::string claim_folder();
  /// Empty if the subject has no total.
  std::optional<double> finite_total();
  void record(bool draws, bool takes_snapshot);
  void save();
  [[nodiscard]] std::int64_t leaf_cells() const;
  [[nodiscard]] std::filesystem::path picture_path(const View& view, int frame) const;

  std::variant<Mesh<2>*, Mesh<3>*> mesh_;
  Schedule schedule_;
  Output output_;
  Subject subject_;
  std::string settings_;
  std::optional<FolderLock> lock_;  ///< on the first rank
  CsvLog history_;
  Snapshots snapshots_;
  std::vector<Snapshots> tracks_;  ///< of each of the subject's particles
  StopSignals signals_;
  double height_;
  int drawn_level_ = 0;
  double finest_cells_ = 1;
  Progress progress_;
  Position now_{};
  double fixed_step_ = 0;  ///< 0 where steps vary
  std::int64_t last_finite_step_ = 0;
  int frames_ = 0;
};

}  // namespace amr::app::detail
