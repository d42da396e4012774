#pragma once

#include <vector>

#include <clang/AST/Type.h>
#include <amr/detail/kernel_info.hpp>

namespace amrcc {

/// The bits of an object of `type` that equal objects have in common. Padding is left out, and so are unions, since
/// any of their bytes may be unused.
std::vector<amr::detail::ValueBytes> find_value_bytes(clang::QualType type, const clang::ASTContext& context);

}  // namespace amrcc
