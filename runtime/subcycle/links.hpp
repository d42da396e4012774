// What the tiers read of each other. A tier's plans take the values of other tiers from samples, as they take those of
// other ranks from an inbox. A tier is sampled while it runs, and the samples are blended in time before they are read.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "subcycle/interpolation.hpp"

namespace amr::detail {

/// A tier's present step. Times count the steps of the finest level.
struct Pace {
  Tier tier;
  std::int64_t length;
  bool is_last_of_level;  ///< that one computes the level's fluxes for the next coarser level
  std::int64_t start = 0;
  bool is_repeat = false;
};

/// A point of a step at which it may be sampled.
struct Moment {
  enum class Kind : std::uint8_t { start, mark, launch, end };

  Kind kind;
  int number = 0;  ///< of the mark, or of the coupled launch
  FieldState* marked = nullptr;
};

/// Each call requires that the mesh is confined to the tier that it is given, and all are collective.
class Links {
 public:
  /// The paces go from fine to coarse, and a level's rim follows its bulk. They and the outline must outlive it.
  /// It leaves the mesh confined to some tier.
  Links(MeshState& mesh, const Outline& outline, std::span<const Pace> paces);

  /// Stores what other tiers will need of this one.
  void sample(const Pace& sampled, const Moment& moment);
  void sync_nodes(const Pace& reader, int launch);
  /// What a coupled launch reads of the other tiers. It holds until the next call.
  Coupling coupling(const Pace& reader, int launch);
  /// Adds a step that has ended to the means that coarser tiers read.
  void add_to_means(const Pace& ended);
  /// The numbers of the rows in the mesh's store that it has taken.
  [[nodiscard]] std::size_t rows_taken() const { return rows_taken_; }

 private:
  /// One of a launch's plans, for some components of one field.
  struct Track {
    const Reading* reading;
    int launch;
    const Plan* plan;
    int first_component;
    SampleRows rows;
    std::uint64_t tiers = 0;  ///< a bit for each that it reads on any rank
  };
  /// A track, and one tier that it reads.
  struct Link {
    const Track* track;
    const Pace* reader;
    const Pace* sampled;
    const Traffic::Sampled* samples;
  };
  struct Tracks {
    std::vector<Track> syncs;
    std::vector<Track> jobs;  ///< as `Bindings` orders them
    std::vector<Link> sync_links{};
    std::vector<Link> job_links{};
  };

  void find_tracks(const Pace& reader, int launch);
  Track track_for(const Reading& reading, int launch, const PlanRun& run);
  void link_tracks();
  Tracks& tracks_of(const Pace& reader, int launch);
  static bool takes_mean(const Link& link);
  static bool is_interpolated(const Link& link);
  static std::optional<Row::Number> row_for(const Link& link, const Moment& moment);
  void blend_for_reading(std::span<const Link> links);
  [[nodiscard]] Blend on_fine_faces(const Pace& fine, std::size_t launch, std::size_t flux,
                                    const decltype(Blend::weights)& weights) const;

  MeshState* mesh_;
  const Outline* outline_;
  std::span<const Pace> paces_;
  std::size_t rows_taken_ = 0;
  std::vector<Tracks> tracks_;                   ///< by pace, then launch
  std::vector<std::vector<Link>> sampled_by_;    ///< by the pace that is sampled
  std::vector<std::vector<SampleRows>> fluxes_;  ///< by launch: the mean and the latest on all fine faces
  std::vector<Array> samples_;
  std::vector<Coupling::Flux> flux_arrays_;
  std::vector<PlanRun> runs_;
  std::vector<Blend> blends_;
};

}  // namespace amr::detail
