"""Django settings, read from the environment. docs/running.md lists the variables."""

import os
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import dj_database_url
from django.http.request import split_domain_port

from edgewise.config import environment
from edgewise_analysis.folders import data_folder

DATA_FOLDER = data_folder()
DATA_FOLDER.mkdir(mode=0o700, parents=True, exist_ok=True)
DATABASE_URL, REDIS_URL = environment.production_urls()
EMBEDDED = not DATABASE_URL
PUBLIC_URL = environment.public_url()
DEFAULT_URL = "http://127.0.0.1:8000"
DEBUG = os.environ.get("EDGEWISE_DEBUG") == "1"
SECRET_KEY = os.environ.get("EDGEWISE_SECRET_KEY") or environment.stored_secret_key(DATA_FOLDER)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "edgewise.accounts",
    "edgewise.training",
    "edgewise.analyses",
    "edgewise.sensors",
    "edgewise_frontend",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "edgewise.config.headers.PrivacyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "edgewise.config.urls"
ASGI_APPLICATION = "edgewise.config.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "edgewise.accounts.context_processors.navigation",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [("vendor", str(files("plotly") / "package_data"))]
MEDIA_ROOT = DATA_FOLDER / "media"
LANGUAGE_CODE = "en-gb"
TIME_ZONE = os.environ.get("EDGEWISE_TIME_ZONE", "UTC")

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any]
CHANNEL_LAYERS: dict[str, Any]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if EMBEDDED:
    INSTALLED_APPS.append("channels_lite")
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_FOLDER / "edgewise.sqlite3",
            # A deferred transaction that starts to write fails at once when another process holds the lock.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
        }
    }
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_lite.layers.core.SQLiteChannelLayer",
            "CONFIG": {"database": "default", "capacity": 1000, "polling_idle_timeout": 60},
        }
    }
    CELERY_BROKER_TRANSPORT = "edgewise.config.broker:Transport"
    CELERY_BROKER_URL = "embedded"  # Only a name for the log: the transport knows its file.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.1}
else:
    DATABASES = {"default": dj_database_url.parse(DATABASE_URL)}
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.core.RedisChannelLayer",
            # The layer blocks for five seconds at a time, which the client's default timeout would cut short.
            "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 15}]},
        }
    }
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0}

CELERY_ACCEPT_CONTENT = ["json"]
CELERY_TASK_DEFAULT_QUEUE = "cpu"
CELERY_TASK_IGNORE_RESULT = True
# Workers send lost messages again, so a request need not wait for a broker that is down, nor a worker give up on it.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# One job at a time in the worker's own process: an analysis uses every core, and its networks stay loaded.
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["edgewise.accounts.sign_in.LimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies among the ports of localhost, where other Django sites may run.
SESSION_COOKIE_NAME = "edgewise_session"
CSRF_COOKIE_NAME = "edgewise_csrf"
CSRF_COOKIE_HTTPONLY = True
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = []
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(PUBLIC_URL.partition("//")[2])[0])
    CSRF_TRUSTED_ORIGINS.append(PUBLIC_URL)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "edgewise.accounts.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["edgewise.config.rest.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "edgewise.config.rest.Pagination",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "edgewise.config.rest.error_response",
    "UNICODE_JSON": False,  # An error may quote half a surrogate pair from the request, which UTF-8 cannot hold.
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Edgewise",
    "VERSION": version("edgewise"),
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A refused request is no fault of the server, and its address may hold an invitation's secret.
    "loggers": {"django": {"handlers": []}, "django.request": {"level": "ERROR"}},
}
