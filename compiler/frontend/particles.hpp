// The signatures of functions that run on particles.
#pragma once

#include <span>
#include <string>

#include "description.hpp"

namespace clang {
class FunctionDecl;
class ParmVarDecl;
class QualType;
}  // namespace clang

namespace amrcc {

/// Throws a Refusal if a member of `type`, at any depth, is const or mutable, or cannot be copied as bytes.
void check_members_of_particle(const clang::ParmVarDecl& declared, const std::string& particle, clang::QualType type);

/// Completes the description of an amr::Particle, given that of its struct as a value. Throws a Refusal unless that
/// struct has a position, and holds only numbers.
void describe_particle(const clang::ParmVarDecl& declared, std::span<const ValueType> types, Parameter& parameter);

/// Throws a Refusal if a function mixes the parameters of particles with those of points. Requires its stated reach.
void check_particle_function(const clang::FunctionDecl& declaration, const Function& function);

}  // namespace amrcc
