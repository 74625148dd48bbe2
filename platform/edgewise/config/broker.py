"""The embedded Celery broker: Kombu's SQL transport on a SQLite file of its own."""

from pathlib import Path

from django.conf import settings
from kombu.transport import sqlalchemy as sql_transport
from sqlalchemy import URL, Engine, create_engine

from edgewise.config.celery import app


def broker_path() -> Path:
    return settings.DATA_FOLDER / "broker.sqlite3"


def reset_broker() -> None:
    """Drops the delivered messages, which the transport keeps for ever. Waiting jobs are in their own rows.

    The tables and the queue are made here, before two processes can race to make them.
    """
    broker_path().unlink(missing_ok=True)
    with app.connection_for_write() as connection:
        connection.default_channel.queue_declare(app.conf.task_default_queue)


class Channel(sql_transport.Channel):
    def _engine_from_config(self) -> Engine:
        # Kombu would hand `polling_interval` on to SQLAlchemy, which refuses it.
        return create_engine(URL.create("sqlite", database=str(broker_path())), connect_args={"timeout": 30})


class Transport(sql_transport.Transport):
    Channel = Channel
