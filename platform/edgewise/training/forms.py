"""The forms of the training pages."""

from django import forms

from edgewise.config.pages import PageForm


class AthleteForm(PageForm):
    name = forms.CharField(label="Athlete's name", max_length=100, widget=forms.TextInput({"autocomplete": "off"}))


class SessionForm(PageForm):
    date = forms.DateField(widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"))
    title = forms.CharField(max_length=100, required=False, help_text="Optional, such as “Morning ice”.")
