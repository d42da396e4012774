#include "subjects.hpp"

#include <cstdint>

#include "kernels/elements.hpp"
#include "transfers.amr.hpp"
#include "twin_kernels.hpp"

namespace property {
namespace {

using elements::Doubles;
using elements::Floats;
using elements::Ints;
using formulae::Shape;
using model::Centre;
using model::Index;
using model::Value;
using twin_kernels::ArrayIn;
using twin_kernels::couple;
using twin_kernels::per_component;
using twin_kernels::read_at_random;
using twin_kernels::reduce;
using twin_kernels::Reduction;
using twin_kernels::ScalarIn;
using twin_kernels::stencil;
using twin_kernels::tag_outliers_and_regrid;

template <int D>
UserTransfers lopsided(amr::Prolong prolong, amr::Restrict restrict) {
  return {prolong, restrict,
          [](const Centre& parent, const Index& sides) {
            return Value{formulae::lopsided_prolong<D>(ScalarIn(parent), sides[0], sides[D - 1])};
          },
          [](const Centre& child) { return Value{formulae::lopsided_restrict<D>(ScalarIn(child))}; }};
}

UserTransfers greater() {
  return {transfers::greater_neighbour, transfers::greater_child,
          [](const Centre& parent, const Index&) { return Value{formulae::greater_neighbour(ScalarIn(parent))}; },
          [](const Centre& child) { return Value{formulae::greater_child(ScalarIn(child))}; }};
}

UserTransfers crossed() {
  return {transfers::crossed_prolong,
          transfers::crossed_restrict,
          [](const Centre& parent, const Index& sides) {
            const auto [first, second] = formulae::crossed_prolong(ArrayIn(parent), sides[1]);
            return Value{first, second};
          },
          [](const Centre& child) {
            const auto [first, second] = formulae::crossed_restrict(ArrayIn(child));
            return Value{first, second};
          },
          {true, false, false}};
}

template <class T, int D>
Subject subject(const std::string& name, std::vector<Kernel> kernels, const UserTransfers& user = {}) {
  kernels.push_back({"read within 4", 2, read_at_random<T, D, 4>});
  return {name, field_type<T, D>(user), twin_kernels::read<T, D, 4>, kernels};
}

std::vector<Subject> list_subjects() {
  return {
      subject<float, 2>("float_2d",
                        {{"box", 2, stencil<float, 2, Shape::box>}, {"min", 1, reduce<float, 2, Reduction::min>}}),
      subject<double, 2>("double_2d",
                         {{"centre", 2, stencil<double, 2, Shape::centre>},
                          {"star", 2, stencil<double, 2, Shape::star>},
                          {"wide star", 2, stencil<double, 2, Shape::wide_star>},
                          {"wide box", 2, stencil<double, 2, Shape::wide_box>},
                          {"behind", 2, stencil<double, 2, Shape::behind>},
                          {"ahead", 2, stencil<double, 2, Shape::ahead>},
                          {"corner", 2, stencil<double, 2, Shape::corner>},
                          {"read within 1", 2, read_at_random<double, 2, 1>},
                          {"read within 3", 2, read_at_random<double, 2, 3>},
                          {"couple", 4, couple<double, 2>},
                          {"sum", 1, reduce<double, 2, Reduction::sum>}},
                         lopsided<2>(transfers::lopsided_prolong_2d, transfers::lopsided_restrict_2d)),
      subject<int, 2>("int32_2d",
                      {{"max", 1, reduce<int, 2, Reduction::max>}, {"tag", 1, tag_outliers_and_regrid<int, 2>}},
                      greater()),
      subject<std::int64_t, 2>("int64_2d", {}),
      subject<Doubles, 2>("two_doubles_2d", {{"per component", 3, per_component<Doubles, 2>}}, crossed()),
      subject<Ints, 2>("three_ints_2d", {}),
      subject<float, 3>("float_3d",
                        {{"centre", 2, stencil<float, 3, Shape::centre>},
                         {"wide star", 2, stencil<float, 3, Shape::wide_star>},
                         {"box", 2, stencil<float, 3, Shape::box>},
                         {"behind", 2, stencil<float, 3, Shape::behind>},
                         {"ahead", 2, stencil<float, 3, Shape::ahead>},
                         {"corner", 2, stencil<float, 3, Shape::corner>},
                         {"read within 2", 2, read_at_random<float, 3, 2>},
                         {"couple", 4, couple<float, 3>},
                         {"sum", 1, reduce<float, 3, Reduction::sum>}},
                        lopsided<3>(transfers::lopsided_prolong_3d, transfers::lopsided_restrict_3d)),
      subject<double, 3>("double_3d",
                         {{"star", 2, stencil<double, 3, Shape::star>}, {"max", 1, reduce<double, 3, Reduction::max>}}),
      subject<std::int64_t, 3>("int64_3d", {{"min", 1, reduce<std::int64_t, 3, Reduction::min>},
                                            {"tag", 1, tag_outliers_and_regrid<std::int64_t, 3>}}),
      subject<Floats, 3>("three_floats_3d", {{"per component", 3, per_component<Floats, 3>}}),
  };
}

}  // namespace

const std::vector<Subject>& subjects() {
  static const std::vector<Subject> list = list_subjects();
  return list;
}

void run(const Kernel& kernel, Scene& scene, const std::vector<Twin*>& fields) {
  std::string line = "launch '" + kernel.name + "' on";
  for (const Twin* field : fields) line += " " + field->name;
  scene.trial().note(line);
  kernel.run(scene, fields);
}

void tag_at_random(Scene& scene) {
  scene.trial().note("tag at random");
  if (scene.model_mesh().dimensions() == 2)
    twin_kernels::tag_at_random<2>(scene);
  else
    twin_kernels::tag_at_random<3>(scene);
}

}  // namespace property
