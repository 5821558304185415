find_package(yaml-cpp REQUIRED)
nightjar_tests(PROGRAM USES nightjar_api yaml-cpp PkgConfig::HTTPLIB)
