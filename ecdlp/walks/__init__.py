"""The definition of each walk: its formulas, parameters and statistics, free of any machine."""
