"""OAuth 2. django-oauth-toolkit handles the protocol, and what it grants is stored as an ordinary `Token`."""
