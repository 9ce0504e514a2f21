"""Reads clubs."""
