"""Changes clubs. Whoever needs both locks takes the tournament's before the club's."""
