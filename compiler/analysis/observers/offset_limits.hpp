#pragma once

#include <map>

#include "analysis/interpreter/observer.hpp"
#include "analysis/observers/warnings.hpp"

namespace amrcc {

/// Refuses a read whose offset has no bound, is no whole number, lies further away than the function's role allows, or
/// has the point's own colour in a red-black sweep. Warns where a stated reach seems too short.
class OffsetLimits : public Observer {
 public:
  OffsetLimits(const Evaluation& evaluation, Warnings& warnings) : Observer(evaluation), warnings_(&warnings) {}

  void on_shift(const MethodCall& call) override;
  void on_read(const FieldRead& read) override;
  void on_loop_end(const LoopSummary& loop) override;

 private:
  void check_offset(const FieldRead& read, int axis);
  void check_colour(const FieldRead& read) const;
  [[noreturn]] void refuse_unbounded(const FieldRead& read, int axis) const;
  [[nodiscard]] Refusal beyond_limit(const FieldRead& read, int axis, const Interval& offset, bool is_sure) const;

  Warnings* warnings_;
  /// By the depth of a loop: the first read that was left out, because the stated reach says that it has ended by then.
  std::map<std::size_t, Warning> reads_beyond_;
};

}  // namespace amrcc
