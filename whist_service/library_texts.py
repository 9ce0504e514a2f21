"""Texts that our pages show from libraries which have no Norwegian for them.

Nothing imports this. It marks them, so that `make messages` keeps them in our catalogue.
"""

from django.utils.translation import gettext_noop, ngettext_lazy

# django-unfold
gettext_noop("Select record")
gettext_noop("Select action")
gettext_noop("Select action to run")
gettext_noop("Select value")
gettext_noop("Run")
gettext_noop("After you've created a user, you’ll be able to edit more user options.")
gettext_noop("Filters")
gettext_noop("Expand row")
gettext_noop("Welcome back to")
gettext_noop("Type to search")
gettext_noop("You have been successfully logged out from the administration")
gettext_noop("Thanks for spending some quality time with the web site today.")
gettext_noop("More actions")
gettext_noop("True")
gettext_noop("False")
gettext_noop("Apply Filters")
gettext_noop("Hide counts")
gettext_noop("Show counts")
gettext_noop("Select all rows")
gettext_noop("Cancel")
gettext_noop("No results found")
gettext_noop("This page yielded into no results. Create a new item or reset your filters.")
gettext_noop("Reset filters")
gettext_noop("Go back")
gettext_noop("Previous")
gettext_noop("Next")
gettext_noop("General")
gettext_noop("Light")
gettext_noop("Dark")
gettext_noop("System")
gettext_noop("Return to site")
gettext_noop("Choose file to upload")
gettext_noop("Toggle password visibility")
gettext_noop("View selected %(model)s")
gettext_noop("Select all objects on this page for an action")
gettext_noop("Date")

# Django
gettext_noop("Select this object for an action - {}")
gettext_noop("Set password")
gettext_noop("Set password: %s")
gettext_noop("Disable password-based authentication")
gettext_noop("Enable password-based authentication")
gettext_noop("Password-based authentication")
gettext_noop("Password-based authentication was disabled.")
gettext_noop("Conflicting form data submitted. Please try again.")
gettext_noop(
    "Whether the user will be able to authenticate using a password or not."
    " If disabled, they may still be able to authenticate using other backends, such as Single Sign-On or LDAP."
)
ngettext_lazy(
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)
ngettext_lazy("Please correct the error below.", "Please correct the errors below.")
ngettext_lazy("entry", "entries")  # In the history of a row.

# django-oauth-toolkit
gettext_noop("Allowed URIs list, space separated")
gettext_noop("client ID")
gettext_noop("Confidential")
gettext_noop("Public")
gettext_noop("redirect URIs")
