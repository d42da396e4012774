#pragma once

#include <array>
#include <string>

#include <amr/amr.hpp>

namespace seismic {

template <class Element>
using Field = amr::Field<Element, 3>;
/// Along x, y and z, or across yz, xz and xy.
template <class Element>
using Fields = std::array<Field<Element>, 3>;

template <class Element>
Fields<Element> three(const amr::Region<3>& region, const std::string& name, amr::Centring (*centring)(int),
                      amr::Transfer transfer = amr::Transfer::constant) {
  const auto one = [&](int axis) {
    constexpr std::array across{"yz", "xz", "xy"};
    const std::string suffix = centring(axis) == amr::edge(axis)
                                   ? across[axis]
                                   : std::string(centring(axis) == amr::cell ? 2 : 1, "xyz"[axis]);
    return Field<Element>(region, name + suffix, {centring(axis), transfer});
  };
  return {one(0), one(1), one(2)};
}

}  // namespace seismic
