"""The daily deal: everyone plays the same boards against the same experts, and is scored by matchpoints."""
