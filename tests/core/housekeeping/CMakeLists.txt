nightjar_tests(USES nightjar_control)
