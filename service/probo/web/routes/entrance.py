"""What is open to everyone: signing in and out, and the page's own files."""

import re
from importlib.resources import files

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool

from probo.errors import NotFound, Unauthorized
from probo.studies import sessions
from probo.web.form import Form
from probo.web.visit import cookie_name, page_router, redirect, render

router = page_router()

_FILES = {"page.css": "text/css", "plots.css": "text/css", "page.js": "text/javascript", "icon.svg": "image/svg+xml"}
_OWN_PATH = re.compile(r"(/[\w.-]+)+", re.ASCII)


def _sign_in(request: Request, form: Form, credential: str, refusal: str) -> Response:
    try:
        session = sessions.start(request.app.state.service, credential)
    except Unauthorized:
        form.refuse("token", refusal)
        return render("sign_in.html", Unauthorized.status, form=form)
    response = redirect(form["next"] if _OWN_PATH.fullmatch(form["next"]) else "/")
    response.set_cookie(
        cookie_name(request),
        session,
        max_age=int(sessions.LIFETIME.total_seconds()),
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response


@router.get("/sign-in")
def sign_in_page(request: Request, code: str = "", next: str = "") -> Response:
    form = Form({"next": next})
    if not code:
        return render("sign_in.html", form=form)
    try:
        sessions.resume(request.app.state.service, request.cookies.get(cookie_name(request), ""))
    except Unauthorized:
        return _sign_in(
            request, form, code, "this link has been used or is too old; restart the server, or paste a token"
        )
    return redirect("/")


@router.post("/sign-in")
async def sign_in(request: Request) -> Response:
    async with request.form(max_files=0, max_fields=2) as data:
        form = Form({name: str(data.get(name, "")).strip() for name in ("token", "next")})
    return await run_in_threadpool(_sign_in, request, form, form["token"], "this token is unknown or has been revoked")


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    sessions.end(request.app.state.service, request.cookies.get(cookie_name(request), ""))
    response = redirect("/sign-in")
    response.delete_cookie(cookie_name(request))
    return response


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _FILES:
        raise NotFound(f"there is no file {name!r}")
    content = files("probo.web").joinpath("static", name).read_bytes()
    return Response(content, media_type=_FILES[name], headers={"Cache-Control": "max-age=600"})
