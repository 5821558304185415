nightjar_tests(WINDOW USES nightjar_ui)
