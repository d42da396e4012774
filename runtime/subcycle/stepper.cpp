#include "subcycle/stepper.hpp"

#include <algorithm>
#include <cmath>

#include "device/profile.hpp"
#include "fail.hpp"
#include "launch/chain.hpp"
#include "launch/launch.hpp"
#include "subcycle/increments.hpp"

namespace amr::detail {

namespace {

std::string action_in_words(const Action* action) {
  if (action == nullptr) return "nothing more";
  std::string words = action->kind == Action::Kind::mark ? text("a mark at the share ", action->share, " of")
                                                         : text(action->kernel->name, " on");
  for (const FieldState* field : action->fields) words += " '" + field->name() + "'";
  return words;
}

/// Empty if they match.
std::string difference_between(const Outline& first, const Outline& other) {
  const auto [a, b] = std::ranges::mismatch(first.shape, other.shape, [](const Action* x, const Action* y) {
    return x->kernel == y->kernel && x->region == y->region && x->share == y->share && x->fields == y->fields;
  });
  if (a == first.shape.end() && b == other.shape.end())
    return other.rim_cells > first.rim_cells ? "it has a kernel that carries the finer level's fluxes further" : "";
  return text("it has ", action_in_words(b != other.shape.end() ? *b : nullptr), " in the place of ",
              action_in_words(a != first.shape.end() ? *a : nullptr));
}

}  // namespace

Stepper::Step::Step(MeshState& mesh, const Subcycle& call, double time, double dt)
    : recording(mesh,
                [&] {
                  const std::int64_t before = mesh.parts_ended();
                  (*call.step)(time, dt);
                  if (mesh.parts_ended() != before)
                    fail("subcycle: a field, a region, sources or stations were destroyed inside the step");
                }),
      outline(recording, call.state) {}

std::int64_t Stepper::steps_of(int level) const { return std::int64_t{1} << call_->workload.steps_log2(level); }

std::shared_ptr<Stepper::Step> Stepper::record(int level, std::int64_t tick) {
  const auto ticks = static_cast<double>(steps_of(mesh_->layout().levels_in_use().front()));
  const double time = call_->time + (call_->dt * (static_cast<double>(tick) / ticks));
  auto step = std::make_shared<Step>(*mesh_, *call_, time, call_->dt / static_cast<double>(steps_of(level)));
  if (const std::string difference = first_ ? difference_between(first_->outline, step->outline) : "";
      !difference.empty())
    fail("subcycle: the step of level ", level, " at the time ", time, " differs from that of level ",
         mesh_->layout().levels_in_use().back(), " at the time ", call_->time, ": ", difference,
         ". All must mark the same stages, and launch the same kernels on the same fields. Only a kernel that uses "
         "nothing but the point itself of cell fields may be left out");
  for (const Action& action : step->recording.actions())
    for (FieldState* field : action.fields)
      if (std::ranges::count(used_, field) == 0) used_.push_back(field);
  return step;
}

void Stepper::lay_out_tiers() {
  const std::vector<int>& levels = mesh_->layout().levels_in_use();
  const int rim_cells = first_->outline.rim_cells;
  const Tiers& tiers = mesh_->planned().tiers(rim_cells);
  for (const int level : levels) {
    const std::int64_t length = steps_of(levels.front()) / steps_of(level);
    const bool has_rim = rim_cells > 0 && level < levels.front();
    paces_.push_back({{&tiers, 2 * level}, length, !has_rim});
    if (has_rim) paces_.push_back({{&tiers, (2 * level) + 1}, length, true});
  }
  progress_.resize(paces_.size());
}

void Stepper::run() {
  const std::int64_t ended_before = mesh_->parts_ended();
  first_ = record(mesh_->layout().levels_in_use().back(), 0);
  join_chain(*mesh_);
  for (const auto& [action, field] : first_->outline.rows_before) action->act(*field);
  try {
    take_all_steps();
  } catch (...) {
    if (mesh_->parts_ended() == ended_before) make_whole();
    mesh_->confine({});
    throw;
  }
  make_whole();
  for (const auto& [action, field] : first_->outline.rows_after) action->act(*field);
}

void Stepper::take_all_steps() {
  const auto on_all_ranks = [&](auto work) {
    mesh_->comm().or_abort(
        explained([] { return "subcycle: out of memory for what the levels pass to each other"; }, work));
  };
  on_all_ranks([&] { lay_out_tiers(); });
  const std::int64_t ticks = steps_of(paces_.front().tier.level());
  for (std::int64_t tick = 0; tick < ticks; ++tick) {
    const auto meet_at = [&](std::int64_t time) {
      return std::span(paces_.begin(),
                       std::ranges::find_if(paces_, [&](const Pace& pace) { return time % pace.length != 0; }));
    };
    const std::span<Pace> starting = meet_at(tick);
    for (std::size_t number = starting.size(); number-- > 0;)
      if (!paces_[number].is_last_of_level)
        progress_[number].step = progress_[number + 1].step;
      else if (tick == 0 && number + 1 == paces_.size())
        progress_[number].step = first_;
      else
        progress_[number].step = record(paces_[number].tier.level(), tick);
    on_all_ranks([&] {
      if (tick == 0) {
        find_increments(first_->outline, first_->recording, progress_.front().step->recording,
                        static_cast<double>(paces_.back().length), call_->state);
        links_.emplace(*mesh_, first_->outline, paces_);
      }
      start(starting, tick);
      for (Pace& ending : meet_at(tick + 1)) {
        if (ending.tier.is_rim()) repeat(ending);
        links_->add_to_means(ending);
      }
    });
  }
}

Stepper::Progress& Stepper::show(const Pace& pace) {
  Progress& progress = progress_[&pace - paces_.data()];
  arranger_.show(pace.tier, progress.arrangement);
  return progress;
}

void Stepper::start(std::span<Pace> paces, std::int64_t tick) {
  for (Pace& pace : paces) {
    pace.start = tick;
    pace.is_repeat = false;
  }
  for (const Pace& pace : paces) {
    Progress& progress = show(pace);
    if (pace.tier.is_rim()) {
      progress.arrangement_at_start = progress.arrangement;
      keep_start(pace, Plans::Copy::save);
    }
    links_->sample(pace, {Moment::Kind::start});
  }
  run_side_by_side(paces);
}

void Stepper::repeat(Pace& rim) {
  Progress& progress = progress_[&rim - paces_.data()];
  progress.arrangement = progress.arrangement_at_start;
  rim.is_repeat = true;
  show(rim);
  keep_start(rim, Plans::Copy::restore);
  run_side_by_side({&rim, 1});
}

void Stepper::keep_start(const Pace& rim, Plans::Copy copy) {
  const std::size_t place = &rim - paces_.data();
  for (std::size_t number = 0; FieldState * field : progress_[place].step->outline.overwritten) {
    const Timed timed(mesh_->backend(), "(subcycle)");
    const SampleRows kept = mesh_->planned().samples().rows(links_->rows_taken() + (number++ * paces_.size()) + place,
                                                            field->element(), 1, field->plans().points_in_tier());
    copy_tier(*field, copy, kept.array(0));
  }
}

void Stepper::run_side_by_side(std::span<const Pace> paces) {
  for (const Pace& pace : paces) {
    Progress& progress = progress_[&pace - paces_.data()];
    progress.next_action = 0;
    progress.marks = 0;
  }
  for (int launch = 0; launch < std::ssize(first_->outline.launches); ++launch) {
    for (const Pace& pace : paces) {
      run_alone(pace);
      links_->sync_nodes(pace, launch);
      links_->sample(pace, {Moment::Kind::launch, launch});
    }
    for (const Pace& pace : paces) {
      Progress& progress = show(pace);
      const Action& action = progress.step->recording.actions()[progress.next_action++];
      for (FieldState* field : action.fields) field->forget_halo_buffers();
      launch_recorded(action, links_->coupling(pace, launch));
    }
  }
  for (const Pace& pace : paces) {
    run_alone(pace);
    links_->sample(pace, {Moment::Kind::end});
  }
}

void Stepper::run_alone(const Pace& pace) {
  using enum Action::Kind;
  Progress& progress = show(pace);
  for (const Action& action : progress.step->recording.actions().subspan(progress.next_action)) {
    if (is_coupled(action)) return;
    ++progress.next_action;
    if (action.kind == launch) launch_recorded(action, {});
    if (action.kind == swap || action.kind == boundary) arranger_.perform(action, progress.arrangement);
    if (action.kind == add) action.act(*action.fields[0]);
    if (action.kind == mark) links_->sample(pace, {Moment::Kind::mark, progress.marks++, action.fields[0]});
  }
}

/// The values of most cells stay where they are.
void Stepper::make_whole() {
  if (paces_.empty() || progress_.size() != paces_.size()) return;
  const Layout& layout = mesh_->layout();
  const auto cells_like = [&](const Progress& one) {
    double cells = 0;
    for (std::size_t number = 0; const Pace& pace : paces_) {
      const Arrangement& other = progress_[number++].arrangement;
      const auto agrees = [&](FieldState* field) { return other.origin_of(field) == one.arrangement.origin_of(field); };
      if (const int level = pace.tier.level(); pace.is_last_of_level && std::ranges::all_of(used_, agrees))
        cells += static_cast<double>(layout.forest().leaves_at(level) * volume(layout.domain().block_size(level)));
    }
    return cells;
  };
  const Arrangement whole{std::ranges::max_element(progress_, {}, cells_like)->arrangement.origins,
                          progress_.front().arrangement.boundaries};
  mesh_->comm().or_abort([&] {
    const Timed timed(mesh_->backend(), "(subcycle)");
    for (std::size_t number = 0; const Pace& pace : paces_)
      arranger_.rearrange(pace.tier, progress_[number++].arrangement, whole);
    arranger_.show({}, whole);
    for (FieldState* field : used_)
      whole.boundaries.contains(field) ? field->changed() : field->changed_within_boundaries();
  });
}

}  // namespace amr::detail
