"""Refusals that the admin, the API and the command all pass on as they are."""

from rest_framework.exceptions import APIException


class ResearchError(APIException):
    status_code, default_code = 400, "invalid"


class ForbiddenError(ResearchError):
    status_code, default_code = 403, "forbidden"


class MissingError(ResearchError):
    status_code, default_code = 404, "not_found"
    default_detail = "You have no cohort or export with that id."


class ConflictError(ResearchError):
    status_code, default_code = 409, "not_possible_now"
