find_library(NIGHTJAR_PG_QUERY pg_query REQUIRED)
nightjar_benchmark(scanner SOURCES scanner_bench.cpp USES nightjar_lineage ${NIGHTJAR_PG_QUERY})
# For the tests' statement generator.
target_include_directories(bench_scanner PRIVATE ${PROJECT_SOURCE_DIR})
