# The simulation's own sources again, since the tests' are not optimised.
nightjar_benchmark(nights SOURCES nights.cpp ../../core/control/rough_night.cpp ../../core/control/simulated_project.cpp
    USES nightjar_control)
target_include_directories(bench_nights PRIVATE ${PROJECT_BINARY_DIR}/include/control_test_helpers)
