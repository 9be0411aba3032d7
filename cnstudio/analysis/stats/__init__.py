"""The tests: pure functions on arrays, which tests/analysis/expected/ holds to R."""
