# Targets of web/.
