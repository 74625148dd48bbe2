"""The embedded Celery broker: Kombu's SQL transport on a SQLite file of its own."""

from pathlib import Path

from django.conf import settings
from kombu.transport import sqlalchemy as sql_transport
from sqlalchemy import URL, Engine, create_engine


def broker_path() -> Path:
    return settings.DATA_FOLDER / "broker.sqlite3"


class Channel(sql_transport.Channel):
    def _engine_from_config(self) -> Engine:
        # Kombu would hand `polling_interval` on to SQLAlchemy, which refuses it.
        return create_engine(URL.create("sqlite", database=str(broker_path())), connect_args={"timeout": 30})


class Transport(sql_transport.Transport):
    Channel = Channel
