add_test(NAME layers.order COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py")
add_test(NAME layers.check COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_check_layers.py")
