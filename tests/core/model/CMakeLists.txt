nightjar_tests(USES nightjar_model)
