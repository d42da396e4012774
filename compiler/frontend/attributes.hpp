// Teaches Clang the amr:: attributes, and reads them back.
#pragma once

#include <optional>

#include "description.hpp"
#include "frontend/token_log.hpp"

namespace clang {
class DiagnosticsEngine;
class FunctionDecl;
}  // namespace clang

namespace amrcc {

struct Attributes {
  Role role;
  std::optional<int> reach;
};

/// Reports each amr:: attribute that does not exist. Clang itself only warns, and a flag or a pragma can silence it.
void check_attribute_names(const TokenLog& tokens, clang::DiagnosticsEngine& diagnostics);

/// Whether the function, or the template that it is the pattern of, carries any of them but a helper's.
bool has_attributes(const clang::FunctionDecl& function);

enum class HelperRole : std::uint8_t { none, stage, flux };
HelperRole helper_role(const clang::FunctionDecl& function);

/// Requires a function that has some, and is not a template's pattern. Throws a Refusal if they do not fit together.
Attributes read_attributes(const clang::FunctionDecl& function);

}  // namespace amrcc
