// Launches a kernel on a random mesh, and calls the same function point by point on the model.
//
// The data are small integers and the prolongation linear, so every value that is read is exact even in a float. The
// two must therefore take the same branches, and agree to the bit.
#pragma once

#include <cstdio>
#include <random>
#include <vector>

#include "model/launch.hpp"
#include "property/twin.hpp"
#include "random/plain.hpp"

namespace plain {

using Twins = std::vector<property::Twin>;

struct Subject {
  const char* name;
  unsigned seed;
  std::array<property::FieldType, 5> types;
  void (*at_point)(Call&);
  /// Gives the sum, or 0.
  std::int64_t (*launch)(Twins& fields, int n, unsigned m);
};

template <int D>
property::AnyMesh mesh_with_fine_corner(const model::MeshOptions& like) {
  amr::MeshOptions<D> options{.block_cells = like.block_cells, .levels = like.levels};
  for (int axis = 0; axis < D; ++axis) {
    options.blocks[axis] = like.blocks[axis];
    options.periodic[axis] = like.periodic[axis];
  }
  amr::Mesh<D> mesh(options);
  mesh.refine({});
  mesh.regrid();
  return mesh;
}

inline property::Twin random_field(const property::FieldType& type, const property::AnyMesh& real_mesh,
                                   const model::Mesh& mesh, const std::string& name, std::mt19937& bits) {
  model::FieldOptions options{
      .scalar = type.scalar, .components = type.components, .transfer = model::Transfer::linear};
  amr::Centring centring = amr::cell;
  if (const int axis = static_cast<int>(bits() % 8); axis < type.dimensions) {
    centring = amr::face(axis);
    options.nodal[axis] = true;
  }
  property::Twin twin{name, type.make(real_mesh, name, {.centring = centring, .transfer = amr::Transfer::linear}),
                      model::Field(mesh, options)};
  std::vector<model::Number> numbers(model::count(twin.model.extent(1)) * type.components);
  for (model::Number& number : numbers) number = static_cast<int>(bits() % 9) - 4;
  twin.real->from_array(numbers, 1);
  twin.model.from_array(numbers, 1);
  return twin;
}

inline bool is_same(const char* kernel, const property::Twin& field, int level) {
  const std::vector<model::Number> actual = field.real->to_array(level);
  const model::Index extent = field.model.extent(level);
  const int components = field.model.options().components;
  bool same = true;
  model::for_each_index(extent, [&](const model::Index& index) {
    for (int component = 0; same && component < components && field.model.belongs(level, index); ++component) {
      const model::Number found = actual[(model::flatten(index, extent) * components) + component];
      const model::Number expected = field.model.value(level, index, component);
      same = found == expected;
      if (!same)
        std::printf("%s: %s[%d] at (%d, %d, %d) of level %d is %.19Lg, but the model has %.19Lg\n", kernel,
                    field.name.c_str(), component, index[0], index[1], index[2], level, found, expected);
    }
  });
  return same;
}

/// Prints the first difference, if there is one.
inline bool agrees(const Subject& subject) {
  std::mt19937 bits(subject.seed);
  const bool is_flat = subject.types[0].dimensions == 2;
  const model::MeshOptions options{.dimensions = subject.types[0].dimensions,
                                   .blocks = {2, is_flat ? 2 : 1 + static_cast<int>(bits() % 2), 1},
                                   .block_cells = 4 << (bits() % (is_flat ? 4 : 2)),
                                   .levels = 2,
                                   .periodic = {bits() % 2 == 0, bits() % 2 == 0, !is_flat && bits() % 2 == 0}};
  model::Mesh mesh(options);
  mesh.mark({}, model::Mark::refine);
  mesh.regrid(0, true);
  const property::AnyMesh real_mesh = is_flat ? mesh_with_fine_corner<2>(options) : mesh_with_fine_corner<3>(options);
  Twins fields;
  for (const property::FieldType& type : subject.types)
    fields.push_back(random_field(type, real_mesh, mesh, {"abcvw"[fields.size()]}, bits));

  Call call{.n = static_cast<int>(bits() % 7) - 2, .m = static_cast<unsigned>(bits() | 16)};
  call.read = [&](int field, const model::Index& offset, int component) {
    return fields[field].model.value(call.level, model::plus(call.index, offset), component);
  };
  std::int64_t expected = 0;
  model::launch(mesh, {&fields[3].model, &fields[4].model}, [&](const model::Point& p, std::span<model::Value> out) {
    call.index = p.index();
    call.level = p.level();
    std::ranges::copy(out, call.outputs.begin());
    subject.at_point(call);
    std::ranges::copy(call.outputs, out.begin());
    if (p.is_cell()) expected += call.result;
  });

  const std::int64_t sum = subject.launch(fields, call.n, call.m);
  if (sum != expected) std::printf("%s: the sum is %ld, but the model has %ld\n", subject.name, sum, expected);
  return sum == expected && is_same(subject.name, fields[3], 0) && is_same(subject.name, fields[3], 1) &&
         is_same(subject.name, fields[4], 0) && is_same(subject.name, fields[4], 1);
}

}  // namespace plain
