install(TARGETS cudagen)
