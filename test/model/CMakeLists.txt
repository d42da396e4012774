# The meaning of a mesh, a field and a launch, spelt out as plainly as possible. It shares no code with the product.
add_library(amr_model STATIC field.cpp launch.cpp mesh.cpp point.cpp transfer.cpp)
target_compile_features(amr_model PUBLIC cxx_std_20)
target_include_directories(amr_model PUBLIC ..)
# It takes most of the property tests' time, and is not itself under test.
target_compile_options(amr_model PRIVATE -O2 -fno-sanitize=all)
