nightjar_tests(USES nightjar_service)
