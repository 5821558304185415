nightjar_library(test_support HEADERS test USES nightjar_model Qt6::Test Qt6::Network)
