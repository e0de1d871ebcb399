"""What a room shows to one browser, as named parts of HTML that `room.js` puts in place.

`bar` is on every page, `panel` on /room, and `sheet` over the page. Whatever changes with each vote is a part of its
own, so that a button is never replaced under the teacher's finger.
"""

import html
from functools import lru_cache
from urllib.parse import urlsplit

from pages.storage.rooms import RefusedError, Room, Round
from pages.text import Words
from pages.ui.sharing import address, share
from pages.ui.widgets.live import as_html, attributes

from . import results, subjects
from .subjects import EXPERIMENT


def screen(
    room: Room | None, browser: str, words: Words, page_url: str, refusal: RefusedError | None
) -> dict[str, object]:
    problem = words(f"refused.{refusal.reason}", **refusal.details) if refusal else ""
    if room is None:
        panel = "" if refusal and refusal.reason == "storage" else _entrance(words)
        return {"code": "", "parts": {"panel": panel, "problem": problem}}
    held, teaching = room.current, browser == room.teacher
    parts = _for_the_teacher(room, words, page_url) if teaching else _for_a_student(room, room.seats[browser], words)
    return {
        "code": room.code,
        "round": str(held.number) if held else "",
        "showing": f"{room.code}.{held.number}.{held.state}" if held and "sheet" in parts else "",
        "summons": 0 if teaching else room.summons,
        "place": room.place,
        "parts": parts | {"problem": problem},
    }


def _button(words: Words, do: str, *, label: str = "", primary: bool = False, **named: object) -> str:
    named |= {"class": "primary"} if primary else {}
    return f'<button type="button" {attributes(data_do=do, **named)}>{label or words(f"do.{do}")}</button>'


def _part(name: str, tag: str = "span") -> str:
    return f'<{tag} data-part="{name}"></{tag}>'


def _entrance(words: Words) -> str:
    box = attributes(name="code", autocomplete="off", autocapitalize="characters", spellcheck="false", maxlength=300)
    return (
        f"<p>{words('about')}</p><h2>{words('for_students')}</h2>"
        f'<form><label>{words("code")} <input type="text" {box}></label>'
        f'<button class="primary">{words("do.join")}</button></form>'
        f"<h2>{words('for_teachers')}</h2><p>{words('about_starting')}</p>{_button(words, 'start')}"
    )


@lru_cache(maxsize=64)
def _invitation(code: str, page_url: str, language: str) -> str:
    words, is_local = Words(language, "room"), address.is_local(urlsplit(page_url).hostname or "")
    hosts = address.network_addresses() if is_local and not share.listens_only_here() else []
    link = address.link(page_url, {"room": code}, host=next(iter(hosts), None), page="room")
    note = "" if not is_local else "only_local" if share.listens_only_here() else "found" if hosts else "none_found"
    return (
        f'{share.qr_code(link, words)}<div><p>{words("scan")}</p><p class="code">{code}</p>'
        f'<p class="link">{html.escape(link)}</p><p>{words(f"address.{note}") if note else ""}</p>'
    )


def _for_the_teacher(room: Room, words: Words, page_url: str) -> dict[str, str]:
    held, label = room.current, words("do.experiment")
    experiment = _button(words, "ask", label=label, value=EXPERIMENT, data_when="experiment")
    anywhere = _button(words, "ask", primary=True, data_when="posed") + _button(words, "bring", data_when="elsewhere")
    parts = {
        "panel": (
            f'<div class="invitation">{_invitation(room.code, page_url, words.language)}<p>{words("how")}</p>'
            f'<div class="buttons">{_button(words, "download")}{_button(words, "end")}</div></div></div>'
        ),
        "count": words("joined", code=room.code, members=len(room.seats)),
    }
    if held is None:
        return parts | {"bar": f"{_part('count')}{anywhere}{experiment}"}

    count = words("ran" if held.subject == EXPERIMENT else "voted", votes=len(held.votes), members=len(room.seats))
    parts["count"] = f"{room.code} · {count}"
    if held.subject != EXPERIMENT and held.state == "open":
        voting = _button(words, "reveal", primary=True) + _button(words, "again") + _button(words, "finish")
        return parts | {"bar": f"{_part('count')}{voting}{_button(words, 'bring', data_when='elsewhere')}"}

    if held.subject == EXPERIMENT:
        title, result, onward = words("experiment.title"), results.of_the_class(held, words), ""
    else:
        title, result = _quiz(held, words, "title"), results.split(room, words) + _outcome(held, words)
        onward = _button(words, "visit", primary=True, value=subjects.link_to_outcome(held.subject))
    buttons = onward + _button(words, "finish") + _button(words, "hide")
    sheet = f'<h2 id="room-title">{title}</h2>{_part("result", "div")}<div class="buttons">{buttons}</div>'
    return parts | {
        "bar": f"{_part('count')}{anywhere}{experiment}{_button(words, 'show')}",
        "sheet": sheet,
        "result": result,
    }


def _for_a_student(room: Room, seat: int, words: Words) -> dict[str, str]:
    held, back = room.current, _button(words, "return", data_when="brought")
    panel = f"<p>{as_html(words('inside', code=room.code))}</p>{_button(words, 'leave')}"
    if held is None:
        return {"panel": panel, "bar": back}

    own = held.votes.get(seat)
    if held.subject == EXPERIMENT:
        title, run = words("experiment.title"), _button(words, "vote", label=words("do.run"), primary=True)
        result = results.of_one_student(subjects.own_runs(room, held.number, seat), words) if own else run
        body = f"<p>{words('experiment.about')}</p>{result}"
    else:
        title = _quiz(held, words, "title")
        body = f"<p>{_quiz(held, words, 'ask')}</p>{(_ballot if held.state == 'open' else _reply)(held, own, words)}"
    sheet = f'<h2 id="room-title">{title}</h2>{body}<div class="buttons">{_button(words, "hide")}</div>'
    return {"panel": panel, "bar": back + _button(words, "show", primary=True), "sheet": sheet}


def _quiz(held: Round, words: Words, key: str, **numbers: object) -> str:
    setup = {setting.name: value for setting, value in subjects.challenge_of(held.subject).settings.items()}
    return as_html(words(f"{held.subject.replace('.', '.quiz.')}.{key}", **setup | numbers))


def _ballot(held: Round, own: str | None, words: Words) -> str:
    options = (
        _button(
            words, "vote", label=_quiz(held, words, f"option.{each}"), value=each, aria_pressed=str(each == own).lower()
        )
        for each in subjects.challenge_of(held.subject).options
    )
    status = words("counted" if own else "vote_again" if held.attempt > 1 else "choose_one")
    return f'<div class="options">{"".join(options)}</div><p role="status">{status}</p>'


def _outcome(held: Round, words: Words) -> str:
    _, numbers = subjects.challenge_of(held.subject).solution
    return f"<p>{_quiz(held, words, 'outcome', **numbers)}</p>"


def _reply(held: Round, own: str | None, words: Words) -> str:
    answer, numbers = subjects.challenge_of(held.subject).solution
    said = {
        "guess": _quiz(held, words, f"option.{own or answer}"),
        "answer": _quiz(held, words, f"option.{answer}"),
        "reply": _quiz(held, words, f"reply.{own or answer}", **numbers),
        "outcome": _quiz(held, words, "outcome", **numbers),
    }
    verdict = "no_vote" if own is None else "challenge.right" if own == answer else "challenge.wrong"
    return f'<p role="status">{as_html(words(verdict, **said))}</p>'
