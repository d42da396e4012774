# The meaning of a mesh, a field and a launch, spelt out as plainly as possible. It shares no code with the product.
add_library(amr_model STATIC field.cpp launch.cpp mesh.cpp point.cpp transfer.cpp)
target_compile_features(amr_model PUBLIC cxx_std_20)
target_include_directories(amr_model PUBLIC ..)
