#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "analysis/interpreter/cell.hpp"

namespace amrcc {

/// The local objects at one place in a function, over all the paths that lead there. Copies share what is unchanged.
class State {
 public:
  /// It and its copies add to `work` about one for each cell that they copy or compare.
  explicit State(std::int64_t* work) : work_(work) {}
  /// No path leads here.
  static State unreached();

  [[nodiscard]] bool reached() const { return reached_; }

  void create(int object, Value value);
  /// Ends the lives of `object` and of all with a higher number.
  void destroy_from(int object);
  void destroy(int object) { objects_.erase(object); }

  /// Null if the object's life has ended.
  [[nodiscard]] const Value* find(int object) const;
  Value* find_to_change(int object);
  void forget_all();

  void join(const State& other) { merge(other, amrcc::join); }
  void widen(const State& after) { merge(after, amrcc::widen); }
  void forget_changed_reals(const State& before) { merge(before, forget_changed_real); }

  friend bool operator==(const State& a, const State& b);

 private:
  void merge(const State& other, Cell (*combine)(const Cell&, const Cell&));

  std::int64_t* work_;  ///< null if it is not reached
  bool reached_ = true;
  std::map<int, std::shared_ptr<Value>> objects_;
};

}  // namespace amrcc
