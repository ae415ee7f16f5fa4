# Targets of fuzz/.
