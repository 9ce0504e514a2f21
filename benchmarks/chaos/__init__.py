"""Breaks the parts of a service of its own while games run, and then checks that nothing was lost or doubled."""
