"""Writing a check's verdict, and approving, publishing or correcting it."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from claimdesk import Workspace
from claimdesk.checks.investigations import Investigation
from claimdesk.claims.decisions import Decisions
from claimdesk.claims.drafts import FIELDS, Draft
from claimdesk.errors import InputError
from claimdesk.formats.exports.claimreview import claim_review
from claimdesk.library.desk_profile import DeskProfile
from claimdesk.store.versions import changes_between
from pages.parts.checks.recipients import show_recipients
from pages.parts.shell.access import analyst
from pages.parts.shell.changes import press
from pages.parts.shell.files import offer_file
from pages.parts.shell.forms import Form, Typed
from pages.parts.shell.markup import render

_CLAIMANTS = {"person": "A person", "organisation": "An organisation"}


def _texts(draft: Draft) -> dict[str, str]:
    texts = {name: getattr(draft.check, name) or "" for name in FIELDS}
    texts["claim_links"] = "\n".join(texts["claim_links"].split())
    return texts | {"reason": draft.reason, "left_out": " ".join(draft.left_out)}


def _as_typed(draft: Draft, typed: Typed) -> Draft:
    fields = {name: typed[name] for name in FIELDS}
    return draft.edited(left_out=typed["left_out"].split(), reason=typed["reason"], **fields)


def show_verdict(workspace: Workspace, check: Investigation, seen: int) -> None:
    publishing = workspace.publishing(workspace.decisions(analyst()))
    draft, settings = publishing.draft(check.key), publishing.settings
    form = Form.over(workspace, f"finish {check.key}", _texts(draft), seen)

    def submit(typed: Typed, decisions: Decisions) -> int | None:
        return workspace.publishing(decisions).submit(check.key, _as_typed(draft, typed))

    def save(typed: Typed, decisions: Decisions) -> int | None:
        return workspace.publishing(decisions).save(check.key, _as_typed(draft, typed))

    def discard(decisions: Decisions) -> int | None:
        return workspace.publishing(decisions).discard(check.key)

    published = check.fact_check
    review = publishing.review(published) if published else None
    changes = changes_between(published, draft.check) if published else []
    # Each part has a container of its own, so that the boxes stay when a message comes or goes.
    with st.container(key="vanishing_verdict_state"):
        if state := render("publishing.html", "state", check, draft, review, changes).strip():
            st.html(state)
    with st.container(gap="xsmall"):
        _show_fields(form, settings.profile(), is_correction=published is not None)
    with st.container(gap="xsmall"):
        reach = show_recipients(publishing, check, form, _as_typed(draft, form.typed))
    is_deciding = check.awaits_approval and settings.may_approve
    # It stays in sight while the form scrolls.
    actions = st.container(key="verdict_actions", gap="xsmall")
    actions.html(reach)
    with actions, st.container(key="vanishing_approval"):
        if is_deciding:
            _show_approval(workspace, check, draft, form, seen)
    with actions, st.container(horizontal=True, gap="xsmall"):
        label = "Correct the check" if published else "Add to the library"
        st.button(
            "Send to the editors" if settings.editors() else label,
            f"finish {check.key}",
            type="secondary" if is_deciding else "primary",
            on_click=form.send,
            args=[submit],
        )
        st.button("Save the draft", f"save {check.key}", on_click=form.send, args=[save])
        if draft.state != "unsaved":
            arguments = [workspace, seen, discard]
            st.button("Discard the draft", f"discard {check.key}", on_click=press, args=arguments)
    with st.container(horizontal=True, gap="xsmall"):
        if published or draft.state != "unsaved":
            article = partial(publishing.article, check.key)
            offer_file("Draft article", article, f"article-{check.key}.html", "text/html")
        if review and not review.missing:
            name = f"claimreview-{check.key}.json"
            offer_file("ClaimReview", partial(claim_review, review), name, "application/ld+json")


def _show_fields(form: Form, profile: DeskProfile, is_correction: bool) -> None:
    st.text_area("The claim, as you checked it", height=70, **form.box("claim"))
    with st.container(horizontal=True):
        if profile.scale:
            names = ["", *(rating.name for rating in profile.scale)]
            _choice(form, "verdict", "Verdict", {name: name or "Choose…" for name in names})
        else:
            st.text_input("Verdict", placeholder="False", **form.box("verdict"))
        st.text_input("Link to the article", placeholder="https://", **form.box("url"))
    with st.container(horizontal=True):
        st.text_input("Headline", **form.box("title"))
        if not profile.name:
            st.text_input("Publisher", width=170, **form.box("publisher"))
    st.text_area("Summary", height=70, **form.box("summary"))
    with st.container(horizontal=True):
        st.text_input("Claimant", **form.box("claimant"))
        _choice(form, "claimant_kind", "Who that is", _CLAIMANTS)
    with st.container(horizontal=True):
        st.text_input("Date of the claim", placeholder="YYYY-MM-DD", **form.box("claim_date"))
        st.text_input("Place of the claim", placeholder="Facebook", **form.box("claim_place"))
    st.text_area("Where it appeared, one address a line", height=70, **form.box("claim_links"))
    if is_correction:
        st.text_input("Reason for the correction, for readers", **form.box("reason"))


def _choice(form: Form, name: str, label: str, labels: Mapping[str, str]) -> None:
    """A menu for one of the form's texts. A stored one that is not on offer stays on offer."""
    key, current = f"choice {form.id} {name}", form.typed[name] or next(iter(labels))
    options = list(dict.fromkeys([*labels, current]))

    def take() -> None:
        form.typed[name] = st.session_state[key]

    chosen = st.selectbox(
        label,
        options,
        options.index(current),
        format_func=lambda option: labels.get(option, option),
        key=key,
        on_change=take,
    )
    # A click that comes close behind can stop a callback.
    if chosen != current:
        take()


def _show_approval(
    workspace: Workspace, check: Investigation, draft: Draft, form: Form, seen: int
) -> None:
    def approve(typed: Typed, decisions: Decisions) -> int | None:
        if typed != _texts(draft):
            raise InputError(
                "The form differs from the draft that waits. Send it to the editors first, and "
                "then approve it."
            )
        return workspace.publishing(decisions).approve(check.key, draft.version)

    def send_back(typed: Typed, decisions: Decisions) -> int | None:
        return workspace.publishing(decisions).send_back(check.key, typed["note"])

    note = Form.over(workspace, f"send back {check.key}", {"note": ""}, seen)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        label, key = "Approve and publish", f"approve {check.key}"
        st.button(label, key, type="primary", on_click=form.send, args=[approve])
        hint = "Or say what is to change"
        st.text_input(hint, placeholder=hint, label_visibility="collapsed", **note.box("note"))
        st.button("Send back", f"send back {check.key}", on_click=note.send, args=[send_back])
