// It must not compile for an ELEMENT that the ready-made tag cannot judge.
#include <amr/app/refinement.hpp>

void tag(const amr::Field<ELEMENT, 2>& field) { amr::app::tag_by_interpolation_error(field, 0.1); }
