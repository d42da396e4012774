#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

namespace property {
namespace {

template <int D, class T>
std::array<T, D> leading(const std::array<T, 3>& entries) {
  std::array<T, D> result{};
  std::copy_n(entries.begin(), D, result.begin());
  return result;
}

template <int D>
AnyMesh make_mesh(const model::MeshOptions& options) {
  return amr::Mesh<D>({.blocks = leading<D>(options.blocks),
                       .block_cells = options.block_cells,
                       .levels = options.levels,
                       .start_level = options.start_level,
                       .lower = leading<D>(options.lower),
                       .upper = leading<D>(options.upper),
                       .periodic = leading<D>(options.periodic),
                       .max_block_cells = options.max_block_cells});
}

template <int D>
std::array<int, D> block_in(const amr::Mesh<D>& /*mesh*/, const model::Index& block) {
  return leading<D>(block);
}

template <int D>
std::array<double, D> middle_of(const amr::Mesh<D>& mesh, const model::Index& tiles, const model::Index& tile) {
  std::array<double, D> position{};
  for (int axis = 0; axis < D; ++axis)
    position[axis] =
        std::lerp(mesh.options().lower[axis], mesh.options().upper[axis], (tile[axis] + 0.5) / tiles[axis]);
  return position;
}

std::string describe(const MeshRecipe& recipe) {
  const model::MeshOptions& options = recipe.options;
  std::string text = "mesh (" + recipe.name + "): blocks " + to_string(options.blocks) + " of " +
                     std::to_string(options.block_cells) + " up to " + std::to_string(options.max_block_cells) + ", " +
                     std::to_string(options.levels) + " levels, axes";
  for (int axis = 0; axis < options.dimensions; ++axis) text += options.periodic[axis] ? " periodic" : " bounded";
  return text;
}

/// A digit for each tile, x fastest, with a space after each row.
template <class LevelOf>
std::string list_levels(const model::Index& blocks, const LevelOf& level_of) {
  std::string text;
  model::for_each_index(blocks, [&](const model::Index& block) {
    text += std::to_string(level_of(block)) + (block[0] == blocks[0] - 1 ? " " : "");
  });
  return text;
}

}  // namespace

std::string to_string(const model::Index& index) {
  return "(" + std::to_string(index[0]) + ", " + std::to_string(index[1]) + ", " + std::to_string(index[2]) + ")";
}

Scene::Scene(Trial& trial, const MeshRecipe& recipe)
    : trial_(&trial),
      real_mesh_(recipe.options.dimensions == 2 ? make_mesh<2>(recipe.options) : make_mesh<3>(recipe.options)),
      model_mesh_(recipe.options) {
  trial.note(describe(recipe));
  for (const auto& round : recipe.rounds) {
    for (const model::Index& tile : round) refine_at(tile);
    regrid({});
  }
}

Twin& Scene::add_field(const FieldType& type, const Placement& placement) {
  const std::string name = next_name();
  trial_->note(name + " is new: " + placement.name);
  fields_.push_back({name, type.make(real_mesh_, name, placement.real), model::Field(model_mesh_, placement.model)});
  return fields_.back();
}

Twin& Scene::add_random_field(const FieldType& type, const Placement& placement) {
  Twin& field = add_field(type, placement);
  int finest = model_mesh_.options().levels - 1;
  while (!model_mesh_.has_blocks_at(finest)) --finest;
  fill(field, finest);
  for (int axis = 0; axis < type.dimensions; ++axis)
    for (const bool upper : {false, true})
      if (trial_->chance(0.8)) set_random_boundary(field, axis, upper);
  return field;
}

Twin& Scene::add_field_like(const Twin& other) {
  const std::string name = next_name();
  trial_->note(name + " is new, like " + other.name);
  fields_.push_back({name, other.real->blank(name), other.model.blank()});
  return fields_.back();
}

void Scene::remove_field(const Twin& field) {
  trial_->note(field.name + " is destroyed");
  fields_.remove_if([&](const Twin& candidate) { return &candidate == &field; });
}

void Scene::fill(Twin& field, int level) {
  trial_->note(field.name + ".from_array at level " + std::to_string(level));
  const model::FieldOptions& options = field.model.options();
  std::vector<model::Number> numbers(static_cast<std::size_t>(model::count(field.model.extent(level))) *
                                     options.components);
  for (model::Number& number : numbers) number = random_number(options.scalar);
  field.real->from_array(numbers, level);
  field.model.from_array(numbers, level);
}

void Scene::set_random_boundary(Twin& field, int axis, bool upper) {
  if (model_mesh_.options().periodic[axis]) return;
  const model::FieldOptions options = field.model.options();
  const bool dirichlet = trial_->chance(0.5);
  const model::BoundaryCondition condition{
      dirichlet, trial_->chance(0.2) ? 0 : random_number(dirichlet ? options.scalar : model::Scalar::float64)};
  amr::Boundary boundary = amr::neumann(static_cast<double>(condition.value));
  if (dirichlet)
    boundary = model::is_integer(options.scalar) ? amr::dirichlet(static_cast<std::int64_t>(condition.value))
                                                 : amr::dirichlet(static_cast<double>(condition.value));

  const int only = trial_->chance(0.5) ? trial_->integer(0, options.components - 1) : -1;
  trial_->note(field.name + ".set_boundary(" + std::to_string(axis) + (upper ? ", upper, " : ", lower, ") +
               (dirichlet ? "dirichlet " : "neumann ") + std::to_string(condition.value) +
               (only < 0 ? ")" : ", " + std::to_string(only) + ")"));
  const amr::Side side = upper ? amr::Side::upper : amr::Side::lower;
  if (only < 0)
    field.real->set_boundary(axis, side, boundary);
  else
    field.real->set_boundary(axis, side, boundary, only);
  for (int component = 0; component < options.components; ++component)
    if (only < 0 || only == component) field.model.set_boundary(axis, upper, component, condition);
}

void Scene::set_random_boundary(Twin& field) {
  const int axis = trial_->integer(0, model_mesh_.dimensions() - 1);
  set_random_boundary(field, axis, trial_->chance(0.5));
}

void Scene::swap_data(Twin& a, Twin& b) {
  trial_->note("swap(" + a.name + ", " + b.name + ")");
  a.real->swap_data(*b.real);
  a.model.swap_data(b.model);
}

void Scene::mark_at_random() {
  const double refine = trial_->pick(std::array{0.0, 0.05, 0.1, 0.3});
  const double coarsen = trial_->pick(std::array{0.0, 0.5, 0.9, 1.0});
  mark_at_random(refine, coarsen);
}

void Scene::mark_at_random(double refine, double coarsen) {
  std::string marks;
  model::for_each_index(model_mesh_.options().blocks, [&](const model::Index& block) {
    // A block may get both marks, in either order.
    const bool refines = trial_->chance(refine);
    const bool coarsens = trial_->chance(coarsen);
    const bool refines_first = trial_->chance(0.5);
    if (refines && refines_first) mark(block, model::Mark::refine);
    if (coarsens) mark(block, model::Mark::coarsen);
    if (refines && !refines_first) mark(block, model::Mark::refine);
    marks += std::string_view(".-+*")[(refines ? 2 : 0) + (coarsens ? 1 : 0)];
  });
  const model::Index& tiles = model_mesh_.tiles();
  for (int left = trial_->chance(3 * refine) ? trial_->integer(1, 3) : 0; left > 0; --left) {
    const model::Index tile{trial_->integer(0, tiles[0] - 1), trial_->integer(0, tiles[1] - 1),
                            trial_->integer(0, tiles[2] - 1)};
    refine_at(tile);
    marks += " and tile " + to_string(tile);
  }
  trial_->note("marks (+ refine, - coarsen, * both): " + marks);
}

void Scene::regrid(const amr::RegridOptions& options) {
  const bool changed = model_mesh_.regrid(options.buffer, options.coarsen);
  for (Twin& field : fields_) field.model.follow(model_mesh_);
  const model::Index& tiles = model_mesh_.tiles();
  const std::string levels = list_levels(tiles, [&](const model::Index& tile) { return model_mesh_.level(tile); });
  std::map<model::Index, int> finest;
  model::for_each_index(tiles, [&](const model::Index& tile) {
    int& level = finest[model_mesh_.root_of(tile)];
    level = std::max(level, model_mesh_.level(tile));
  });
  trial_->note("regrid with buffer " + std::to_string(options.buffer) + (options.coarsen ? "" : " and no coarsening") +
               " to the levels " + levels);

  std::visit(
      [&](auto& mesh) {
        const bool reported = mesh.regrid(options);
        const std::string actual =
            list_levels(tiles, [&](const model::Index& tile) { return mesh.level_at(middle_of(mesh, tiles, tile)); });
        if (actual != levels) throw Mismatch("regrid gave the levels " + actual + "and not " + levels);
        if (reported != changed) throw Mismatch("regrid misreports whether anything changed");
        if (mesh.leaf_cells() != model_mesh_.leaf_cells()) throw Mismatch("leaf_cells is wrong");
        if (mesh.block_count() != model_mesh_.block_count()) throw Mismatch("block_count is wrong");
        for (const auto& [root, level] : finest)
          if (mesh.level(block_in(mesh, root)) != level)
            throw Mismatch("the level of root " + to_string(root) + " is wrong");
      },
      real_mesh_);
}

model::Index Scene::random_offset(int reach) {
  model::Index offset{};
  for (int axis = 0; axis < model_mesh_.dimensions(); ++axis) offset[axis] = trial_->integer(-reach, reach);
  return offset;
}

void Scene::refine_at(const model::Index& tile) {
  model_mesh_.mark(tile, model::Mark::refine);
  std::visit([&](auto& mesh) { mesh.refine_at(middle_of(mesh, model_mesh_.tiles(), tile)); }, real_mesh_);
}

void Scene::mark(const model::Index& root, model::Mark mark) {
  model_mesh_.mark_root(root, mark);
  std::visit(
      [&](auto& mesh) {
        if (mark == model::Mark::refine)
          mesh.refine(block_in(mesh, root));
        else
          mesh.coarsen(block_in(mesh, root));
      },
      real_mesh_);
}

model::Number Scene::random_number(model::Scalar scalar) {
  if (scalar == model::Scalar::int32) return static_cast<std::int32_t>(trial_->bits());
  if (scalar == model::Scalar::int64) return static_cast<std::int64_t>(trial_->bits());
  return model::rounded(trial_->real(-1, 1), scalar);
}

}  // namespace property
