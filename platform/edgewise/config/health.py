"""GET /healthz."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from edgewise.accounts.models import Organisation


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    Organisation.objects.exists()  # Fails the request when the database is away or has not been migrated.
    return HttpResponse("ok", content_type="text/plain")
