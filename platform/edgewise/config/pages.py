"""What the page views of every app share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from edgewise.accounts import access

PAGE_SIZE = 30


class PageForm(forms.Form):
    template_name = "forms/fields.html"


def member_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Sends visitors to sign in, and passes the view the member after the request."""

    @wraps(view)
    def with_member(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        return view(request, access.member_of(request), **kwargs)

    return login_required(with_member)


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to. Unlike `request.POST or None`, it binds a form that was sent empty."""
    return request.POST if request.method == "POST" else None


def submit(form: forms.Form, action: Callable[..., HttpResponse]) -> HttpResponse | None:
    """Calls `action` with the fields of a valid form. A service's refusal becomes the form's error."""
    if not form.is_valid():
        return None
    try:
        return action(**form.cleaned_data)
    except ValidationError as error:
        form.add_error(None, error)
        return None


def perform(request: HttpRequest, action: Callable[[], object], *, done: str, then: str, back: str) -> HttpResponse:
    """For a button without fields: says that it was done, or goes back with the service's refusal."""
    try:
        action()
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(back)
    messages.success(request, done)
    return redirect(then)


def page_of(request: HttpRequest, records: QuerySet[Any], parameter: str = "page") -> "Page[Any]":
    return Paginator(records, PAGE_SIZE).get_page(request.GET.get(parameter))
