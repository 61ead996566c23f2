"""The import and export pages."""

import secrets
from collections import Counter
from typing import Any

from django.contrib import messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, re_path
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from content.admin.base import admin_page, staff
from content.admin.forms import SheetForm
from content.admin.items import ItemAdmin
from content.sheets import files
from content.sheets.resources import (
    columns_of,
    export_rows,
    import_rows,
    required_columns,
)

SHOWN = 200
PREVIEWED = "previewed_sheet"
_FORMATS = {
    "csv": (files.as_csv, "text/csv; charset=utf-8"),
    "xlsx": (files.as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


class SheetAdmin(ItemAdmin):
    has_sheets = True

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("import/", guarded(self.import_view), name=self.url_name("import")),
            re_path(
                r"^export\.(csv|xlsx)$", guarded(self.export_view), name=self.url_name("export")
            ),
            *super().get_urls(),
        ]

    def export_view(self, request: HttpRequest, extension: str) -> HttpResponse:
        """What the list shows, with its search and filters."""
        staff(request, f"content.view_{self.opts.model_name}")
        try:
            items = self.get_changelist_instance(request).get_queryset(request)
        except IncorrectLookupParameters:
            raise BadRequest from None
        write, content_type = _FORMATS[extension]
        name = f"{slugify(self.opts.verbose_name_plural)}.{extension}"
        saved_as = {"Content-Disposition": content_disposition_header(True, name)}
        return HttpResponse(write(export_rows(items)), content_type, headers=saved_as)

    def import_view(self, request: HttpRequest) -> HttpResponse:
        staff(request, *(f"content.{verb}_{self.opts.model_name}" for verb in ("add", "change")))
        form, rows = SheetForm(), None
        columns, required = columns_of(self.model), required_columns(self.model)
        if token := request.POST.get("token"):
            held = request.session.pop(PREVIEWED, {})
            if held.get("for") == [token, request.path]:
                rows = dict(held["rows"])
            else:
                messages.error(request, "That preview has lapsed. Please choose the file again.")
        elif (
            request.method == "POST" and (form := SheetForm(request.POST, request.FILES)).is_valid()
        ):
            try:
                data = form.cleaned_data["file"].read(files.MAX_BYTES + 1)
                rows = files.read_sheet(data, required)
            except files.SheetError as error:
                form.add_error("file", str(error))
        context: dict[str, Any] = {"form": form, "columns": columns, "required": required}
        if rows:
            context["ignored"] = [each for each in rows[min(rows)] if each not in columns]
            context |= self._import(request, rows, dry_run=not token)
            if token and not context["problems"]:
                messages.success(request, f"Imported as drafts: {context['summary']}.")
                return redirect(self.url("changelist"))
        title = f"Import {self.opts.verbose_name_plural}"
        return admin_page(request, "content/import.html", title, opts=self.opts, **context)

    def _import(self, request: HttpRequest, rows: files.Rows, *, dry_run: bool) -> dict[str, Any]:
        result, problems = import_rows(self.model, rows, staff(request), dry_run=dry_run)
        if problems:
            return {"problems": problems[:SHOWN], "problem_count": len(problems)}
        token, kinds = secrets.token_hex(8), Counter(row.import_type for row in result.rows)
        if dry_run:
            request.session[PREVIEWED] = {"for": [token, request.path], "rows": list(rows.items())}
        numbered = zip(rows, result.rows, strict=True)
        return {
            "problems": [],
            "token": token,
            "summary": f"{kinds['new']} new, {kinds['update']} changed, {kinds['skip']} the same",
            "headings": result.diff_headers,
            "preview": [(number, row) for number, row in numbered if not row.is_skip()][:SHOWN],
        }
