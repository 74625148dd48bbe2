"""Failures that the user can act on."""


class AnalysisError(Exception):
    """Its message names the cause in plain words and is safe to show to whoever sent the file."""


class VideoError(AnalysisError):
    """The file is no video, is damaged or is past a limit."""


class NobodyThereError(AnalysisError):
    """No person was found where the user pointed."""


class ModelsMissingError(AnalysisError):
    """The pose networks are neither in the model folder nor within reach."""
