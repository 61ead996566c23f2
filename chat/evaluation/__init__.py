"""Runs the real code over labelled cases and reports how it did."""
