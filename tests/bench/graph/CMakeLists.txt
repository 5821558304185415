nightjar_benchmark(graph SOURCES reload.cpp USES nightjar_project)
