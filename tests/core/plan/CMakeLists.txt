nightjar_tests(USES nightjar_plan)
