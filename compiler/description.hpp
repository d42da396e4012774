// The description of a kernel file, which the passes fill in and the emitters read. It is free of Clang.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include <amr/detail/kernel_info.hpp>

namespace amrcc {

/// The sum of some edges of blocks, from 4 to 64. The last stands for all larger ones too.
using EdgeSet = int;
inline constexpr EdgeSet all_edges = 4 + 8 + 16 + 32 + 64;

using amr::detail::Footprint;

enum class Role : std::uint8_t { kernel, sum, min, max, tag, prolong, restrict, red_black, boundary, upward, downward };

constexpr bool prolongs_or_restricts(Role role) { return role == Role::prolong || role == Role::restrict; }
constexpr bool marches(Role role) { return role == Role::upward || role == Role::downward; }
constexpr bool runs_on_cells(Role role) { return !prolongs_or_restricts(role) && role != Role::boundary; }

/// What `lower_to_kernels` has made of a function.
enum class Form : std::uint8_t { plain, sweep, on_boundary, on_faces, on_upper_points };

/// What a function may do with one component of a field.
struct ComponentUse {
  std::optional<Footprint> read;
  bool written = false;
  std::set<amr::detail::Index> offsets{};  ///< all at which an In may be read
  bool offset_varies = false;              ///< whether some read has no one constant offset
};

enum class TypeKind : std::uint8_t {
  boolean,
  signed_integer,
  unsigned_integer,
  real,         ///< float or double
  complex,      ///< two of `element`
  enumeration,  ///< stored as `element`
  array,        ///< `count` of `element`, whether it is built in or a std::array
  record,
  opaque,  ///< anything else, such as a union or a long double, of which only the size is known
};

/// A type whose values the host passes or gets. It names other types by their places in `KernelFile::types`, which are
/// before its own.
struct ValueType {
  struct Member {
    std::string name;  ///< empty for a base class or an anonymous member, whose own members count as the record's
    std::size_t type;
    std::uint64_t first_bit;
    unsigned bits;                ///< 0 unless it is a bit-field
    bool follows_others = false;  ///< whether its initialiser uses other members
  };

  TypeKind kind = TypeKind::opaque;
  std::string name;
  std::size_t bytes = 0;
  std::size_t alignment = 0;
  std::optional<std::size_t> element{};
  std::size_t count = 0;
  std::vector<Member> members{};
  std::vector<std::pair<std::string, std::uint64_t>> enumerators{};  ///< modulo 2^64
  bool is_aggregate = false;
  std::string comment{};
};

/// A constant or an alias of the user's at namespace scope.
struct TypedName {
  std::string full_name;
  std::size_t type;
};

/// As `amr::detail::ParticleMember`.
struct ParticleMember {
  std::string name;
  std::size_t byte;
  std::string kind;  ///< the name of a `NumberType::Kind`
  std::size_t number_bytes;
  std::size_t count;
};

struct Parameter {
  enum class Kind : std::uint8_t { in, out, in_out, point, child, value, particle, sample, deposit };

  Kind kind = Kind::value;
  int dimensions = 0;       ///< of a field, a point or a child
  bool on_surface = false;  ///< whether it is a 2D field of a 3D function
  std::string name;
  std::string type;          ///< without reference or const
  std::string host_type;     ///< of a value, in a form that no name in the function's scope can hide
  std::string element_type;  ///< of a field or a table
  std::string default_value;
  std::size_t size = 0;  ///< of a value, or of a field's scalar
  std::size_t alignment = 0;
  std::size_t entry_bytes = 0;                       ///< not 0 for an amr::Table, whose value is a TableView
  std::vector<ComponentUse> components;              ///< of a field
  std::vector<amr::detail::ValueBytes> value_bytes;  ///< of a value, or of a table's entry
  std::size_t value_type = 0;                        ///< of the same or of a field, as a place in `KernelFile::types`
  bool is_unproved = false;  ///< whether it may be used with an offset, an axis or an index that is out of range
  /// These two are of an amr::Particle, whose struct is described as a value is, and is its `element_type`.
  std::vector<ParticleMember> members;
  bool is_constant = false;

  [[nodiscard]] bool is_field() const {
    return kind == Kind::in || is_written() || kind == Kind::sample || kind == Kind::deposit;
  }
  /// At the point itself.
  [[nodiscard]] bool is_written() const { return kind == Kind::out || kind == Kind::in_out; }
};

struct TemplateParameter {
  std::string name;
  std::string value_type;  ///< empty for a type
  std::string argument;
  std::string default_argument;
};

/// The openings of the namespaces around a declaration, outermost first, such as "inline namespace v1".
using Scope = std::vector<std::string>;

/// Something at a line of the user's that keeps the loop over points from vectorising.
struct Obstacle {
  std::string path;
  unsigned line = 0;
  std::string cause;

  friend bool operator<(const Obstacle& a, const Obstacle& b) {
    return std::tie(a.path, a.line, a.cause) < std::tie(b.path, b.line, b.cause);
  }
};

/// Something to tell the user.
struct Finding {
  std::string place;  ///< file, line and column
  std::string text;
};

/// The raw encodings of the places of the first and the last token of an expression.
using TokenRange = std::pair<std::uint32_t, std::uint32_t>;

/// What a stage is called with, in terms of the parameters of its kernel.
struct StageArgument {
  /// Something that may differ from point to point. No Stage of a Function has such an argument.
  struct Varying {
    bool operator==(const Varying&) const = default;
  };
  /// An amr::In or the amr::Point, shifted from the point at which the stage is computed.
  struct Shifted {
    std::optional<int> field;  ///< its number among the kernel's parameters, and none for the point
    amr::detail::Index shift;
    bool operator==(const Shifted&) const = default;
  };
  struct Integer {
    std::int64_t value;
    bool operator==(const Integer&) const = default;
  };
  struct Real {
    std::uint64_t bits;  ///< of a double, so that the two zeros differ
    bool operator==(const Real&) const = default;
  };
  /// An object of a class without members.
  struct Empty {
    bool operator==(const Empty&) const = default;
  };
  /// What the host passed for a parameter, or the part of it that starts at `byte`.
  struct Passed {
    int parameter;
    std::optional<std::int64_t> byte;
    bool operator==(const Passed&) const = default;
  };
  using Origin = std::variant<Varying, Shifted, Integer, Real, Empty, Passed>;

  Origin origin;
  std::string type;        ///< without reference or const
  bool is_rvalue = false;  ///< whether the stage takes it by rvalue reference

  bool operator==(const StageArgument&) const = default;
};

/// The calls of an [[amr::stage]] or [[amr::flux]] that differ only in the point at which they are made.
struct Stage {
  std::uint32_t definition = 0;  ///< the same for all instantiations
  int function = -1;             ///< the number of that definition in the file, which `open_stages` sets
  std::string name;
  std::vector<StageArgument> arguments;
  std::vector<std::optional<std::int64_t>> key;  ///< a `StageKey`, as far as it is constant
  std::string result_type;
  std::string number_type;
  std::size_t number_bytes = 0;
  std::size_t numbers = 0;
  Footprint calls;  ///< the box of their offsets, which need not hold the centre
  int flux_axis = -1;
  /// These two are set for a flux that is computed even where a branch skips its call. Its guards must then be silent,
  /// and its integer divisors, which these are, must not be zero.
  bool defers_checks = false;
  std::set<TokenRange> divisors;
  std::set<int> fields;                            ///< the kernel's parameters that it is given
  std::map<int, std::vector<ComponentUse>> reads;  ///< of those, around that point

  // These are set by `lower_to_kernels`.
  std::vector<Parameter> parameters;
  std::string statement;  ///< as in `Function`
  std::string symbol_on_faces;
};

/// A number within what a column's function carries.
struct CarriedNumber {
  std::string type;
  std::size_t byte;
  std::size_t bytes;
};

/// As the paths of a `KernelInfo`, but with the numbers of parameters, after which those of the stages follow.
struct Flows {
  struct Argument {
    int parameter;
    std::int64_t byte;
    std::int64_t bytes;  ///< 0 for the entries of a table, and for a field
  };

  std::vector<Argument> arguments;
  std::vector<amr::detail::InputPath> paths;
  /// Of the written fields.
  std::map<int, std::uint64_t> factors;
  std::map<int, std::uint64_t> uses;
  std::vector<std::uint64_t> used_by_stages;
};

/// A function with an attribute, or one instantiation of such a template. Types are spelt from the global namespace.
struct Function {
  Role role = Role::kernel;
  Scope scope;
  std::string name;
  std::string full_name;  ///< with its namespaces and template arguments
  std::string symbol;     ///< an identifier that no other function of the program has
  std::vector<TemplateParameter> template_parameters;
  int dimensions = 0;
  std::string result_type;
  std::optional<std::size_t> result_value_type;  ///< as a place in `KernelFile::types`
  std::string comment;
  std::vector<Parameter> parameters;
  std::int64_t flops = 0;          ///< per point, with both sides of each branch
  bool flops_may_be_more = false;  ///< whether a loop was not followed to its end
  /// Roughly the cycles that all calls of its stages would take if none were shared.
  std::int64_t cost_of_stage_calls = 0;
  std::set<Obstacle> obstacles;
  std::map<std::string, Finding> unsupported;  ///< by the name of a back end, why it cannot run the function
  std::optional<int> stated_reach;
  std::vector<Stage> stages;
  Flows flows;
  std::size_t result_number_bytes = 0;  ///< these two describe the result of a sweep or a boundary function
  std::size_t result_numbers = 0;
  std::size_t reduced_numbers = 0;  ///< these two describe that of a minimum or a maximum
  bool reduces_reals = false;
  std::vector<CarriedNumber> carried;  ///< of the first parameter, if the function marches
  std::vector<std::string> helpers;    ///< the user's other functions that it names, at any depth
  std::vector<Finding> meaning;        ///< as `trace_meaning` gives it

  // These are set by `lower_to_kernels`.
  Form form = Form::plain;
  amr::detail::March march = amr::detail::March::none;
  bool defers_checks = false;  ///< as in `Stage`
  std::string symbol_on_upper_points;
  std::vector<unsigned> unseen_axes;  ///< as in `KernelInfo`
  std::size_t declared_count = 0;     ///< of the parameters that the user wrote
  std::string statement;              ///< calls the user's function, with each parameter's name and `_given`

  [[nodiscard]] bool runs_on_planes() const { return form != Form::plain && form != Form::sweep; }
  /// Whether it is a part of another function, which the host does not call itself.
  [[nodiscard]] bool is_derived() const { return form == Form::on_faces || form == Form::on_upper_points; }
  /// Null if it runs on points.
  [[nodiscard]] const Parameter* particle() const {
    const auto found = std::ranges::find(parameters, Parameter::Kind::particle, &Parameter::kind);
    return found != parameters.end() ? &*found : nullptr;
  }
};

/// A rewritten declaration of the user's, or a directive.
struct Snippet {
  Scope scope;
  std::string text;
  /// It adds to a namespace of the system's, such as a specialisation in `std`, and so cannot be made internal.
  bool extends_library = false;
};

/// What some functions reach, from the file and from the user's headers.
struct CodeCopy {
  std::vector<Snippet> snippets;
  /// Library functions that the user's global ones overload, and would hide from inside a namespace.
  std::vector<std::string> overloaded_names;
};

/// Room on the GPU for a constant that is computed when the program starts.
struct Mirror {
  std::string name;
  std::string constant;
  std::size_t size = 0;
  std::size_t alignment = 0;
};

/// The user's code as one back end compiles it.
struct Target {
  std::string back_end;
  CodeCopy code{};
  std::vector<Mirror> mirrors{};
};

/// The name under which a back end's source exports its code for a function.
inline std::string symbol_for(const Function& function, const Target& target) {
  return function.symbol + "_" + target.back_end;
}

/// The kernel file, or a header of the user's that it includes.
struct OwnFile {
  std::string path;  ///< from the kernel file's folder
  std::string sha256;
};

struct KernelFile {
  std::string path;
  std::vector<Function> functions;
  std::vector<ValueType> types;  ///< of their values, and of all parts of those
  /// These two are listed only for Python.
  std::vector<TypedName> constants;
  std::vector<TypedName> aliases;
  /// The file itself, made fit to be included many times.
  std::vector<Snippet> host_code;
  CodeCopy plain_code;  ///< without the edits for stages and for a back end
  /// One for each back end that was asked for. The first runs on the host.
  std::vector<Target> targets;
  std::vector<std::string> system_includes;
  /// No identifier of the user's starts with this.
  std::string private_prefix;
  bool checked = false;
  EdgeSet fast_edges = all_edges;  ///< one compact variant of each kernel serves the rest
  std::vector<std::string> dependencies;
  std::vector<OwnFile> own_files;
  std::vector<std::string> definitions;  ///< from the command line, as NAME or NAME=VALUE
};

/// Where CUDA source keeps the user's global names, apart from CUDA's own, which are many.
inline std::string cuda_namespace(const KernelFile& file) { return file.private_prefix + "user"; }

}  // namespace amrcc
