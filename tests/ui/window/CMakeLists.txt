nightjar_tests(WINDOW PROGRAM USES nightjar_ui)
