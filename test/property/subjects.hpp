// The element types under test, each with the kernels that are instantiated for it.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "scene.hpp"
#include "twin.hpp"

namespace property {

/// Runs on the product and on the model, and compares what it returns.
struct Kernel {
  std::string name;
  int arity;  ///< how many different fields it takes, of any centrings. It writes all but the first.
  void (*run)(Scene& scene, const std::vector<Twin*>& fields);
};

struct Subject {
  std::string name;
  FieldType type;
  /// Sets `v() = u(offset)`, with a reach of 4.
  void (*read)(Scene& scene, Twin& u, Twin& v, const model::Index& offset);
  std::vector<Kernel> kernels;
};

const std::vector<Subject>& subjects();

void run(const Kernel& kernel, Scene& scene, const std::vector<Twin*>& fields);

/// Marks blocks at random, through a tag.
void tag_at_random(Scene& scene);

/// GoogleTest names a case with this.
inline std::ostream& operator<<(std::ostream& out, const Subject& subject) { return out << subject.name; }

}  // namespace property
