# Every piece of code in the manual is built and run.
set(blocks "${CMAKE_CURRENT_BINARY_DIR}/blocks")
execute_process(COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/pages.py" "${blocks}" COMMAND_ERROR_IS_FATAL ANY)
file(GLOB pages "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/starter/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(_amr_cpu_only ON)
add_compile_options(-O0)

add_library(tutorial_kernels STATIC)
amr_add_kernels(tutorial_kernels EDGES 16 ../../starter/kernels.cpp)
add_executable(tutorial_flat "${blocks}/tutorial-the-flat-loop-1.cpp")
target_compile_options(tutorial_flat PRIVATE -O2 -ffp-contract=off)
add_executable(tutorial_uniform "${blocks}/tutorial-kernels-2.cpp")
add_executable(tutorial_adaptive "${blocks}/tutorial-adaptivity-1.cpp")
add_executable(tutorial_whole ../../starter/main.cpp)
foreach(step uniform adaptive whole)
  target_link_libraries(tutorial_${step} PRIVATE tutorial_kernels)
endforeach()
target_link_libraries(tutorial_whole PRIVATE amrcc::app)

add_executable(app_page_adaptive "${blocks}/app-a-whole-program-1.cpp")
add_executable(app_page_varying "${blocks}/app-time-steps-1.cpp")
amr_add_kernels(app_page_varying COMPACT "${blocks}/app-tagging-on-the-error-of-interpolation-1.cpp")
foreach(program adaptive varying)
  target_link_libraries(app_page_${program} PRIVATE tutorial_kernels amrcc::app)
endforeach()

add_executable(hot_spot spot/main.cpp)
amr_add_kernels(hot_spot COMPACT spot/kernels.cpp)

add_executable(manual_tests snippets_test.cpp)
amr_add_kernels(manual_tests COMPACT kernels.cpp)
target_include_directories(manual_tests PRIVATE "${blocks}")
target_link_libraries(manual_tests PRIVATE amrcc::solver GTest::gtest_main)

add_test(NAME manual COMMAND "${AMR_PYTHON_WITH_H5PY}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py" -v)
set_tests_properties(manual PROPERTIES ENVIRONMENT "BIN=$<TARGET_FILE_DIR:manual_tests>;BLOCKS=${blocks};MPIRUN=${mpirun_words}")

if(TARGET amrcc_python)
  add_test(NAME manual.python COMMAND "${AMR_PYTHON_WITH_H5PY}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_python.py" -v)
  set_tests_properties(manual.python PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;BLOCKS=${blocks};MPIRUN=${mpirun_words}")
endif()

find_program(AMR_CLANG NAMES clang++-19 clang++ REQUIRED)
add_test(NAME manual.reference COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_reference.py" -v)
set_tests_properties(manual.reference PROPERTIES ENVIRONMENT "CLANG=${AMR_CLANG}")

get_directory_property(programs BUILDSYSTEM_TARGETS)
list(FILTER programs EXCLUDE REGEX "_amr_editing$")
add_custom_target(manual_programs)
add_dependencies(manual_programs ${programs})
