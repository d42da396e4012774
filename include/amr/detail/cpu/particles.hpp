// The CPU's loop over the particles of one piece.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <amr/detail/cpu/code.hpp>
#include <amr/detail/reducer.hpp>
#include <amr/particle.hpp>

namespace amr::detail::cpu {

template <class P, Reduction Kind, class Result>
class ParticleLoop {
 public:
  explicit ParticleLoop(const ParticleRun& work) : work_(&work), block_(*work.block) {}

  [[nodiscard]] const ParticleBlock& block() const { return block_; }
  [[nodiscard]] BoxBinding field(int number) const { return work_->fields[number]; }
  [[nodiscard]] Sink sink(int number) const {
    return {static_cast<double*>(field(number).values), field(number).stride};
  }

  /// Calls `call(particle, visit)` for each.
  template <class Call>
  void run(Call call) const {
    using Rule = Reducer<Kind, ScalarOf<Result>>;
    std::array<typename Rule::Value, Components<Result>::count> results{};
    results.fill(Rule::identity());
    auto* records = static_cast<ParticleRecord<std::remove_const_t<P>>*>(work_->records);
    for (int at = 0, count = work_->count; at < count; ++at) {
      auto& record = records[at];
      ParticleVisit visit;
      const Particle<P> particle(&record.value, record.id, &block_, &visit);
      if constexpr (Kind == Reduction::none) {
        call(particle, visit);
      } else {
        const auto result = static_cast<Result>(call(particle, visit));
        for (std::size_t c = 0; c < results.size(); ++c)
          results[c] = Rule::join(results[c], Components<Result>::at(result, static_cast<int>(c)));
      }
      if (visit.fault != ParticleFault::none) [[unlikely]]
        *work_->fault = std::max(*work_->fault, ParticleFault{visit.fault, visit.number, record.id}.pack());
      if constexpr (!std::is_const_v<P>) {
        if (visit.is_removed) record.id = ~record.id;
        if (visit.is_removed || !block_.holds(record.value.position)) [[unlikely]]
          work_->leavers[at / 64] |= std::uint64_t{1} << (at % 64);
      }
    }
    if constexpr (Kind != Reduction::none) std::ranges::transform(results, work_->partials, Rule::partial);
  }

 private:
  const ParticleRun* work_;
  ParticleBlock block_;
};

}  // namespace amr::detail::cpu
