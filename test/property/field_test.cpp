// Halos, launches, arrays and regrids agree with the model, for each element type.
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "compare.hpp"
#include "meshes.hpp"
#include "placements.hpp"
#include "scene.hpp"
#include "sequence.hpp"
#include "subjects.hpp"
#include "trial.hpp"

namespace property {
namespace {

class Fields : public testing::TestWithParam<Subject> {
 protected:
  static const FieldType& type() { return GetParam().type; }
  static int dimensions() { return type().dimensions; }
  static int trials(int in_2d, int in_3d) { return dimensions() == 2 ? in_2d : in_3d; }

  /// Gives each centring and transfer a field with random data and boundaries, `rounds` times.
  static void check_placements(int rounds, const std::function<void(Scene&, Twin&)>& property) {
    const std::vector<Placement> all = placements(type());
    check(rounds * static_cast<int>(all.size()), [&](Trial& trial) {
      Scene scene(trial, any_mesh(trial, dimensions()));
      property(scene, scene.add_random_field(type(), trial.in_turn(all)));
    });
  }

  static void expect_read(Scene& scene, Twin& u, Twin& v, const model::Index& offset) {
    GetParam().read(scene, u, v, offset);
    expect_same_data(scene, v);
  }

  /// Nodes have the most upper side points, and so read furthest.
  static Twin& add_nodes(Scene& scene) {
    const std::vector<Placement> all = placements(type());
    return scene.add_field(type(), *std::ranges::find(all, "node, high_order", &Placement::name));
  }

  /// Runs the kernels one after another on the same fields.
  static void expect_launches(Scene& scene, const std::vector<Kernel>& kernels) {
    std::vector<Twin*> fields;
    for (const Kernel& kernel : kernels) {
      while (std::ssize(fields) < kernel.arity) fields.push_back(&scene.add_random_field(type()));
      run(kernel, scene, {fields.begin(), fields.begin() + kernel.arity});
      for (int k = 1; k < kernel.arity; ++k) expect_same_data(scene, *fields[k]);
    }
    expect_same_data(scene, *fields[0]);
  }
};

// No block is narrower than 4, so steps of 4 bring every value of every halo to some point.
TEST_P(Fields, EveryHaloValue) {
  check_placements(trials(2, 1), [](Scene& scene, Twin& u) {
    Twin& v = scene.trial().chance(0.5) ? add_nodes(scene) : scene.add_field_like(u);
    model::for_each_offset(dimensions(), 1, [&](const model::Index& direction) {
      expect_read(scene, u, v, {4 * direction[0], 4 * direction[1], 4 * direction[2]});
    });
  });
}

TEST_P(Fields, EveryOffsetOnAwkwardMeshes) {
  const std::vector<MeshRecipe> meshes = awkward_meshes(dimensions());
  check(static_cast<int>(meshes.size()), [&](Trial& trial) {
    Scene scene(trial, trial.in_turn(meshes));
    Twin& u = scene.add_random_field(type());
    Twin& v = add_nodes(scene);
    model::for_each_offset(dimensions(), 4, [&](const model::Index& offset) {
      // All 729 offsets of 3D are affordable only on a single block.
      if (dimensions() == 2 || scene.model_mesh().leaf_cells() == 64 || trial.chance(0.05))
        expect_read(scene, u, v, offset);
    });
  });
}

// Each kernel gets new fields, so it cannot live off halos that another one filled.
TEST_P(Fields, EachKernelAlone) {
  const std::vector<Kernel>& kernels = GetParam().kernels;
  check(trials(30, 8) * static_cast<int>(kernels.size()), [&](Trial& trial) {
    Scene scene(trial, any_mesh(trial, dimensions()));
    expect_launches(scene, {trial.in_turn(kernels)});
  });
}

TEST_P(Fields, EveryKernelOnEveryBlockEdge) {
  const std::vector<MeshRecipe> meshes = meshes_of_every_edge(dimensions());
  check(static_cast<int>(meshes.size()), [&](Trial& trial) {
    Scene scene(trial, trial.in_turn(meshes));
    expect_launches(scene, GetParam().kernels);
  });
}

TEST_P(Fields, ArraysAtEveryLevel) {
  check_placements(trials(2, 1), [](Scene& scene, Twin& u) {
    const int levels = scene.model_mesh().options().levels;
    for (int level = 0; level < levels; ++level) expect_same_array(scene, u, level);
    for (int level = 0; level < levels; ++level) {
      scene.fill(u, level);
      expect_same_data(scene, u);
    }
  });
}

TEST_P(Fields, FollowRegrids) {
  check_placements(trials(3, 1), [](Scene& scene, Twin& u) {
    for (int round = 0; round < 3; ++round) {
      scene.mark_at_random();
      scene.regrid({});
      expect_same_data(scene, u);
    }
  });
}

// Blocks that keep their level stay in place, and the others go into gaps. Halos keep most of their plans.
TEST_P(Fields, FollowSmallRegrids) {
  check(trials(4, 2), [](Trial& trial) {
    const model::Index blocks = dimensions() == 2 ? model::Index{12, 11, 1} : model::Index{6, 5, 5};
    const int largest = trial.in_turn(std::array{8, 4});
    Scene scene(
        trial,
        {"many blocks", {.dimensions = dimensions(), .blocks = blocks, .levels = 2, .max_block_cells = largest}, {}});
    Twin& u = scene.add_random_field(type(), placements(type()).front());
    Twin& other = scene.add_random_field(type());
    Twin& v = scene.add_field_like(u);
    for (int round = 0; round < trials(12, 6); ++round) {
      scene.mark_at_random(0.01, 0.5);
      scene.regrid({});
      expect_read(scene, round % 3 < 2 ? u : other, v, scene.random_offset(4));
    }
    expect_same_data(scene, u);
  });
}

TEST_P(Fields, Chains) {
  check(trials(12, 4), [](Trial& trial) {
    MeshRecipe mesh = random_mesh(trial, dimensions());
    if (trial.chance(0.7)) {
      mesh.rounds.clear();
      mesh.options.start_level = mesh.options.levels - 1;
    }
    Scene scene(trial, mesh);
    run_random_chain(scene, GetParam(), 6);
  });
}

TEST_P(Fields, RandomSequences) {
  check(trials(25, 6), [](Trial& trial) {
    Scene scene(trial, any_mesh(trial, dimensions()));
    run_random_sequence(scene, GetParam(), 40);
  });
}

INSTANTIATE_TEST_SUITE_P(Property, Fields, testing::ValuesIn(subjects()), testing::PrintToStringParamName());

TEST(HugeBlock, IsTiledAlongEveryAxis) {
  const Subject& subject = *std::ranges::find(subjects(), "float_3d", &Subject::name);
  check(1, [&](Trial& trial) {
    Scene scene(trial, huge_block());
    Twin& u = scene.add_random_field(subject.type);
    Twin& v = scene.add_field_like(u);
    for (const model::Index& offset : {model::Index{4, -3, 1}, model::Index{-4, 3, -1}}) {
      subject.read(scene, u, v, offset);
      expect_same_data(scene, v);
    }
  });
}

}  // namespace
}  // namespace property
