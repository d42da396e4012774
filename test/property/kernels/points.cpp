// Writes down what a Point says.
#include <amr/kernel.hpp>
#include <array>
#include <cstdint>

namespace points {

using Answer = std::array<double, 3>;

enum class Topic : std::uint8_t { position, spacing, index, at_boundary, near_level_jump, level_and_volume };
enum class Shift : std::uint8_t { none, all_axes, one_axis };

struct Question {
  Topic topic;
  Shift shift;
  std::array<int, 3> offset;
  int axis;  ///< of a shift along one axis
  amr::Centring centring;
  int distance;  ///< from a coarse-fine interface
};

template <int D>
Answer answer(amr::Point<D> p, const Question& question) {
  if (question.topic == Topic::near_level_jump) return {p.near_level_jump(question.distance) ? 1.0 : 0.0, 0, 0};
  if (question.topic == Topic::level_and_volume) return {static_cast<double>(p.level()), p.volume(), 0};
  Answer by_axis{};
  for (int axis = 0; axis < D; ++axis) {
    if (question.topic == Topic::position) by_axis[axis] = p.position(question.centring)[axis];
    if (question.topic == Topic::spacing) by_axis[axis] = p.spacing(axis);
    if (question.topic == Topic::index) by_axis[axis] = p.index(axis);
    if (question.topic == Topic::at_boundary)
      by_axis[axis] = (p.at_boundary(axis, amr::Side::lower, question.centring) ? 1 : 0) +
                      (p.at_boundary(axis, amr::Side::upper, question.centring) ? 2 : 0);
  }
  return by_axis;
}

template <int D>
amr::Point<D> shifted(amr::Point<D> p, const Question& question) {
  if (question.shift == Shift::none) return p;
  if (question.shift == Shift::one_axis) return p.shifted_along(question.axis, question.offset[question.axis]);
  if constexpr (D == 2)
    return p.shifted(question.offset[0], question.offset[1]);
  else
    return p.shifted(question.offset[0], question.offset[1], question.offset[2]);
}

template <int D>
[[amr::kernel]] void ask(amr::Out<Answer, D> out, amr::Point<D> p, Question question) {
  out() = answer(shifted(p, question), question);
}
template void ask<2>(amr::Out<Answer, 2>, amr::Point<2>, Question);
template void ask<3>(amr::Out<Answer, 3>, amr::Point<3>, Question);

}  // namespace points
