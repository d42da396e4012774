#include "frontend/particles.hpp"

#include <algorithm>

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <fmt/format.h>

#include "frontend/diagnostics.hpp"

namespace amrcc {
namespace {

constexpr std::size_t most_members = 256;
constexpr std::size_t most_particle_bytes = 1 << 16;
/// That of a device's memory.
constexpr std::size_t most_particle_alignment = 64;

class MemberLister {
 public:
  MemberLister(const clang::ParmVarDecl& declared, std::span<const ValueType> types, Parameter& particle)
      : declared_(&declared), types_(types), particle_(&particle) {}

  void add(const ValueType& type, const std::string& name, std::size_t byte) {
    const ValueType* number = &type;
    while (number->element) number = &types_[*number->element];
    const std::string prefix = name.empty() ? "" : name + ".";
    if (number->kind == TypeKind::opaque || (number->kind != TypeKind::record && number->bytes > sizeof(double)))
      refuse(fmt::format("'{}' has the type '{}'", name.empty() ? type.name : name, number->name));
    if (number->kind != TypeKind::record) {
      add_numbers(*number, name, byte, type.bytes / number->bytes);
    } else if (number != &type) {
      for (std::size_t at = 0; at < type.bytes / number->bytes; ++at)
        add(*number, prefix + std::to_string(at), byte + (at * number->bytes));
    } else {
      for (const ValueType::Member& member : type.members) {
        if (member.bits > 0) refuse(fmt::format("'{}{}' is a bit-field", prefix, member.name));
        add(types_[member.type], member.name.empty() ? name : prefix + member.name, byte + (member.first_bit / 8));
      }
    }
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Refusal{
        {declared_->getLocation(), fmt::format("'{}' cannot be a particle: {}", particle_->element_type, cause)},
        {{declared_->getLocation(),
          fmt::format("use a plain struct with a member 'std::array<double, D> position', and up to {} numbers "
                      "or arrays of numbers in {} KiB",
                      most_members, most_particle_bytes >> 10)}}};
  }

 private:
  void add_numbers(const ValueType& number, const std::string& name, std::size_t byte, std::size_t count) {
    using enum TypeKind;
    std::vector<ParticleMember>& members = particle_->members;
    if (members.size() == most_members) refuse("it has too many members");
    if (std::ranges::count(members, name, &ParticleMember::name) > 0)
      refuse(fmt::format("it has two members '{}'", name));
    const char* kind =
        number.kind == real ? "real" : (number.kind == signed_integer ? "signed_integer" : "unsigned_integer");
    members.push_back({name, byte, kind, number.bytes, count});
  }

  const clang::ParmVarDecl* declared_;
  std::span<const ValueType> types_;
  Parameter* particle_;
};

}  // namespace

void check_members_of_particle(const clang::ParmVarDecl& declared, const std::string& particle, clang::QualType type) {
  const clang::ASTContext& context = declared.getASTContext();
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return;
  for (const clang::CXXBaseSpecifier& base : record->bases())
    check_members_of_particle(declared, particle, base.getType());
  for (const clang::FieldDecl* member : record->fields()) {
    const clang::QualType element = context.getBaseElementType(member->getType());
    const auto refuse = [&](const char* cause, const char* fix) {
      throw Refusal{{declared.getLocation(),
                     fmt::format("'{}' cannot be a particle: '{}' {}", particle, member->getNameAsString(), cause)},
                    {{member->getLocation(), fix}}};
    };
    if (element.isConstQualified())
      refuse("is const, but particles are assigned as they move between blocks",
             "remove 'const', or write 'static constexpr' for a value that all particles share");
    if (member->isMutable())
      refuse("is mutable, so it could change unnoticed in a function that takes a const particle", "remove 'mutable'");
    if (!element->isReferenceType() && !element.isTriviallyCopyableType(context))
      refuse("is not trivially copyable", "use numbers, a std::array or a plain struct");
    check_members_of_particle(declared, particle, element);
  }
}

void describe_particle(const clang::ParmVarDecl& declared, std::span<const ValueType> types, Parameter& parameter) {
  MemberLister lister(declared, types, parameter);
  const ValueType& type = types[parameter.value_type];
  if (type.bytes > most_particle_bytes) lister.refuse("it is too large");
  if (type.alignment > most_particle_alignment)
    lister.refuse(fmt::format("it is aligned to more than {} bytes", most_particle_alignment));
  lister.add(type, "", 0);
  const auto find_position = [&](const ValueType& record, const auto& again) -> void {
    for (const ValueType::Member& member : record.members) {
      if (member.name.empty()) again(types[member.type], again);
      for (const int dimensions : {2, 3})
        if (member.name == "position" && types[member.type].name == fmt::format("std::array<double, {}>", dimensions))
          parameter.dimensions = dimensions;
    }
  };
  find_position(type, find_position);
  if (parameter.dimensions == 0) lister.refuse("it has no 'position' that is a std::array of 2 or 3 doubles");
}

void check_particle_function(const clang::FunctionDecl& declaration, const Function& function) {
  using Kind = Parameter::Kind;
  const Parameter* particle = function.particle();
  for (unsigned number = 0; const Parameter& parameter : function.parameters) {
    const clang::SourceLocation place = declaration.getParamDecl(number++)->getLocation();
    const bool is_for_particles = parameter.kind == Kind::sample || parameter.kind == Kind::deposit;
    if (particle == nullptr && is_for_particles)
      throw Refusal{
          {place, fmt::format("'{}' is for particles, but this function takes no amr::Particle", parameter.name)},
          {{place, "a function that runs on cells takes a field as an amr::In, amr::Out or amr::InOut"}}};
    if (particle == nullptr || &parameter == particle || is_for_particles || parameter.kind == Kind::value) continue;
    if (parameter.kind == Kind::particle) throw Refusal{{place, "a function runs on one particle at a time"}};
    throw Refusal{
        {place, fmt::format("'{}' is for a point of the mesh, but this function runs on particles", parameter.name)},
        {{place, "read a field through an amr::Sample, and add to one through an amr::Deposit"}}};
  }
  if (particle == nullptr) return;
  if (!llvm::is_contained({Role::kernel, Role::sum, Role::min, Role::max, Role::tag}, function.role))
    throw Refusal{
        {declaration.getLocation(),
         "only an [[amr::kernel]], [[amr::sum]], [[amr::min]], [[amr::max]] or [[amr::tag]] runs on particles"}};
  if (function.stated_reach == amr::detail::max_reach)
    throw Refusal{{declaration.getLocation(),
                   fmt::format("the reach of a function on particles is at most {}", amr::detail::max_reach - 1)}};
}

}  // namespace amrcc
