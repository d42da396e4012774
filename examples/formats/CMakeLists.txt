# Text files that several examples read. They include "formats/csv.hpp".
add_library(example_formats STATIC csv.cpp height_map.cpp lines.cpp)
target_include_directories(example_formats PUBLIC ..)
target_link_libraries(example_formats PUBLIC amrcc::app fmt::fmt)
target_compile_options(example_formats PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
