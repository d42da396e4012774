#include "analysis/interpreter/state.hpp"

#include <algorithm>
#include <utility>

namespace amrcc {

State State::unreached() {
  State state(nullptr);
  state.reached_ = false;
  return state;
}

void State::create(int object, Value value) {
  if (reached_) objects_[object] = std::make_shared<Value>(std::move(value));
}

void State::destroy_from(int object) { objects_.erase(objects_.lower_bound(object), objects_.end()); }

const Value* State::find(int object) const {
  const auto found = objects_.find(object);
  return found != objects_.end() ? found->second.get() : nullptr;
}

Value* State::find_to_change(int object) {
  const auto found = objects_.find(object);
  if (found == objects_.end()) return nullptr;
  if (found->second.use_count() > 1) {
    *work_ += std::ssize(*found->second);
    found->second = std::make_shared<Value>(*found->second);
  }
  return found->second.get();
}

void State::forget_all() {
  for (auto& [number, value] : objects_) {
    *work_ += std::ssize(*value);
    value = std::make_shared<Value>(value->size());
  }
}

void State::merge(const State& other, Cell (*combine)(const Cell&, const Cell&)) {
  if (!other.reached_) return;
  // This also pays for the copies that were made where the paths parted.
  *other.work_ += 8 * std::ssize(other.objects_);
  if (!reached_) {
    *this = other;
    return;
  }
  for (const auto& [number, theirs] : other.objects_) {
    auto& ours = objects_.try_emplace(number, theirs).first->second;
    if (ours == theirs) continue;
    *work_ += 2 * weight(*ours);
    auto merged = std::make_shared<Value>(ours->size());
    std::ranges::transform(*ours, *theirs, merged->begin(), combine);
    ours = std::move(merged);
  }
}

bool operator==(const State& a, const State& b) {
  return a.reached_ == b.reached_ && std::ranges::equal(a.objects_, b.objects_, [](const auto& x, const auto& y) {
           return x.first == y.first && (x.second == y.second || *x.second == *y.second);
         });
}

}  // namespace amrcc
