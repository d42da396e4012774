// A field of the product beside the same field in the model.
#pragma once

#include <amr/amr.hpp>
#include <array>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "model/field.hpp"

namespace property {

using AnyMesh = std::variant<amr::Mesh<2>, amr::Mesh<3>>;

/// An amr::Field of any type, so that the tests need not be templates.
class AnyField {
 public:
  AnyField() = default;
  AnyField(const AnyField&) = delete;
  AnyField(AnyField&&) = delete;
  AnyField& operator=(const AnyField&) = delete;
  AnyField& operator=(AnyField&&) = delete;
  virtual ~AnyField() = default;

  [[nodiscard]] virtual amr::Centring centring() const = 0;
  [[nodiscard]] virtual std::unique_ptr<AnyField> blank(const std::string& name) const = 0;
  [[nodiscard]] virtual std::vector<model::Number> to_array(int level) const = 0;
  virtual void from_array(const std::vector<model::Number>& numbers, int level) = 0;
  virtual void set_boundary(int axis, amr::Side side, amr::Boundary boundary) = 0;
  virtual void set_boundary(int axis, amr::Side side, amr::Boundary boundary, int component) = 0;
  virtual void swap_data(AnyField& other) = 0;
};

template <class T>
struct Layout {
  using Scalar = T;
  static constexpr int components = 1;
  static Scalar* first(T& element) { return &element; }
};

template <class S, std::size_t N>
struct Layout<std::array<S, N>> {
  using Scalar = S;
  static constexpr int components = N;
  static Scalar* first(std::array<S, N>& element) { return element.data(); }
};

template <class T, int D>
class TypedField final : public AnyField {
  static constexpr int components = Layout<T>::components;

 public:
  explicit TypedField(amr::Field<T, D> field) : field_(std::move(field)) {}
  amr::Field<T, D>& field() { return field_; }

  [[nodiscard]] amr::Centring centring() const override { return field_.options().centring; }
  [[nodiscard]] std::unique_ptr<AnyField> blank(const std::string& name) const override {
    return std::make_unique<TypedField>(amr::Field<T, D>(field_, name));
  }
  [[nodiscard]] std::vector<model::Number> to_array(int level) const override {
    std::vector<T> elements = field_.to_array(level);
    std::vector<model::Number> numbers(elements.size() * components);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      T& element = elements[k / components];
      numbers[k] = Layout<T>::first(element)[k % components];
    }
    return numbers;
  }
  void from_array(const std::vector<model::Number>& numbers, int level) override {
    std::vector<T> elements(numbers.size() / components);
    for (std::size_t k = 0; k < numbers.size(); ++k)
      Layout<T>::first(elements[k / components])[k % components] = static_cast<Layout<T>::Scalar>(numbers[k]);
    field_.from_array(elements, level);
  }
  void set_boundary(int axis, amr::Side side, amr::Boundary boundary) override {
    field_.set_boundary(axis, side, boundary);
  }
  void set_boundary(int axis, amr::Side side, amr::Boundary boundary, int component) override {
    field_.set_boundary(axis, side, boundary, component);
  }
  void swap_data(AnyField& other) override { swap(field_, dynamic_cast<TypedField&>(other).field_); }

 private:
  amr::Field<T, D> field_;
};

/// A user's transfers for one element type, as the product and the model name them.
struct UserTransfers {
  amr::Prolong prolong = nullptr;
  amr::Restrict restrict = nullptr;
  decltype(model::FieldOptions::prolong) model_prolong = nullptr;
  decltype(model::FieldOptions::restrict) model_restrict = nullptr;
  model::Nodal may_be_nodal{};  ///< the axes along which `restrict` reads only the lower child
};

/// An element type in a number of dimensions.
struct FieldType {
  int dimensions;
  model::Scalar scalar;
  int components;
  std::unique_ptr<AnyField> (*make)(const AnyMesh&, const std::string& name, const amr::FieldOptions&);
  UserTransfers user;
};

template <class T, int D>
FieldType field_type(const UserTransfers& user = {}) {
  using S = Layout<T>::Scalar;
  constexpr auto floating = sizeof(S) == 4 ? model::Scalar::float32 : model::Scalar::float64;
  constexpr auto integer = sizeof(S) == 4 ? model::Scalar::int32 : model::Scalar::int64;
  const auto make = [](const AnyMesh& mesh, const std::string& name,
                       const amr::FieldOptions& options) -> std::unique_ptr<AnyField> {
    return std::make_unique<TypedField<T, D>>(amr::Field<T, D>(std::get<amr::Mesh<D>>(mesh), name, options));
  };
  return {D, std::is_integral_v<S> ? integer : floating, Layout<T>::components, make, user};
}

struct Twin {
  std::string name;
  std::unique_ptr<AnyField> real;
  model::Field model;
};

template <class T, int D>
amr::Field<T, D>& real(Twin& twin) {
  return dynamic_cast<TypedField<T, D>&>(*twin.real).field();
}

}  // namespace property
