"""Copies every row from one database to another that has the same tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field, Model


def replace_all(source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """Replaces all of the target's rows with the source's, in one transaction. The source must not change meanwhile."""
    models = [each for each in apps.get_models(include_auto_created=True) if each._meta.can_migrate(target)]
    with transaction.atomic(target.alias), target.cursor() as cursor:
        # Even a new database has rows, such as the permissions, under ids of its own.
        for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            fields = [field for field in model._meta.local_concrete_fields if not field.generated]
            _write(target, model, fields, _read(source, target, model, fields))
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _read(
    source: BaseDatabaseWrapper, target: BaseDatabaseWrapper, model: type[Model], fields: list[Field[Any, Any]]
) -> Iterator[list[Any]]:
    rows = model._base_manager.using(source.alias).order_by().values_list(*(field.attname for field in fields))
    for row in rows.iterator():
        yield [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]


def _write(
    target: BaseDatabaseWrapper, model: type[Model], fields: list[Field[Any, Any]], rows: Iterable[list[Any]]
) -> None:
    quote = target.ops.quote_name
    into = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    with target.cursor() as cursor:
        if target.vendor == "postgresql":
            with target.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(fields))})", rows)  # type: ignore[arg-type]
