#pragma once

#include <amr/field.hpp>

namespace amr {

/// Refers to a field of any type.
class FieldRef {
 public:
  template <class T, int D>
  FieldRef(const Field<T, D>& field) : handle_(&detail::Internals::handle_of(field)) {}

 private:
  friend struct detail::Internals;
  explicit FieldRef(const detail::FieldHandle* handle) : handle_(handle) {}
  [[nodiscard]] const detail::FieldHandle& handle() const { return *handle_; }

  const detail::FieldHandle* handle_;
};

}  // namespace amr
