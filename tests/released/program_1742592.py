"""A program as a user of release 1742592 wrote it. It must run as it is on every later release."""

import json
import sys
from pathlib import Path

import claimdesk.desk.front
from claimdesk.desk.batch import Batch
from claimdesk.desk.brief import brief_html
from claimdesk.desk.queue import Weights
from claimdesk.desk.store import SavedBatch
from claimdesk.formats.table import Report
from claimdesk.matching.library import Library
from claimdesk.matching.results import Match

from claimdesk import FactCheck, ReadOptions, read_fact_checks
from claimdesk.desk.workspace import Workspace
from claimdesk.errors import InputError
from claimdesk.formats import exports
from claimdesk.formats.posts import Posts, paste_posts, read_posts

ONION = "Boiled onion peel cures diabetes in ten days"
DAM = "The Orrin dam has not been inspected since 2009 and 40,000 people live below it"
FOG = "Lovely fog over the harbour this morning"

folder = Path(sys.argv[1])
seen = {}

desk = claimdesk.desk.front.Desk.open(folder / "home")
added = desk.add(read_fact_checks(f"claim,verdict\n{ONION},False\n".encode()).checks, "sheet")
seen["added"] = [added.source, added.new, added.already_there, len(desk.library)]

posts = read_posts(f"7;{FOG}\n8;{ONION}\n9;{DAM}".encode(), ReadOptions("table", "utf-8", ";", 0))
batch = desk.triage(posts, 1)
(checked,) = batch.filter("", ["checked"])
seen["checked"] = [checked.post.id, checked.best.fact_check.rating, checked.record()["status"]]
seen["new"] = [group.lead.text for group in batch.groups("new")]
seen["ranked"] = [result.text for result in desk.rank(paste_posts(f"{FOG}\n{DAM}"))]
seen["found"] = desk.search("onions and diabetes", 1)[0].fact_check.claim
exported = exports.EXPORTS["csv"].to_bytes(batch.records())
seen["read back"] = sorted(post.id for post in read_posts(exported))

workspace = Workspace(desk)
number = workspace.save(posts, "Monday")
workspace.work(number)
saved = workspace.store.batch(number)
seen["saved"] = [saved.name, saved.state, saved.size]
dam, fog = workspace.queue(number).listed("new", (), Weights(0, 0))
decisions = workspace.decisions("Rana")
decisions.note(dam.key, "Ask the engineers")
decisions.undo(decisions.decide([fog.key], "skip"))
workspace.finish(dam.key, FactCheck(DAM, verdict="True"), decisions)
workspace.backup(folder / "desk.zip")
workspace.store.delete(number)
workspace.restore(folder / "desk.zip")
queue = workspace.queue(number)
seen["decided"] = {r["id"]: [r["decision"], r["note"]] for r in queue.records()}
seen["by"] = sorted({step.who for step in decisions.history(dam.key)})
seen["brief"] = FOG.encode() in brief_html(saved, queue)
seen["refits"] = workspace.learning().in_use()

try:
    read_posts(b"")
except InputError as error:
    seen["refused"] = "empty" in str(error)

kinds = [
    (batch, Batch),
    (checked.best, Match),
    (desk, claimdesk.Desk),
    (desk.library, Library),
    (posts, Posts),
    (posts.report, Report),
    (saved, SavedBatch),
]
seen["kinds"] = all(isinstance(thing, kind) for thing, kind in kinds)
print(json.dumps(seen))
