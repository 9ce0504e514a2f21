"""All reads of a tournament, shared by the API, the admin and the public pages."""
