// The interface for host code: meshes, fields, particles and boundary conditions. Every generated header includes it.
#pragma once

#include <amr/chain.hpp>
#include <amr/divergence.hpp>
#include <amr/error.hpp>
#include <amr/field.hpp>
#include <amr/mesh.hpp>
#include <amr/particles.hpp>
#include <amr/region.hpp>
#include <amr/sources.hpp>
#include <amr/stations.hpp>
#include <amr/subcycle.hpp>
#include <amr/version.hpp>
#include <amr/wall.hpp>
