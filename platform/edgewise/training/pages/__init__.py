"""The pages about training: home, athletes, sessions and the report."""

from django.urls import path

from edgewise.training.pages import athletes, home, sessions, videos

urlpatterns = [
    path("", home.home, name="home"),
    path("athletes/", athletes.athletes, name="athletes"),
    path("athletes/new/", athletes.add_athlete, name="add-athlete"),
    path("athletes/<uuid:pk>/", athletes.athlete, name="athlete"),
    path("athletes/<uuid:pk>/edit/", athletes.edit_athlete, name="edit-athlete"),
    path("athletes/<uuid:pk>/delete/", athletes.delete_athlete, name="delete-athlete"),
    path("sessions/new/", sessions.add_session, name="add-session"),
    path("sessions/<uuid:pk>/", sessions.session, name="session"),
    path("sessions/<uuid:pk>/edit/", sessions.edit_session, name="edit-session"),
    path("sessions/<uuid:pk>/delete/", sessions.delete_session, name="delete-session"),
    path("videos/<uuid:pk>/", videos.report, name="report"),
]
