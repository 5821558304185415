nightjar_tests(USES nightjar_hosts)
