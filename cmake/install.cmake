# What cmake --install and CPack give.
