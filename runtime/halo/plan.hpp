// Tasks that are ready for a device, and what they need from other ranks.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "device/device.hpp"
#include "halo/job_writer.hpp"

namespace amr::detail {

struct Traffic;

class Plan {
 public:
  Plan() = default;
  /// `supply` is where this rank finds what the same plan of another requests.
  Plan(Backend& backend, std::vector<JobWriter> parts, const Supply& supply = {});

  /// The tasks that need nothing from other ranks, and the rest.
  [[nodiscard]] const JobList& list() const { return lists_[0]; }
  [[nodiscard]] const JobList& late_list() const { return lists_[1]; }
  /// The plan's first exchange completes it.
  [[nodiscard]] Traffic& traffic() const { return *traffic_; }
  [[nodiscard]] const JobWriter& part(int number) const { return parts_[number]; }

 private:
  void gather_requests();

  std::vector<JobWriter> parts_;
  std::vector<Buffer> jobs_on_device_;  ///< of each part
  Mirrored<Task> tasks_;
  std::array<JobList, 2> lists_{};
  std::shared_ptr<Traffic> traffic_;
};

/// What one plan passes between this rank and others, and what it needs of other tiers. Sizes count the scalars of one
/// component.
struct Traffic {
  struct Peer {
    int rank;
    std::int64_t size;
    Plan copy;  ///< into the message, or out of it
  };

  struct Sampled {
    Wanted wanted;
    std::optional<Plan> fetch{};  ///< it takes the samples from the field, on whichever rank they lie
  };

  Supply supply;
  std::map<int, Wanted> wanted{};  ///< by rank, until the ranks have told each other
  std::int64_t inbox_size = 0;
  bool is_introduced = false;
  std::vector<Peer> sources{};
  std::vector<Peer> targets{};
  std::map<int, Sampled> sampled{};  ///< by tier
  std::int64_t sample_size = 0;
};

/// Has threads call `write(writer, item)` for each item.
template <class Write>
Plan plan_items(Backend& backend, std::int64_t items, const Supply& supply, Write write) {
  const auto write_part = [&](JobWriter& writer, int, std::int64_t first, std::int64_t last) {
    for (std::int64_t item = first; item < last; ++item) write(writer, item);
  };
  return {backend, write_jobs(items, write_part), supply};
}

}  // namespace amr::detail
