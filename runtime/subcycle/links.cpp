#include "subcycle/links.hpp"

#include <algorithm>

#include "device/profile.hpp"

namespace amr::detail {
namespace {

constexpr const char* profile_row = "(subcycle)";

double ratio_of(const Pace& a, const Pace& b) { return static_cast<double>(a.length) / static_cast<double>(b.length); }

/// The first adds to nothing.
std::array<double, SampleRows::most> weights_of_mean(const Pace& ended, const Pace& coarser, bool is_increment) {
  return {ended.start == coarser.start ? 0.0 : 1.0, is_increment ? 1 : 1 / ratio_of(coarser, ended)};
}

}  // namespace

Links::Links(MeshState& mesh, const Outline& outline, std::span<const Pace> paces)
    : mesh_(&mesh), outline_(&outline), paces_(paces), sampled_by_(paces.size()) {
  const Timed timed(mesh.backend(), profile_row, Timed::Part::halos);
  for (const CoupledLaunch& launch : outline.launches) {
    std::vector<SampleRows>& rows = fluxes_.emplace_back();
    for (const FluxUse& flux : launch.action->kernel->fluxes)
      rows.push_back(mesh.planned().samples().rows(rows_taken_++, flux.element, 2,
                                                   launch.action->mesh->planned().fine_faces(flux.axis).size));
  }
  for (const Pace& reader : paces) {
    mesh.confine(reader.tier);
    for (int launch = 0; launch < std::ssize(outline.launches); ++launch) find_tracks(reader, launch);
  }
  link_tracks();
}

void Links::find_tracks(const Pace& reader, int launch) {
  const CoupledLaunch& coupled = outline_->launches[launch];
  const Action& action = *coupled.action;
  Tracks& tracks = tracks_.emplace_back();
  for (const Reading& reading : coupled.readings)
    if (reading.needs_sync)
      tracks.syncs.push_back(
          track_for(reading, launch, reading.field->batch(reading.field->plans().sync_nodes(), {}, {})));

  for (FieldState* field : action.fields) field->forget_halo_buffers();
  const Bindings bindings(*action.kernel, action.fields, *action.mesh,
                          action.mesh->planned().launched(blocks_of(action.region)),
                          {.computes_fluxes = reader.is_last_of_level});
  for (FieldState* field : action.fields) field->forget_halo_buffers();
  for (const PlanRun& job : bindings.jobs()) {
    const auto is_read = [&](const Reading& reading) { return reading.field->number() == job.field; };
    tracks.jobs.push_back(track_for(*std::ranges::find_if(coupled.readings, is_read), launch, job));
  }
}

Links::Track Links::track_for(const Reading& reading, int launch, const PlanRun& run) {
  const Traffic& traffic = run.plan->traffic();
  const int rows = reading.state == nullptr
                       ? 2
                       : (reading.mark < 0 && reading.history.first_mark < 0 && !reading.is_amended ? 3 : 5);
  Track track{&reading, launch, run.plan, run.first_component,
              mesh_->planned().samples().rows(rows_taken_++, run.batch.element, rows, traffic.sample_size)};
  for (const auto& [tier, samples] : traffic.sampled) track.tiers |= std::uint64_t{1} << tier;
  return track;
}

/// A rank takes part in the sampling for a track even if it reads nothing itself, since it may own what others read.
void Links::link_tracks() {
  std::vector<std::uint64_t> tiers;
  for (const Tracks& tracks : tracks_)
    for (const auto* list : {&tracks.syncs, &tracks.jobs})
      for (const Track& track : *list) tiers.push_back(track.tiers);
  mesh_->comm().combine(std::as_writable_bytes(std::span(tiers)), Combination::or_of_bytes);

  auto next = tiers.begin();
  const auto link = [&](std::span<const Track> list, const Pace& reader, std::vector<Link>& links) {
    for (const Track& track : list) {
      const std::uint64_t read = *next++;
      for (const Pace& sampled : paces_) {
        if (((read >> sampled.tier.number) & 1U) == 0) continue;
        FieldState& field = *track.reading->field;
        Plans& whole = field.mesh()->planned().plans(field.scheme(), {});
        links.push_back({&track, &reader, &sampled, &whole.samples_for(*track.plan, sampled.tier.number)});
        sampled_by_[&sampled - paces_.data()].push_back(links.back());
      }
    }
  };
  for (const Pace& reader : paces_)
    for (int launch = 0; launch < std::ssize(outline_->launches); ++launch) {
      Tracks& tracks = tracks_of(reader, launch);
      link(tracks.syncs, reader, tracks.sync_links);
      link(tracks.jobs, reader, tracks.job_links);
    }
}

Links::Tracks& Links::tracks_of(const Pace& reader, int launch) {
  return tracks_[((&reader - paces_.data()) * outline_->launches.size()) + launch];
}

bool Links::takes_mean(const Link& link) {
  return link.track->reading->takes_mean && link.reader->tier.is_rim() &&
         link.sampled->tier.level() > link.reader->tier.level();
}

/// A finer level starts whenever the reader does, so only its stages differ.
bool Links::is_interpolated(const Link& link) {
  const Reading& reading = *link.track->reading;
  if (reading.is_increment) return link.sampled->length != link.reader->length;
  if (link.sampled->length > link.reader->length) return reading.state != nullptr;
  return link.sampled->length < link.reader->length && reading.mark >= 0;
}

std::optional<Row::Number> Links::row_for(const Link& link, const Moment& moment) {
  using enum Moment::Kind;
  const Reading& reading = *link.track->reading;
  const History& history = reading.history;
  const bool is_own = moment.kind == launch && moment.number == link.track->launch;
  if (is_own && takes_mean(link)) return Row::own;
  if (link.sampled->is_repeat || link.sampled->start != link.reader->start) return std::nullopt;
  if (is_own) return is_interpolated(link) ? Row::own : Row::read;
  if (!is_interpolated(link) || reading.is_increment) return std::nullopt;
  if (moment.kind == start && (reading.mark >= 0 || reading.is_amended)) return Row::start;
  if (moment.kind == mark && moment.number == history.first_mark && moment.number != reading.mark) return Row::stage;
  if (moment.kind == end && link.sampled->length > link.reader->length && !history.ends_at_first_mark) return Row::end;
  return std::nullopt;
}

void Links::sample(const Pace& sampled, const Moment& moment) {
  runs_.clear();
  for (const Link& link : sampled_by_[&sampled - paces_.data()]) {
    const auto row = row_for(link, moment);
    if (!row) continue;
    const Track& track = *link.track;
    const FieldState& field = *track.reading->field;
    const FieldState* holder = moment.kind == Moment::Kind::mark ? moment.marked : track.reading->state;
    if (moment.kind == Moment::Kind::launch) holder = &field;
    const auto run_of = [&](const FieldState& owner) {
      return owner.batch(*link.samples->fetch, holder->values().array(track.first_component),
                         track.rows.array(*row, link.samples->wanted.offset), track.first_component,
                         track.rows.element.components);
    };
    runs_.push_back(run_of(field));
    for (std::size_t turn = 0; holder->is_tied() && turn < 2; ++turn)
      runs_.back().batch.tied[turn].source = run_of(*holder).batch.tied[turn].source;
  }
  if (runs_.empty()) return;
  const Timed timed(mesh_->backend(), profile_row);
  mesh_->comm().begin("subcycle", sampled.tier.number, moment.kind, moment.number);
  mesh_->exchange().run(runs_);
}

void Links::blend_for_reading(std::span<const Link> links) {
  blends_.clear();
  for (const Link& link : links) {
    if (link.reader->is_repeat || !(takes_mean(link) || is_interpolated(link))) continue;
    const auto length = static_cast<double>(link.sampled->length);
    blends_.push_back({link.track->rows, link.samples->wanted.offset, link.samples->wanted.size, {0, 1}});
    if (!is_interpolated(link)) continue;
    blends_.back().weights =
        weights_in_time(*link.track->reading, static_cast<double>(link.reader->start - link.sampled->start) / length,
                        ratio_of(*link.reader, *link.sampled));
  }
  if (blends_.empty()) return;
  const Timed timed(mesh_->backend(), profile_row);
  mesh_->planned().samples().run(blends_);
}

void Links::sync_nodes(const Pace& reader, int launch) {
  const Tracks& tracks = tracks_of(reader, launch);
  if (tracks.syncs.empty()) return;
  blend_for_reading(tracks.sync_links);
  runs_.clear();
  for (const Track& track : tracks.syncs) {
    const FieldState& field = *track.reading->field;
    runs_.push_back(field.batch(*track.plan, field.values().array(), field.values().array()));
    runs_.back().batch.samples = track.rows.array(Row::read);
  }
  const Timed timed(mesh_->backend(), profile_row);
  mesh_->exchange().run(runs_);
}

Coupling Links::coupling(const Pace& reader, int launch) {
  const Tracks& tracks = tracks_of(reader, launch);
  blend_for_reading(tracks.job_links);
  samples_.clear();
  for (const Track& track : tracks.jobs) samples_.push_back(track.rows.array(Row::read));
  flux_arrays_.clear();
  blends_.clear();
  for (std::size_t number = 0; const SampleRows& rows : fluxes_[launch]) {
    const bool is_increment = outline_->launches[launch].fluxes[number].is_increment;
    if (is_increment && reader.tier.is_rim() && !reader.is_repeat) {
      const Pace& finer = *(&reader - 2);
      blends_.push_back(on_fine_faces(finer, launch, number, {0, ratio_of(reader, finer)}));
    }
    flux_arrays_.push_back(
        {.stored = rows.array(Row::own), .read = rows.array(reader.is_repeat || is_increment ? Row::read : Row::own)});
    ++number;
  }
  mesh_->planned().samples().run(blends_);
  return {samples_, flux_arrays_,
          reader.is_last_of_level && (!reader.is_repeat || outline_->launches[launch].is_changed_by_repeat)};
}

/// Those of a level follow each other.
Blend Links::on_fine_faces(const Pace& fine, std::size_t launch, std::size_t flux,
                           const decltype(Blend::weights)& weights) const {
  const Action& action = *outline_->launches[launch].action;
  Blend blend{fluxes_[launch][flux], 0, 0, weights};
  for (const auto& [group, offset] : action.mesh->planned().fine_faces(action.kernel->fluxes[flux].axis).planes) {
    if (group.grid->level != fine.tier.level()) continue;
    if (blend.count == 0) blend.first = offset;
    blend.count += std::ssize(group.blocks.host()) * points_in(*group.grid, group.sides);
  }
  return blend;
}

void Links::add_to_means(const Pace& ended) {
  blends_.clear();
  for (const Link& link : sampled_by_[&ended - paces_.data()])
    if (takes_mean(link))
      blends_.push_back({link.track->rows, link.samples->wanted.offset, link.samples->wanted.size,
                         weights_of_mean(ended, *link.reader, link.track->reading->is_increment)});
  for (std::size_t launch = 0; ended.is_last_of_level && &ended != &paces_.back() && launch < fluxes_.size(); ++launch)
    for (std::size_t number = 0; const auto [is_increment] : outline_->launches[launch].fluxes)
      blends_.push_back(on_fine_faces(ended, launch, number++, weights_of_mean(ended, *(&ended + 1), is_increment)));
  if (blends_.empty()) return;
  const Timed timed(mesh_->backend(), profile_row);
  mesh_->planned().samples().run(blends_);
}

}  // namespace amr::detail
