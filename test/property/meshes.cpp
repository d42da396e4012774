#include "meshes.hpp"

namespace property {
namespace {

/// Bounds the time that the model takes, which grows with the cells of the finest level.
constexpr int most_cells_2d = 12'000;
constexpr int most_cells_3d = 25'000;

model::MeshOptions random_options(Trial& trial, int dimensions) {
  model::MeshOptions options{.dimensions = dimensions};
  options.block_cells = trial.pick(std::array{4, 4, 4, 8, 16});
  options.levels = trial.pick(std::array{1, 2, 2, 2, 3, 3, 3, 3, 4, 4});
  const bool splits = trial.chance(0.5);
  if (splits) {
    options.max_block_cells = options.block_cells * trial.pick(std::array{1, 1, 2});
    options.levels = trial.integer(2, 5);
  }
  options.start_level = trial.chance(0.2) ? trial.integer(0, options.levels - 1) : 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    options.blocks[axis] = trial.integer(1, (dimensions == 2 ? 6 : 4) / (splits ? 2 : 1));
    options.periodic[axis] = trial.chance(0.4);
    options.lower[axis] = trial.real(-1, 0);
    options.upper[axis] = options.lower[axis] + trial.real(0.25, 1);
  }
  return options;
}

bool is_affordable(const model::MeshOptions& options) {
  const int finest_cells = model::count(model::Mesh(options).extent(options.levels - 1, {}));
  return finest_cells <= (options.dimensions == 2 ? most_cells_2d : most_cells_3d);
}

MeshRecipe recipe(const std::string& name, int dimensions, model::Index blocks, std::array<bool, 3> periodic,
                  const std::vector<std::vector<model::Index>>& rounds) {
  const int levels = static_cast<int>(rounds.size()) + 1;
  return {name, {.dimensions = dimensions, .blocks = blocks, .levels = levels, .periodic = periodic}, rounds};
}

/// A plain tree of blocks of 4, refined towards some of its smallest blocks.
MeshRecipe tree(const std::string& name, int dimensions, model::Index blocks, std::array<bool, 3> periodic, int levels,
                const std::vector<model::Index>& tiles) {
  MeshRecipe mesh = recipe(name, dimensions, blocks, periodic, std::vector(levels - 1, tiles));
  mesh.options.max_block_cells = 4;
  return mesh;
}

std::vector<MeshRecipe> awkward_meshes_2d() {
  const std::vector<model::Index> l_shape{{0, 0, 0}, {3, 0, 0}, {0, 2, 0}};
  return {
      recipe("a block that is its own neighbour", 2, {1, 1, 1}, {true, true, false}, {{}}),
      recipe("a block between boundaries", 2, {1, 1, 1}, {}, {{}}),
      recipe("an L across both periodic boundaries", 2, {4, 3, 1}, {true, true, false}, {l_shape}),
      recipe("an L of three levels", 2, {5, 4, 1}, {true, false, false},
             {{{0, 0, 0}}, {{0, 0, 0}, {4, 0, 0}, {0, 1, 0}}}),
      recipe("a chequerboard", 2, {2, 2, 1}, {true, false, false}, {{{0, 0, 0}, {1, 1, 0}}}),
      recipe("a coarse block between fine ones", 2, {3, 1, 1}, {}, {{{0, 0, 0}, {2, 0, 0}}}),
      recipe("a staircase between boundaries", 2, {1, 4, 1}, {}, {{{0, 3, 0}}, {{0, 3, 0}}, {{0, 3, 0}}}),
      tree("a tree that touches itself at a corner", 2, {1, 1, 1}, {true, true, false}, 5, {{0, 0, 0}}),
      tree("trees beside a boundary and inside", 2, {2, 1, 1}, {}, 4, {{15, 2, 0}, {5, 4, 0}}),
  };
}

std::vector<MeshRecipe> awkward_meshes_3d() {
  const std::vector<model::Index> l_shape{{0, 0, 0}, {2, 0, 0}, {0, 0, 2}};
  return {
      recipe("a block that is its own neighbour", 3, {1, 1, 1}, {true, true, true}, {{}}),
      recipe("a block between boundaries", 3, {1, 1, 1}, {}, {{}}),
      recipe("an L across two periodic boundaries", 3, {3, 2, 3}, {true, false, true}, {l_shape}),
      recipe("fine blocks that meet at a corner", 3, {2, 2, 2}, {}, {{{0, 0, 0}, {1, 1, 1}}}),
      recipe("a coarse block between fine ones", 3, {1, 3, 1}, {true, false, false}, {{{0, 0, 0}, {0, 2, 0}}}),
      recipe("a staircase between boundaries", 3, {1, 1, 3}, {}, {{{0, 0, 0}}, {{0, 0, 0}}}),
      tree("a tree in a periodic edge", 3, {1, 1, 1}, {true, false, true}, 3, {{0, 3, 3}}),
  };
}

MeshRecipe with_edge(MeshRecipe mesh, int block_cells) {
  mesh.options.block_cells = block_cells;
  return mesh;
}

}  // namespace

MeshRecipe random_mesh(Trial& trial, int dimensions) {
  model::MeshOptions options = random_options(trial, dimensions);
  while (!is_affordable(options)) options = random_options(trial, dimensions);

  std::vector<std::vector<model::Index>> rounds(options.levels - 1 - options.start_level);
  std::vector<model::Index> candidates;
  model::for_each_index(model::Mesh(options).tiles(), [&](const model::Index& block) { candidates.push_back(block); });
  for (auto& round : rounds) {
    const double share = trial.real(0, 0.5) * model::count(options.blocks) / model::count(model::Mesh(options).tiles());
    round = {trial.pick(candidates)};
    for (const model::Index& block : candidates)
      if (trial.chance(share)) round.push_back(block);
    candidates = round;
  }
  return {"at random", options, rounds};
}

std::vector<MeshRecipe> awkward_meshes(int dimensions) {
  return dimensions == 2 ? awkward_meshes_2d() : awkward_meshes_3d();
}

MeshRecipe any_mesh(Trial& trial, int dimensions) {
  return trial.chance(0.3) ? trial.pick(awkward_meshes(dimensions)) : random_mesh(trial, dimensions);
}

std::vector<MeshRecipe> meshes_of_every_edge(int dimensions) {
  const auto two_levels = [&](const model::Index& blocks, std::array<bool, 3> periodic,
                              const std::vector<model::Index>& fine) {
    return recipe("two block edges", dimensions, blocks, periodic, {fine});
  };
  if (dimensions == 2) {
    const MeshRecipe l_shape = two_levels({3, 2, 1}, {true, false, false}, {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}});
    return {l_shape, with_edge(l_shape, 16), with_edge(two_levels({2, 2, 1}, {false, true, false}, {{1, 0, 0}}), 64),
            with_edge(two_levels({1, 2, 1}, {true, false, false}, {{0, 0, 0}}), 128)};
  }
  return {two_levels({3, 2, 2}, {true, false, false}, {{0, 0, 0}, {2, 0, 0}, {0, 0, 1}}),
          with_edge(two_levels({2, 1, 1}, {false, true, false}, {{1, 0, 0}}), 16),
          with_edge(two_levels({1, 2, 1}, {true, false, true}, {{0, 0, 0}}), 32)};
}

MeshRecipe huge_block() { return with_edge(recipe("one huge block", 3, {1, 1, 1}, {true, false, false}, {}), 128); }

}  // namespace property
