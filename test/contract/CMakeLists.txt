# Whole programs whose text and output are fixed. They must build as they stand, so never edit them.
foreach(program channel heat order tank)
  add_executable(contract_${program} ${program}/main.cpp)
  amr_add_kernels(contract_${program} ${program}/kernels.cpp)
  set(command Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/compare_output.py $<TARGET_FILE:contract_${program}>
              ${CMAKE_CURRENT_SOURCE_DIR}/${program}/expected.txt)
  add_test(NAME contract.${program} COMMAND ${command})
  add_cuda_test(contract.${program} ${command})
  if(amr_has_mpi)
    add_test(NAME ranks.contract.${program} COMMAND ${command} --ranks 3 --launcher "${mpirun_words}")
    set_tests_properties(ranks.contract.${program} PROPERTIES LABELS slow)
  endif()
endforeach()
