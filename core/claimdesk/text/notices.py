"""What a platform or a program leaves where a post should be."""

import re

_SPREADSHEET_ERROR = re.compile(
    r"#(?:NAME\?|VALUE!|REF!|N/A|DIV/0!|NUM!|NULL!|ERROR!|SPILL!|CALC!|FIELD!|#{3,}|¿NOMBRE\?|"
    r"¡VALOR!|VALOR!|NOM\?|VALEUR!|NOME\?|VALORE!|NAAM\?|WAARDE!|WERT!|NAZWA\?|NAMN\?|NAVN\?|AD\?|"
    r"DEĞER!|ИМЯ\?|ЗНАЧ!|(?:ال)?اسم[?؟])|Err:5\d\d"
)
_GONE = "deleted|removed|unavailable|not available|no longer available|withheld|hidden|unsent"
_WHAT = "tweet|post|message|comment|content|media|video|image|photo|sticker|attachment|audio|gif"
_PLACEHOLDER = re.compile(
    rf"[\[<(] ?(?:(?:{_WHAT}) )?(?:{_GONE}|omitted|dead|flagged|redacted)(?: (?:{_WHAT}))?"
    r"(?: by [\w ]{1,30}| in response to a copyright notice\.?)? ?[\]>)]"
    rf"|[\[<](?:{_WHAT}|file|no text|empty|object Object)[\]>]"
    rf"|(?:this|the original) (?:{_WHAT}) (?:(?:is|was|has been) (?:{_GONE})|isn['’]t available)"
    r"(?: right now| by (?:the |its |an? )?(?:\w+ )?(?:author|user|admin|moderator))?"
    r"\.?(?: learn more\.?)?"
    rf"|(?:{_WHAT}) (?:deleted|removed) by (?:user|author|moderator|admin)\.?"
    r"|this (?:tweet|post) (?:is from (?:a suspended account|an account that no longer exists)"
    r"|violated the (?:twitter|x) rules|from @\w+ has been withheld in).{0,160}"
    r"|@?\w+['’]s account (?:is temporarily unavailable because|has been withheld in).{0,160}"
    r"|تم حذف (?:هذه|هذا) (?:الرسالة|التغريدة|التعليق|المنشور)\.?"
    r"|(?:هذه|هذا) (?:التغريدة|المنشور|المحتوى) غير (?:متاحة?|متوفرة?)(?: حاليًا)?\.?",
    re.IGNORECASE,
)
# Discord's CSV and Meta's downloads do not mark their notices.
_NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Changed the channel icon|"
    r"Started a call that lasted \d+ minutes)\.|Changed the channel name: .{1,100}"
    r"|Liked a message|Reacted \W{1,8} to your message"
    r"|(?:You|(?:[A-Z]\w* ){0,2}[A-Z]\w*) (?:sent an attachment\.|unsent a message\.?|"
    r"pinned a message\.|changed the group photo\.|reacted \W{1,8} to your message|"
    r"(?:joined|started) (?:the|a) (?:video chat|video call|audio call)\.)"
    r"|<@\w+(?:\|[\w.-]+)?> has (?:joined|left) the channel"
)
_LONGEST = 260


def is_spreadsheet_error(text: str) -> bool:
    return bool(_SPREADSHEET_ERROR.fullmatch(text))


def is_placeholder(text: str) -> bool:
    """Such as "[deleted]" or "#NAME?". "NA" and "null" are words that people do post."""
    return len(text) < _LONGEST and bool(_PLACEHOLDER.fullmatch(text) or is_spreadsheet_error(text))


def is_notice(text: str) -> bool:
    """Such as "Joined the server."."""
    return len(text) < _LONGEST and bool(_NOTICE.fullmatch(text))
