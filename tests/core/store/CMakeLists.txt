nightjar_tests(USES nightjar_store)
