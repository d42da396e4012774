#include "model/field.hpp"

#include <cstddef>
#include <utility>

namespace model {
namespace {

int side_of(int fine) { return fine % 2 == 0 ? -1 : 1; }
int parent_of(int fine) { return (fine - wrap(fine, 2)) / 2; }

}  // namespace

Field::Field(Mesh mesh, const FieldOptions& options)
    : mesh_(std::move(mesh)), options_(options), stored_(mesh_.options().levels) {
  if (is_integer(options.scalar)) options_.transfer = Transfer::constant;
  for (int level = 0; level < mesh_.options().levels; ++level)
    if (mesh_.has_blocks_at(level))
      stored_[level].resize(static_cast<std::size_t>(count(extent(level))) * options.components);
}

Field Field::blank() const {
  Field zeros = blank_on(mesh_);
  zeros.impose_boundaries();
  return zeros;
}

bool Field::belongs(int level, const Index& index) const { return mesh_.owner(level, index, options_.nodal) == level; }

Number Field::value(int level, Index index, int component) const {
  const int last_axis = mesh_.dimensions() - 1;
  for (int axis = last_axis; axis >= 0; --axis) {
    if (mesh_.options().periodic[axis])
      index[axis] = wrap(index[axis], mesh_.cells(axis, level));
    else if (const auto number = on_the_boundary(level, index, component, axis))
      return *number;
  }
  const std::optional<int> owner = mesh_.owner(level, index, options_.nodal);
  if (owner == level) return stored_[level][place(level, index, component)];
  if (owner > level)
    return options_.restrict != nullptr ? restricted_by_user(level, index, component)
                                        : restricted(level, index, component, last_axis);
  return options_.prolong != nullptr ? prolonged_by_user(level, index, component)
                                     : prolonged(level, index, component, last_axis);
}

Value Field::value(int level, const Index& index) const {
  Value element{};
  for (int component = 0; component < options_.components; ++component)
    element[component] = value(level, index, component);
  return element;
}

std::optional<Number> Field::on_the_boundary(int level, const Index& index, int component, int axis) const {
  // In half cells, so that boundaries, nodal values and the middles of cells all lie at whole numbers.
  const int x = (2 * index[axis]) + (options_.nodal[axis] ? 0 : 1);
  const int length = 2 * mesh_.cells(axis, level);
  if (x > 0 && x < length) return std::nullopt;

  const BoundaryCondition& boundary = boundaries_[axis][x > 0 ? 1 : 0][component];
  const int beyond = x > 0 ? x - length : x;
  if (beyond == 0) return boundary.dirichlet ? std::optional(boundary.value) : std::nullopt;

  const Number mirror = value(level, with(index, axis, index[axis] - beyond), component);
  if (is_integer(options_.scalar)) return boundary.dirichlet ? boundary.value : mirror;
  if (boundary.dirichlet) return (2 * boundary.value) - mirror;
  return mirror + (boundary.value * beyond * mesh_.spacing(axis, level));
}

template <class Compute>
Number Field::memoised(int level, const Index& index, int component, int stage, const Compute& compute) const {
  std::uint64_t key = (((stage * 4) + component) * 16) + level;
  for (const int entry : index) key = (key << 16U) | static_cast<std::uint16_t>(entry);
  if (const auto known = memo_.find(key); known != memo_.end()) return known->second;
  const Number number = compute();
  memo_.emplace(key, number);
  return number;
}

Number Field::prolonged(int level, const Index& index, int component, int axis) const {
  if (axis < 0) return value(level - 1, index, component);
  const auto coarse = [&](int k) {
    return prolonged(level, with(index, axis, parent_of(index[axis]) + k), component, axis - 1);
  };
  return memoised(level, index, component, axis, [&] {
    return prolong_line(std::cref(coarse), side_of(index[axis]), options_.nodal[axis], options_.transfer);
  });
}

Number Field::restricted(int level, const Index& index, int component, int axis) const {
  if (axis < 0) return value(level + 1, index, component);
  const auto fine = [&](int k) {
    return restricted(level, with(index, axis, (2 * index[axis]) + k), component, axis - 1);
  };
  return memoised(level, index, component, 3 + axis,
                  [&] { return restrict_line(std::cref(fine), options_.nodal[axis], options_.scalar); });
}

Number Field::prolonged_by_user(int level, const Index& index, int component) const {
  const Centre parent{this, level - 1, {parent_of(index[0]), parent_of(index[1]), parent_of(index[2])}};
  const Index sides{side_of(index[0]), side_of(index[1]), side_of(index[2])};
  return memoised(level, index, component, 6, [&] { return options_.prolong(parent, sides)[component]; });
}

Number Field::restricted_by_user(int level, const Index& index, int component) const {
  const Centre lower_child{this, level + 1, plus(index, index)};
  return memoised(level, index, component, 7, [&] { return options_.restrict(lower_child)[component]; });
}

void Field::store(int level, const Index& index, const Value& element) {
  if (!memo_.empty()) memo_.clear();
  for (int component = 0; component < options_.components; ++component) {
    Number& stored = stored_[level][place(level, index, component)];
    stored = element[component];
    stored = rounded(value(level, index, component), options_.scalar);
  }
}

void Field::set_boundary(int axis, bool upper, int component, const BoundaryCondition& boundary) {
  boundaries_[axis][upper ? 1 : 0][component] = boundary;
  impose_boundaries();
}

void Field::swap_data(Field& other) {
  std::swap(stored_, other.stored_);
  impose_boundaries();
  other.impose_boundaries();
}

void Field::follow(const Mesh& mesh) {
  Field moved = blank_on(mesh);
  moved.assign([&](int level, const Index& index) { return value(level, index); });
  *this = std::move(moved);
}

void Field::from_array(const std::vector<Number>& numbers, int level) {
  MeshOptions one_level = mesh_.options();
  one_level.start_level = level;
  Field uniform = blank_on(Mesh(one_level));
  uniform.stored_[level] = numbers;
  assign([&](int own_level, const Index& index) { return uniform.value(own_level, index); });
}

Field Field::blank_on(const Mesh& mesh) const {
  Field zeros(mesh, options_);
  zeros.boundaries_ = boundaries_;
  return zeros;
}

void Field::assign(const std::function<Value(int, const Index&)>& source) {
  for (int level = 0; level < mesh_.options().levels; ++level) {
    if (!mesh_.has_blocks_at(level)) continue;
    for_each_index(extent(level), [&](const Index& index) {
      if (belongs(level, index)) store(level, index, source(level, index));
    });
  }
}

void Field::impose_boundaries() {
  if (!memo_.empty()) memo_.clear();
  for (int level = 0; level < mesh_.options().levels; ++level)
    for (int axis = 0; axis < mesh_.dimensions(); ++axis)
      for_each_index(with(extent(level), axis, 1), [&](const Index& lower) {
        for (const Index& index : {lower, with(lower, axis, extent(level)[axis] - 1)})
          if (belongs(level, index)) store(level, index, value(level, index));
      });
}

int Field::place(int level, const Index& index, int component) const {
  return (flatten(index, extent(level)) * options_.components) + component;
}

}  // namespace model
