#include "field/sample_store.hpp"

#include <algorithm>

#include "halo/storage.hpp"

namespace amr::detail {

SampleRows SampleStore::rows(std::size_t number, Element element, int count, std::int64_t length) {
  Values& values = values_[{number, element.scalar_bytes}];
  if (const std::int64_t size = SampleRows::start + (count * length); !values.can_hold(element.components, size))
    values = values.grown(*backend_, element, size);
  if (const std::size_t conditions = std::size_t{boundary_count} * element.components;
      boundaries_.host().size() < conditions)
    boundaries_ = {*backend_, std::vector<BoundaryCondition>(conditions)};
  return {&values, element, length};
}

const Plan& SampleStore::plan_for(const Blend& blend) {
  const std::tuple key(blend.rows.length, blend.first, blend.count, blend.weights);
  if (const auto found = plans_.find(key); found != plans_.end()) return found->second;
  constexpr std::int64_t chunk = 1024;
  const auto write = [&](JobWriter& writer, std::int64_t number) {
    const Index size{static_cast<int>(std::min(chunk, blend.count - (number * chunk))), 1, 1};
    const auto in_row = [&](int row, Space space) {
      return packed(space, SampleRows::start + (row * blend.rows.length) + blend.first + (number * chunk), size);
    };
    const View to = in_row(0, Space::target);
    bool is_set = blend.weights[0] != 0;
    for (int row = 1; row < SampleRows::most; ++row) {
      const double weight = blend.weights[row];
      if (weight == 0) continue;
      const View from = in_row(row, Space::source);
      if (!std::exchange(is_set, true)) {
        writer.add({.size = size, .from = weight == 1 ? from : View{}, .to = to});
        if (weight == 1) continue;
      }
      writer.add({.operation = Operation::add, .size = size, .from = from, .to = to, .factor = weight});
    }
    writer.end_task();
  };
  return plans_.emplace(key, plan_items(*backend_, (blend.count + chunk - 1) / chunk, {}, write)).first->second;
}

void SampleStore::run(std::span<const Blend> blends) {
  // A program could give its stages other times in each step.
  constexpr std::size_t most_plans = 1 << 14;
  if (plans_.size() > most_plans) plans_.clear();
  batches_.clear();
  for (const Blend& blend : blends) {
    if (blend.count == 0) continue;
    const Array all = blend.rows.values->array();
    batches_.push_back(
        {plan_for(blend).list(), blend.rows.element, all, all, {}, boundaries_.device().data(), nullptr, nullptr});
  }
  if (!batches_.empty()) backend_->run(batches_);
}

}  // namespace amr::detail
