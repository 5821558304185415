if(NIGHTJAR_DESKTOP)
    nightjar_benchmark(window SOURCES window_bench.cpp USES nightjar_ui)
endif()
