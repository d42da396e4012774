// Memory for what tiers pass to each other, and the arithmetic on it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "field/values.hpp"
#include "halo/plan.hpp"

namespace amr::detail {

/// Rows of equal length, which hold the same points at several times. A launch reads the first.
struct SampleRows {
  static constexpr int most = 5;
  /// Zeros come before the first row.
  static constexpr int start = 16;

  [[nodiscard]] Array array(int row, std::int64_t offset = 0) const {
    return values->array(0, start + (row * length) + offset);
  }

  const Values* values = nullptr;
  Element element{};
  std::int64_t length = 0;
};

/// Sets a stretch of the first row to a weighted sum of the rows. The first row's own weight is 0 or 1.
struct Blend {
  SampleRows rows;
  std::int64_t first;
  std::int64_t count;
  std::array<double, SampleRows::most> weights;
};

/// It keeps its memory and its plans from one step to the next. It makes no collective call.
class SampleStore {
 public:
  explicit SampleStore(Backend& backend) : backend_(&backend) {}

  /// They hold until the same `number` is asked for again.
  SampleRows rows(std::size_t number, Element element, int count, std::int64_t length);
  /// Requires that no two stretches overlap.
  void run(std::span<const Blend> blends);

 private:
  const Plan& plan_for(const Blend& blend);

  Backend* backend_;
  std::map<std::pair<std::size_t, int>, Values> values_;  ///< by number and size of a scalar
  std::map<std::tuple<std::int64_t, std::int64_t, std::int64_t, decltype(Blend::weights)>, Plan> plans_;
  Mirrored<BoundaryCondition> boundaries_;  ///< which every batch must have
  std::vector<JobBatch> batches_;
};

}  // namespace amr::detail
