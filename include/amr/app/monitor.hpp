// What a run shows and keeps of itself: progress, files, a stop at a NaN or a signal, and the closing summary.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <amr/app/output.hpp>
#include <amr/app/schedule.hpp>
#include <amr/files.hpp>

namespace amr::app {

namespace detail {
class Recorder;
}

/// A field to draw and to put in snapshots. It refers to the field, which must stay where it is.
class View {
 public:
  /// The monitor sets the picture's `pixels`, `time` and `overwrite`. Its files are called after the field, unless
  /// there is a `name`.
  template <class T, int D>
  View(const Field<T, D>& field, PictureOptions picture = {}, std::optional<std::string> name = std::nullopt)
      : name_(std::move(name).value_or(field.name())),
        field_name_(field.name()),
        field_(field),
        picture_(std::move(picture)),
        slice_([&field](int level, [[maybe_unused]] double height) {
          if constexpr (D == 2)
            return amr::slice(field, level);
          else
            return amr::slice(field, 2, height, level);
        }) {}

  /// Its pictures show what `slice` returns, such as the field along a surface, in place of a plane.
  View& drawn_from(std::function<Slice()> slice) {
    slice_ = [own = std::move(slice)](int /*level*/, double /*height*/) { return own(); };
    return *this;
  }

 private:
  friend class detail::Recorder;

  std::string name_;
  std::string field_name_;
  FieldRef field_;
  PictureOptions picture_;
  std::function<Slice(int level, double height)> slice_;
};

/// What a monitor watches.
struct Subject {
  /// All that a restart needs, apart from the step and the time.
  std::vector<Kept> state;
  std::vector<View> views{};
  /// Any sum over the whole solution, which is finite only if the solution is. Without it nothing is checked.
  std::function<double()> total{};
  /// What snapshots hold besides the views.
  std::vector<FieldRef> undrawn{};
  /// The z at which pictures cut a 3D mesh, if not through its middle.
  std::optional<double> height{};
  /// Those that the program itself writes into the output folder. They are claimed before the first step.
  std::vector<std::string> files{};
  /// Brings `state` up to date before a checkpoint.
  std::function<void()> before_saving{};
  /// Runs once a restart has loaded `state`, and may refuse it by throwing.
  std::function<void()> after_loading{};
  /// Checkpoints hold these besides `state`, and each has a series of snapshots under its name.
  std::vector<ParticlesRef> particles{};
};

/// All ranks make the same calls.
class Monitor {
 public:
  /// Claims the output folder. A restart then has its mesh and state from the checkpoint, and a new run has written the
  /// files of its initial condition.
  Monitor(Mesh<2>& mesh, const Schedule& schedule, const Output& output, Subject subject);
  Monitor(Mesh<3>& mesh, const Schedule& schedule, const Output& output, Subject subject);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  Monitor(Monitor&&) = delete;
  Monitor& operator=(Monitor&&) = delete;
  ~Monitor();

  /// Those before a restart included.
  [[nodiscard]] std::int64_t steps_taken() const;
  [[nodiscard]] double time() const;
  /// As given, but with leave to overwrite once a restart has shown that the folder is this run's.
  [[nodiscard]] const Output& output() const;

  /// Writes the files that are due, and shows the progress. Steps count from 1. It throws if the solution is no longer
  /// finite. After SIGINT or SIGTERM it writes a checkpoint, and throws something that only `run` should catch.
  void after_step(std::int64_t step);
  /// The same for steps of varying length, of which the last ends exactly at the schedule's end.
  void after_step(std::int64_t step, double time);

  /// Waits for the last snapshot and opens the closing summary, which `print_row` and `print_figure` continue.
  void print_summary();

 private:
  std::unique_ptr<detail::Recorder> recorder_;
  const void* mesh_;
};

/// These print on the first rank alone.
void print_row(std::string_view name, std::string_view text);
void print_figure(std::string_view name, double value);

}  // namespace amr::app
