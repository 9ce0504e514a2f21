"""The Organiser role: a group whose members may use the admin, for tournaments only."""

from typing import Any

from django.apps import AppConfig
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from accounts.models import User
from games.tournaments.selectors.access import MAY_CREATE, MAY_RUN

ORGANISER = "Organiser"


def organiser_group() -> Group:
    group, _ = Group.objects.get_or_create(name=ORGANISER)
    codenames = [name.partition(".")[2] for name in (MAY_CREATE, MAY_RUN)]
    group.permissions.add(*Permission.objects.filter(content_type__app_label="tournaments", codename__in=codenames))
    return group


@receiver(post_migrate)
def make_group(app_config: AppConfig, **_: Any) -> None:
    if app_config.label == "tournaments":
        create_permissions(app_config, verbosity=0)  # Django's own receiver runs after this one.
        organiser_group()


def organisers() -> QuerySet[User]:
    return User.objects.filter(groups__name=ORGANISER).order_by("username")


@transaction.atomic
def grant(user: User) -> None:
    user.groups.add(organiser_group())
    user.is_staff = True
    user.save(update_fields=["is_staff"])


@transaction.atomic
def revoke(user: User) -> None:
    """Take the role away. The user stays staff if they have other work in the admin."""
    user.groups.remove(organiser_group())
    user.is_staff = user.is_superuser or user.groups.exists() or user.user_permissions.exists()
    user.save(update_fields=["is_staff"])
