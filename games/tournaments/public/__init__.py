"""The public pages and the print-outs."""
