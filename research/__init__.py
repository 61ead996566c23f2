"""Cohorts and exports."""
