# The same program as twin.py, whose bits that must give.
add_executable(python_twin twin.cpp)
amr_add_kernels(python_twin COMPACT physics.cpp)
target_link_libraries(python_twin PRIVATE amrcc::solver)
target_compile_options(python_twin PRIVATE -O0 -fno-sanitize=all)

set(python env "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "AMR_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache" MPLBACKEND=agg
  "TWIN=$<TARGET_FILE:python_twin>" "MPIRUN=${mpirun_words}" GPU=${cuda_mode})
if(AMR_SANITIZE)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libasan.so OUTPUT_VARIABLE asan OUTPUT_STRIP_TRAILING_WHITESPACE)
  # amrcc inherits this, and LLVM has a signal stack of its own.
  list(APPEND python "LD_PRELOAD=${asan}:libstdc++.so.6" ASAN_OPTIONS=detect_leaks=0:use_sigaltstack=0)
endif()
list(APPEND python "${AMR_PYTHON_WITH_H5PY}" -B)

foreach(topic calls files host load ranks structs twin)
  add_test(NAME python.${topic} COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py" -v)
endforeach()
set_tests_properties(python.calls python.files python.load python.ranks python.structs python.twin PROPERTIES LABELS slow)
add_cuda_test(python ${python} "${CMAKE_CURRENT_SOURCE_DIR}/test_twin.py" -v)
