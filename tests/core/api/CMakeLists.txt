nightjar_tests(USES nightjar_api)
