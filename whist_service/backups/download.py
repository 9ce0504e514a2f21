"""The admin's view that gives a superuser a backup."""

import sqlite3
import threading

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from whist_service.backups import files
from whist_service.backups.services import back_up, new_name

_one_at_a_time = threading.Lock()  # A copy from PostgreSQL takes the process's one spare database alias.


@require_GET
def download_backup(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    try:
        with _one_at_a_time, files.temporary_database(settings.DATA_DIR) as file:
            back_up(file=file)
            content = file.read_bytes()
    except (OSError, Error, sqlite3.Error, CommandError) as error:
        messages.error(request, _("No backup was made: %(cause)s") % {"cause": error})
        return redirect("admin:index")
    headers = {"Content-Disposition": content_disposition_header(True, new_name())}
    return HttpResponse(content, "application/octet-stream", headers=headers)
