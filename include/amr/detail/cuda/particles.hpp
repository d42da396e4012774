// A thread block works on one piece of particles. Each thread takes its share in a fixed order.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include <amr/detail/cuda/reduction.hpp>
#include <amr/particle.hpp>

namespace amr::detail::cuda {

template <class P, Reduction Kind, class Result>
class ParticleLoop {
 public:
  template <class Work>
  __device__ __forceinline__ ParticleLoop(const Work& work, const Thread& thread)
      : head_(&work.swarm),
        fields_(work.fields),
        piece_number_(thread.block()),
        first_(static_cast<int>(thread.index())),
        piece_(head_->pieces[piece_number_]) {}

  [[nodiscard]] __device__ const ParticleBlock& block() const { return head_->blocks[piece_.block]; }
  [[nodiscard]] __device__ const BoxBinding& field(int number) const { return fields_[number]; }
  [[nodiscard]] __device__ Sink sink(int number) const {
    return {static_cast<Total::Word*>(field(number).values), field(number).stride, bounds() + field(number).first_bound,
            head_->is_trial ? 0 : *bounds() * block().count, head_->is_trial};
  }

  /// Calls `call(particle, visit)` for each. A trial changes nothing but the bounds.
  template <class Call>
  __device__ __forceinline__ void run(Call call) const {
    using Rule = Reducer<Kind, ScalarOf<Result>>;
    constexpr int count = Components<Result>::count;
    std::array<typename Rule::Value, count> results{};
    for (int c = 0; c < count; ++c) results[c] = Rule::identity();
    using Record = ParticleRecord<std::remove_const_t<P>>;
#pragma unroll 1
    for (int at = first_; at < piece_.count; at += kernel_threads) {
      Record& stored = static_cast<Record*>(head_->records)[piece_.first + at];
      Record record = stored;
      ParticleVisit visit;
      const Particle<P> particle(&record.value, record.id, &block(), &visit);
      if constexpr (Kind == Reduction::none) {
        call(particle, visit);
      } else {
        const auto result = static_cast<Result>(call(particle, visit));
        for (int c = 0; c < count; ++c) results[c] = Rule::join(results[c], Components<Result>::at(result, c));
      }
      if (head_->is_trial) {
        if (const Total::Word deposits = visit.deposits; deposits > *bounds()) raise_atomically(*bounds(), deposits);
        continue;
      }
      if (visit.fault != ParticleFault::none)
        raise_atomically(*head_->fault, ParticleFault{visit.fault, visit.number, record.id}.pack());
      if constexpr (!std::is_const_v<P>) {
        if (visit.is_removed) record.id = ~record.id;
        stored = record;
        if (visit.is_removed || !block().holds(record.value.position))
          add_atomically(head_->leavers[(std::int64_t{piece_number_} * ParticlePiece::words) + (at / 64)],
                         Total::Word{1} << (at % 64));
      }
    }
    if (head_->is_trial || first_ >= piece_.count) return;
    if constexpr (Kind == Reduction::tag) {
      if (results[0] > 0) raise_atomically(head_->tags[piece_.block], results[0]);
    } else if constexpr (Kind != Reduction::none) {
      constexpr ResultType type = result_type_of<Result>;
      for (int c = 0; c < count; ++c)
        head_->totals[((first_ % particle_totals) * count) + c].take(Rule::partial(results[c]), Kind, type,
                                                                     AtomicWords{});
    }
  }

 private:
  [[nodiscard]] __device__ Total::Word* bounds() const {
    return head_->bounds + (std::int64_t{piece_.block} * head_->bounds_per_block);
  }

  const ParticleHead* head_;
  const BoxBinding* fields_;
  unsigned piece_number_;
  int first_;
  ParticlePiece piece_;
};

}  // namespace amr::detail::cuda
