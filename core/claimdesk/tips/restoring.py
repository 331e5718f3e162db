"""Keeping a restore from sending again the replies that were sent since its backup."""

from claimdesk.store import bot_messages, outboxes, tip_answers, tip_settings, tips
from claimdesk.store.database import Database, Transaction
from claimdesk.store.matches import CheckLookup
from claimdesk.store.tips import TELEGRAM, Tip
from claimdesk.tips.due import DueReply, due_replies, record_sent, version_of
from claimdesk.tips.telegram import message_parts
from claimdesk.tips.wording import Wording


def settle_replies(restored: Database, successor: Transaction | None) -> int:
    """Take as sent what `successor`, a later state of the restored desk, has sent.

    Returns how many replies are due of which it knows nothing. The bot holds its own in doubt.
    """
    with restored.writing() as db:
        trusting, wording = bool(tip_settings.read(db, tip_settings.TRUST)), Wording(restored)
        unknown = 0
        if successor is None:
            unknown = outboxes.doubt(db)
        else:
            outboxes.take_from(db, successor)
        for channel in tips.channels(db):
            for reply in due_replies(db, channel, trusting, wording):
                known = [tip for tip in reply.tips if successor and tips.is_saved(successor, tip)]
                if successor is None or not known:
                    unknown += 1
                    _doubt(db, reply)
                elif any(_was_told_since(db, successor, tip) for tip in known):
                    record_sent(db, [reply])
        if successor is not None:
            _take_answers(db, successor)
    return unknown


def _was_told_since(db: Transaction, successor: Transaction, tip: Tip) -> bool:
    return tip_answers.told_of(successor, tip) != tip_answers.told_of(db, tip)


def _doubt(db: Transaction, reply: DueReply) -> None:
    if reply.tips[0].channel == TELEGRAM:
        bot_messages.add(db, reply.sender or "", message_parts(reply.text), "in doubt")
        record_sent(db, [reply])


def _take_answers(db: Transaction, successor: Transaction) -> None:
    """So that matching or confirming a tip again does not repeat its verdict.

    A verdict that the restored library lacks is left out: it would be withdrawn at once.
    """
    library = CheckLookup(db)
    for key, version, _ in tip_answers.versions_given(successor):
        if (check := library.get(key)) and version_of(db, check) == version:
            tip_answers.take_from(db, successor, key, version)
