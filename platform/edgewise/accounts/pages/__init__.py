"""The pages about people: getting in, one's own account, and an organisation's members."""

from django.contrib.auth.views import LogoutView
from django.urls import path

from edgewise.accounts.pages import account, entry, members

urlpatterns = [
    path("setup/<str:token>/", entry.setup, name="setup"),
    path("join/<str:secret>/", entry.join, name="invitation"),
    path("sign-in/", entry.sign_in, name="login"),
    path("sign-out/", LogoutView.as_view(), name="logout"),
    path("account/", account.account, name="account"),
    path("account/password/", account.change_password, name="change-password"),
    path("account/tokens/<uuid:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("members/", members.members, name="members"),
    path("members/invite/", members.invite, name="invite"),
    path("members/invitations/<uuid:pk>/revoke/", members.revoke_invitation, name="revoke-invitation"),
    path("members/<uuid:pk>/", members.edit_member, name="edit-member"),
    path("members/<uuid:pk>/remove/", members.remove_member, name="remove-member"),
]
