nightjar_benchmark(plan SOURCES plan_bench.cpp USES nightjar_plan)
