#include "sequence.hpp"

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "compare.hpp"

namespace property {
namespace {

constexpr int field_count = 4;

enum class Operation : std::uint8_t { launch, set_boundary, swap, from_array, regrid, replace, to_array };

std::vector<Twin*> shuffled_fields(Scene& scene) {
  std::vector<Twin*> fields;
  for (Twin& field : scene.fields()) {
    fields.push_back(&field);
    std::swap(fields.back(), fields[scene.trial().bits() % fields.size()]);
  }
  return fields;
}

/// Two centrings among the fields give partners to swap with, and launches that mix them.
void add_fields(Scene& scene, const FieldType& type) {
  const std::vector<Centring> all = centrings(type.dimensions);
  const std::array chosen{scene.trial().pick(all).real, scene.trial().pick(all).real};
  for (int k = 0; k < field_count; ++k) {
    std::vector<Placement> fitting = placements(type);
    std::erase_if(fitting, [&](const Placement& placement) { return placement.real.centring != chosen.at(k % 2); });
    scene.add_random_field(type, scene.trial().pick(fitting));
  }
}

void swap_with_a_partner(Scene& scene, const std::vector<Twin*>& fields) {
  for (Twin* other : fields)
    if (other != fields[0] && other->real->centring() == fields[0]->real->centring()) {
      scene.swap_data(*fields[0], *other);
      return;
    }
}

void apply(Operation operation, Scene& scene, const Subject& subject) {
  std::vector<Twin*> fields = shuffled_fields(scene);
  switch (operation) {
    case Operation::launch: {
      const Kernel kernel = scene.trial().pick(subject.kernels);
      fields.resize(kernel.arity);
      run(kernel, scene, fields);
      if (scene.trial().chance(0.3)) expect_same_data(scene, *fields.back());
      break;
    }
    case Operation::set_boundary:
      scene.set_random_boundary(*fields[0]);
      break;
    case Operation::swap:
      swap_with_a_partner(scene, fields);
      break;
    case Operation::from_array:
      scene.fill(*fields[0], scene.random_level());
      break;
    case Operation::regrid:
      scene.mark_at_random();
      scene.regrid({.buffer = scene.trial().chance(0.2) ? 1 : 0});
      break;
    case Operation::replace:
      scene.add_field_like(*scene.trial().pick(fields));
      scene.remove_field(*fields[0]);
      break;
    case Operation::to_array:
      expect_same_array(scene, *fields[0], scene.random_level());
      break;
  }
}

}  // namespace

void run_random_chain(Scene& scene, const Subject& subject, int steps) {
  for (int k = 0; k < field_count; ++k) {
    std::vector<Placement> fitting = placements(subject.type);
    std::erase_if(fitting, [&](const Placement& placement) { return placement.real.centring != amr::cell; });
    scene.add_random_field(subject.type, scene.trial().pick(fitting));
  }
  const auto body = [&] {
    for (int step = 0; step < steps; ++step) {
      std::vector<Twin*> fields = shuffled_fields(scene);
      if (scene.trial().chance(0.3)) scene.swap_data(*fields[0], *fields.back());
      const Kernel kernel = scene.trial().pick(subject.kernels);
      fields.resize(kernel.arity);
      run(kernel, scene, fields);
    }
  };
  amr::chain(body, {.cache_bytes = 1});
  for (const Twin& field : scene.fields()) expect_same_data(scene, field);
}

void run_random_sequence(Scene& scene, const Subject& subject, int steps) {
  using enum Operation;
  constexpr std::array others{set_boundary, set_boundary, set_boundary, swap,    swap,
                              swap,         from_array,   regrid,       replace, to_array};
  add_fields(scene, subject.type);
  for (int step = 0; step < steps; ++step)
    apply(scene.trial().chance(0.45) ? launch : scene.trial().pick(others), scene, subject);
  for (const Twin& field : scene.fields()) expect_same_data(scene, field);
}

}  // namespace property
