"""Words too common to show that two texts agree."""

from claimdesk.text.cleaning import words

STOP_WORDS = frozenset(
    words(
        "a an the and or but if so as of in on at to for from by with about into over after before "
        "than then that this these those there here it its he him his she her they them their we "
        "us our you your i me my is are was were be been being am has have had do does did will "
        "would can could should may might what which who when where why how not no all any some "
        "just also very more out up s t "
        "في من على عن إلى أن إن مع بعد قبل هذا هذه ذلك التي الذي ما لا لم لن قد كان كانت هو هي "
        "أو ثم كل بين خلال حتى و"
    )
)
