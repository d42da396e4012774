// A description must be enough for another language to check a call and to lay its arguments out.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <amr/amr.hpp>
#include <amr/detail/cpu/code.hpp>
#include <amr/detail/cuda/work.hpp>
#include <amr/detail/launch.hpp>

namespace amr::detail {
namespace {

const KernelInfo* last_described = nullptr;
void note_description(const KernelInfo& kernel, const Call& /*call*/) { last_described = &kernel; }

}  // namespace
}  // namespace amr::detail

// A description's symbol holds a hash, so the overloads are made to hand it over in place of launching it.
#define launch note_description
#include "described_kernels.amr.hpp"
#undef launch

namespace described {
namespace {

using amr::detail::Element;
using amr::detail::KernelInfo;
using amr::detail::MemberInfo;
using amr::detail::TypeInfo;
using amr::detail::TypeKind;

struct Described : testing::Test {
  const KernelInfo& info_of_mix() {
    mix(velocity, {}, out, {});
    return *amr::detail::last_described;
  }

  amr::Mesh<2> mesh{{.blocks = {1, 1}, .block_cells = 4}};
  amr::Field<std::array<float, 3>, 2> velocity{mesh, "velocity"};
  amr::Field<double, 2> out{mesh, "out"};
};

const MemberInfo& member_named(const TypeInfo& record, std::string_view name) {
  for (const MemberInfo& member : record.members)
    if (member.name == name) return member;
  throw std::out_of_range(std::string(name));
}

TEST_F(Described, FieldsAndArgumentsHaveNamesTypesAndPlaces) {
  const KernelInfo& info = info_of_mix();
  EXPECT_STREQ(info.name, "described::mix");
  EXPECT_EQ(info.dimensions, 2);
  ASSERT_EQ(info.fields.size(), 2U);
  EXPECT_THAT(info.fields[0], testing::FieldsAre(amr::detail::Access::in, testing::SizeIs(1),
                                                 testing::StrEq("velocity"), Element{false, 4, 3}, 0, false, 0U, 0U));
  EXPECT_THAT(info.fields[1], testing::FieldsAre(amr::detail::Access::in_out, testing::IsEmpty(), testing::StrEq("out"),
                                                 Element{false, 8, 1}, 2, false, testing::_, testing::_));

  std::vector<std::string> arguments;
  for (const auto& [size, name, type, position, default_value] : info.arguments)
    arguments.push_back(std::to_string(position) + " " + type->name + (size.entry_bytes > 0 ? "[] " : " ") + name +
                        " " + default_value);
  EXPECT_THAT(arguments, testing::ElementsAre("1 described::Material material ", "3 described::Layer[] layers ",
                                              "4 int offset 2 + 5"));
}

TEST_F(Described, AStructIsDescribedAsTheHostLaysItOut) {
  const TypeInfo& type = *info_of_mix().arguments[0].type;
  EXPECT_EQ(type.kind, TypeKind::record);
  EXPECT_EQ(type.bytes, sizeof(Material));
  EXPECT_EQ(type.alignment, alignof(Material));
  const Material material{};
  const auto expect = [&](const char* name, const auto& own, TypeKind kind, std::size_t count = 0) {
    const MemberInfo& member = member_named(type, name);
    EXPECT_EQ(reinterpret_cast<const char*>(&material) + member.offset, static_cast<const void*>(&own)) << name;
    EXPECT_EQ(member.type->bytes, sizeof own) << name;
    EXPECT_EQ(member.type->kind, kind) << name;
    EXPECT_EQ(member.type->count, count) << name;
    return member.type;
  };
  const TypeInfo* base = expect("", static_cast<const Base&>(material), TypeKind::record);
  EXPECT_EQ(member_named(*base, "id").type->kind, TypeKind::unsigned_integer);
  expect("is_active", material.is_active, TypeKind::boolean);
  EXPECT_STREQ(expect("weights", material.weights, TypeKind::array, 2)->element->name, "double");
  EXPECT_STREQ(expect("axis", material.axis, TypeKind::array, 3)->element->name, "float");
  EXPECT_EQ(expect("index", material.index, TypeKind::complex, 2)->element->kind, TypeKind::real);
  expect("either", material.either, TypeKind::opaque);
  const TypeInfo* phase = expect("phase", material.phase, TypeKind::enumeration);
  EXPECT_EQ(phase->element->kind, TypeKind::signed_integer);
  EXPECT_THAT(phase->enumerators, testing::ElementsAre(testing::FieldsAre(testing::StrEq("ice"), ~std::uint64_t{0}),
                                                       testing::FieldsAre(testing::StrEq("water"), 4U)));
  EXPECT_EQ(type.members.size(), 9U);
}

TEST_F(Described, ACallCanBePackedFromTheDescriptionAlone) {
  const KernelInfo& info = info_of_mix();
  const auto put = [](std::span<unsigned char> bytes, const MemberInfo& member, auto value, std::size_t index = 0) {
    std::memcpy(&bytes[member.offset + (index * sizeof value)], &value, sizeof value);
  };
  const TypeInfo& type = *info.arguments[0].type;
  std::vector<unsigned char> material(type.bytes);
  put(material, member_named(type, ""), std::uint16_t{1000});
  put(material, member_named(type, "weights"), 50.0, 1);
  put(material, member_named(type, "axis"), 4.0F, 2);
  put(material, member_named(type, "phase"),
      static_cast<std::int8_t>(member_named(type, "phase").type->enumerators[1].value));
  // All bits set are -1.
  const MemberInfo& high = member_named(type, "high");
  for (int bit = high.first_bit; bit < high.first_bit + high.bits; ++bit)
    material[high.offset + (bit / 8)] |= 1U << (bit % 8);
  std::vector<unsigned char> layer(info.arguments[1].type->bytes);
  put(layer, member_named(*info.arguments[1].type, "count"), std::int64_t{30});
  const amr::detail::TableView layers{layer.data(), 1};
  const int offset = 50000;

  using amr::detail::Internals;
  amr::detail::launch(info, {.fields = {Internals::of(velocity), Internals::of(out)},
                             .arguments = {material.data(), &layers, &offset}});
  EXPECT_THAT(out.to_array(0), testing::Each(1000 + (50 * 4) + 4 - 1 + 30 + 50000));
}

TEST_F(Described, WhatAmrccAddsToASweepHasNoPlaceInTheCall) {
  const amr::Mesh<3> cube({.blocks = {1, 1, 1}, .block_cells = 4});
  amr::Field<std::int64_t, 3> u(cube, "u");
  relax(u, {});
  const KernelInfo& info = *amr::detail::last_described;
  EXPECT_EQ(info.dimensions, 3);
  ASSERT_EQ(info.fields.size(), 2U);
  ASSERT_EQ(info.arguments.size(), 2U);
  EXPECT_EQ(info.fields[1].element, (Element{true, 8, 1}));
  EXPECT_EQ(info.fields[1].position, -1);
  EXPECT_EQ(info.arguments[0].position, 1);
  EXPECT_EQ(info.arguments[1].position, -1);
  EXPECT_STREQ(info.arguments[1].type->name, "int");
}

TEST_F(Described, ABackEndFindsItsOwnCodeOrNone) {
  using amr::detail::code_for;
  KernelInfo info = info_of_mix();
  ASSERT_NE(code_for<amr::detail::cpu::Kernel>(info), nullptr);
  EXPECT_EQ(code_for<amr::detail::cpu::Kernel>(info)->cells[0].tile[0], 4);
  EXPECT_NE(code_for<amr::detail::cpu::Transfer>(lowest(amr::detail::RestrictKey{})), nullptr);
  info.implementations = info.implementations.first(1);
  EXPECT_EQ(code_for<amr::detail::cuda::Kernel>(info), nullptr);
}

}  // namespace
}  // namespace described
