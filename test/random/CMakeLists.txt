# A few random kernels. Generated code takes seconds a kernel to compile, so only one is launched.
# `random_kernels.py --help` tells how to run more.
set(command Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/random_kernels.py")
set(tools --amrcc "$<TARGET_FILE:amrcc::amrcc>" --cxx "${CMAKE_CXX_COMPILER}")
add_test(NAME random.footprints COMMAND ${command} footprints ${tools} --count 20 --output footprints)
add_test(NAME random.results COMMAND ${command} results ${tools} --first 1 --count 1 --output results --flags=-O0
  --libraries "$<TARGET_FILE:amr_model>" "$<TARGET_FILE:amrcc::runtime>")
