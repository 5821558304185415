nightjar_tests(WINDOW PROGRAM USES nightjar_ui)
# This test has a session bus, and libdbus and libsecret then keep memory until the exit.
set_property(TEST team_attached_test APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
