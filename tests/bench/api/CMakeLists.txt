nightjar_benchmark(bare_server SOURCES bare_server.cpp USES PkgConfig::HTTPLIB Threads::Threads)
