#include "placements.hpp"

#include <array>

namespace property {
namespace {

struct BuiltInTransfer {
  const char* name;
  amr::Transfer real;
  model::Transfer model;
};

constexpr std::array<BuiltInTransfer, 4> built_in_transfers{{
    {"high_order", amr::Transfer::high_order, model::Transfer::high_order},
    {"linear", amr::Transfer::linear, model::Transfer::linear},
    {"limited", amr::Transfer::limited, model::Transfer::limited},
    {"constant", amr::Transfer::constant, model::Transfer::constant},
}};

Placement built_in(const FieldType& type, const Centring& centring, const BuiltInTransfer& transfer) {
  return {centring.name + ", " + transfer.name,
          {.centring = centring.real, .transfer = transfer.real},
          {.scalar = type.scalar, .components = type.components, .nodal = centring.nodal, .transfer = transfer.model}};
}

Placement with_prolong(Placement placement, const UserTransfers& user) {
  placement.name += ", the user's prolong";
  placement.real.prolong = user.prolong;
  placement.model.prolong = user.model_prolong;
  return placement;
}

Placement with_restrict(Placement placement, const UserTransfers& user) {
  placement.name += ", the user's restrict";
  placement.real.restrict = user.restrict;
  placement.model.restrict = user.model_restrict;
  return placement;
}

bool restrict_suits(const UserTransfers& user, const Centring& centring) {
  for (int axis = 0; axis < 3; ++axis)
    if (centring.nodal[axis] && !user.may_be_nodal[axis]) return false;
  return true;
}

}  // namespace

std::vector<Centring> centrings(int dimensions) {
  const model::Nodal all{true, true, dimensions == 3};
  std::vector<Centring> list{{"cell", amr::cell, {}}, {"node", amr::node, all}};
  for (int axis = 0; axis < dimensions; ++axis) {
    Centring face{"face " + std::to_string(axis), amr::face(axis), {}};
    face.nodal[axis] = true;
    Centring edge{"edge " + std::to_string(axis), amr::edge(axis), all};
    edge.nodal[axis] = false;
    list.push_back(face);
    list.push_back(edge);
  }
  return list;
}

std::vector<Placement> placements(const FieldType& type) {
  std::vector<Placement> list;
  for (const Centring& centring : centrings(type.dimensions)) {
    // An integer field ignores the choice, which one of them shows.
    for (const BuiltInTransfer& transfer : built_in_transfers)
      if (!model::is_integer(type.scalar) || transfer.real == amr::Transfer::high_order)
        list.push_back(built_in(type, centring, transfer));
    if (type.user.prolong == nullptr) continue;

    const Placement plain = built_in(type, centring, built_in_transfers[0]);
    list.push_back(with_prolong(plain, type.user));
    if (!restrict_suits(type.user, centring)) continue;
    list.push_back(with_restrict(plain, type.user));
    list.push_back(with_restrict(with_prolong(plain, type.user), type.user));
  }
  return list;
}

}  // namespace property
