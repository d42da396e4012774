// What the emitters of both back ends write for a function. A variable that stands for one of the user's has that name
// with a suffix, and an emitter's own have none.
#pragma once

#include <string>
#include <vector>

#include "description.hpp"
#include "emit/text.hpp"

namespace amrcc {

/// What must come before every include.
void emit_settings(SourceWriter& out, const KernelFile& file);

/// Writes a copy of the user's code.
void emit_user_code(SourceWriter& out, const CodeCopy& code, const Scope& around);

class FunctionEmitter {
 protected:
  FunctionEmitter(SourceWriter& writer, const Function& described, const KernelFile& file);

  /// Opens a namespace of the function's own within `around`, with an entry to the user's function that has these
  /// `specifiers`.
  void begin(const Scope& around, const char* specifiers);
  /// Writes the array `NAME_reads`.
  void emit_reads(const Parameter& field, const std::vector<amr::detail::Read>& reads);
  /// Gives `info`, of the function's namespace, the linker's name `symbol`.
  void emit_export(const std::string& type, const std::string& symbol, const std::string& qualifier = "");

  /// What follows the name of an In, to give the accessor.
  struct Input {
    const char* in_volume;
    const char* on_surface = in_volume;

    [[nodiscard]] std::string of(const Parameter& field) const {
      return field.name + (field.on_surface ? on_surface : in_volume);
    }
  };

  /// A call of the entry. A Point is made from `place`.
  [[nodiscard]] std::string call(const std::string& place, const Input& input) const;
  /// A call of the entry of stage `number`, at `by` from that place and from each In.
  [[nodiscard]] std::string stage_call(std::size_t number, const std::string& place, const Input& input,
                                       const std::string& by) const;
  /// A bit for the function of each stage, or of each flux.
  [[nodiscard]] std::string staged_functions(bool only_fluxes = false) const;
  /// The numbers of a `StageKey`.
  [[nodiscard]] std::string stage_key(std::size_t number) const;
  /// The same as `call`, as a value to reduce.
  [[nodiscard]] std::string result(const std::string& place, const Input& input) const;
  /// Those whose uses are checked as they run.
  [[nodiscard]] std::vector<const Parameter*> guarded() const;
  /// By which a fault names guarded parameter `number`.
  [[nodiscard]] int tag_of(std::ptrdiff_t number) const;
  [[nodiscard]] bool reduces() const { return function->role != Role::kernel; }
  /// Whether it may write a block's upper nodes or faces. A kernel with a flux writes only cell-centred values.
  [[nodiscard]] bool writes_upper_faces() const;
  [[nodiscard]] std::string reduction() const;
  [[nodiscard]] bool marches() const { return function->march != amr::detail::March::none; }
  [[nodiscard]] const char* march() const;
  [[nodiscard]] bool has_surface() const;
  [[nodiscard]] std::string result_type() const { return function->role == Role::tag ? "int" : function->result_type; }

  /// What the guards in `call` do: report a fault, only note it in the variable `noted`, or be left out.
  enum class Guards : std::uint8_t { report, note, none };
  Guards guards = Guards::report;
  bool finds_stages = false;  ///< whether `stages` is in scope, for `call` to lead each In to
  SourceWriter* out;
  const Function* function;
  bool checked;
  EdgeSet fast_edges;
  std::string scope;
  std::string entry;
  std::vector<const Parameter*> fields;
  std::vector<const Parameter*> values;

 private:
  void emit_entry(const char* specifiers, const std::string& name, const std::vector<Parameter>& parameters,
                  const std::string& statement);
  /// `reader` under its guard, if it has one. It may be used at each offset in the box of `uses`.
  [[nodiscard]] std::string watched(const Parameter& parameter, std::string reader, const std::string& place,
                                    const Footprint& uses, bool is_silent) const;
};

/// The variables of generated code that say where a field is read: on a tile, or on an upper side.
inline const char* tile_of(const Parameter& field) { return field.on_surface ? "surface" : "tile"; }
inline const char* side_of(const Parameter& field) { return field.on_surface ? "surface" : "upper"; }

/// The numbers of the components that are written, each after a comma.
std::string written_components(const Parameter& field);
/// The same for those that are read or written.
std::string used_components(const Parameter& field);

}  // namespace amrcc
