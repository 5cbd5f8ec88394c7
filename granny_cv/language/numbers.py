"""Numbers as people say them. Speech engines drop minus signs and get Spanish genders wrong."""

_ENGLISH = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_ENGLISH_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
# Feminine, since all that we count is: manzanas, piezas, mitades.
_SPANISH = (
    "cero", "una", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve", "diez", "once",
    "doce", "trece", "catorce", "quince", "dieciséis", "diecisiete", "dieciocho", "diecinueve", "veinte",
    "veintiuna", "veintidós", "veintitrés", "veinticuatro", "veinticinco", "veintiséis", "veintisiete",
    "veintiocho", "veintinueve",
)  # fmt: skip
_SPANISH_TENS = ("veinte", "treinta", "cuarenta", "cincuenta", "sesenta", "setenta", "ochenta", "noventa")


def number_words(number: int, language: str) -> str:
    """A count in words. From a hundred up, which only house rules reach, it stays in figures."""
    small, tens, joint = (
        (_SPANISH, _SPANISH_TENS, " y ") if language == "es" else (_ENGLISH, _ENGLISH_TENS, "-")
    )
    if number < 0:
        return f"{_minus(language)} {number_words(-number, language)}"
    if number < len(small):
        return small[number]
    if number >= 100:
        return str(number)
    return tens[number // 10 - 2] + (joint + small[number % 10] if number % 10 else "")


def apples_in_words(halves: int, language: str) -> str:
    """7 gives "three and a half apples", or "tres manzanas y media"."""
    if halves < 0:
        return f"{_minus(language)} {apples_in_words(-halves, language)}"
    wholes, half = divmod(halves, 2)
    count = number_words(wholes, language)
    if language == "es":
        if halves == 1:
            return "media manzana"
        return f"{count} {'manzana' if wholes == 1 else 'manzanas'}{' y media' * half}"
    if halves == 1:
        return "half an apple"
    return f"{count}{' and a half' * half} {'apple' if halves == 2 else 'apples'}"


def amount_in_words(halves: int, language: str) -> str:
    """As one counts aloud: 7 gives "three and a half", or "tres y media"."""
    if halves < 0:
        return f"{_minus(language)} {amount_in_words(-halves, language)}"
    wholes, half = divmod(halves, 2)
    alone, after = ("media", " y media") if language == "es" else ("a half", " and a half")
    return alone if halves == 1 else number_words(wholes, language) + after * half


def apples_in_figures(halves: int, signed: bool = False) -> str:
    """7 gives "3½", or "+3½" when signed."""
    wholes, half = divmod(abs(halves), 2)
    sign = "-" if halves < 0 else "+" * (signed and halves > 0)
    return f"{sign}{wholes if wholes or not half else ''}{'½' * half}"


def _minus(language: str) -> str:
    return "menos" if language == "es" else "minus"
