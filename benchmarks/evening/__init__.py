"""A championship evening: a hall of phones plays three Swiss rounds from one address, with the limits on."""
