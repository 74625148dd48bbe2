"""Small pieces that many templates use."""

from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
def icon(name: str) -> SafeString:
    """Decoration only: whatever holds an icon also has words, seen or spoken."""
    sprite = static("edgewise/icons.svg")
    return format_html('<svg class="icon icon-{0}" aria-hidden="true"><use href="{1}#{0}"/></svg>', name, sprite)


@register.filter
def session_title(session: Any) -> str:
    day = date_format(session.date, "D j M Y")
    return f"{session.title}, {day}" if session.title else day


@register.filter
def role_names(roles: list[str]) -> str:
    return ", ".join(role.capitalize() for role in roles)
