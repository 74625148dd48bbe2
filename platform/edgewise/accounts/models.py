"""People, the organisations they belong to, and the secrets that let them in."""

from datetime import datetime, timedelta
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from edgewise.config.records import Record

INVITATION_LIFETIME = timedelta(days=7)


class Role(models.TextChoices):
    ATHLETE = "athlete"
    COACH = "coach"
    JUDGE = "judge"
    FEDERATION = "federation"
    ADMIN = "admin"


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=User.normalize_username(username or ""))


class User(Record, AbstractBaseUser):
    email = models.EmailField(unique=True, error_messages={"unique": "This email address already has an account."})
    name = models.CharField(max_length=100)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).strip().lower()


class Organisation(Record):
    name = models.CharField(max_length=100)
    is_first = models.BooleanField(default=False)

    class Meta:
        constraints = [
            # Settles a race between two people who open the setup link at once.
            models.UniqueConstraint(fields=["is_first"], condition=models.Q(is_first=True), name="one_first")
        ]

    def __str__(self) -> str:
        return self.name


class Member(Record):
    user = models.OneToOneField(User, models.CASCADE, related_name="member")
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="members")
    roles = models.JSONField(default=list)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.user.name

    @property
    def is_athlete(self) -> bool:
        return Role.ATHLETE in self.roles

    @property
    def is_coach(self) -> bool:
        return Role.COACH in self.roles

    @property
    def is_admin(self) -> bool:
        return Role.ADMIN in self.roles


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class Invitation(Record):
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="invitations")
    invited_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="invitations")
    name = models.CharField(max_length=100, blank=True, help_text="Whom it is for.")
    roles = models.JSONField(default=list)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(default=invitation_expiry)

    class Meta:
        ordering = ["-created_at", "id"]


class ApiToken(Record):
    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)

    class Meta:
        ordering = ["-created_at", "id"]


class SignInAttempt(Record):
    """A sign-in that has not succeeded, known only by a digest of its email and network address."""

    digest = models.CharField(max_length=64, db_index=True)
