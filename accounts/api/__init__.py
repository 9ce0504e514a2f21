from accounts.api import account, apps, credentials, examples, identities, safety, sign_in

__all__ = ["account", "apps", "credentials", "examples", "identities", "safety", "sign_in"]
