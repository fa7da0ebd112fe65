scenario_sources += []
