# Targets of examples/.
