#pragma once

#include <string>

#include <amr/app/run_file.hpp>

#include "seismic/earth/rock.hpp"

namespace seismic {

inline constexpr amr::app::Range any_length{-1e12, 1e12};
inline constexpr amr::app::Range speeds{20, 1e5};
inline constexpr amr::app::Range densities{100, 1e5};
inline constexpr amr::app::Range qualities{1, 1e30};

/// From the keys of a layer or a basin.
Material read_material(const amr::app::RunFile& file, const std::string& table, const Attenuation& attenuation);

/// What is wrong with a material from a file, or nothing.
std::string flaw_of(const Material& material, const Attenuation& attenuation);

}  // namespace seismic
