"""A search engine too simple to be wrong, and random work to give to it and to the real one.

It shares no code with Dotori. Its words are ones that the analyser leaves as they are.
"""

import math
import operator
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

# One width, so that none is a prefix of another. Zipf's law makes lists of every length.
WORDS = [f"w{number:03}" for number in range(300)]
_ODDS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

WEIGHTS = {"title": 3.0, "body": 1.0, "notes": 0.5}
K1, B = 1.4, 0.6
SETTINGS = {
    "k1": K1,
    "b": B,
    "proximity": 0,
    "weights": {"notes": 0.5, "id": 0, "brand": 0, "tags": 0, "price": 0, "day": 0, "spec": 0},
}

BRANDS = ["Hana", "duri", "Sena", "Émile", "O'Neil"]
TAGS = ["new", "sale", "used", "rare"]
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def some_words(random, most):
    return " ".join(random.choices(WORDS, cum_weights=_ODDS, k=random.randint(1, most)))


def some_day(random):
    return f"2024-{random.randint(1, 12):02}-{random.randint(1, 28):02}"


def some_document(random, id):
    price = random.randint(0, 60)
    optional = {
        "title": some_words(random, 4),
        "notes": [some_words(random, 3) for _ in range(random.randint(0, 2))],
        "brand": random.choice(BRANDS),
        "tags": random.choices(TAGS, k=random.randint(0, 3)),
        "price": random.choice([price, price, price + 0.5, str(price), "ask", None]),
        "day": some_day(random),
        "spec": [{"size": random.randint(1, 9)} for _ in range(random.randint(1, 2))],
        "stocked": random.random() < 0.5,
        "family": random.randrange(40),
    }
    present = {name: value for name, value in optional.items() if random.random() < 0.8}
    return {"id": id, "body": some_words(random, random.choice([3, 12, 12, 60])), **present}


def read(value):
    return int(value) if isinstance(value, str) and value.isdigit() else value


def values(document, field):
    if field == "spec.size":
        return [spec["size"] for spec in document.get("spec", [])]
    value = document.get(field)
    items = value if isinstance(value, list) else [] if value is None else [value]
    return list(map(read, items))


def numbers(document, field):
    return [value for value in values(document, field) if not isinstance(value, str)]


class Entry:
    def __init__(self, document):
        self.document = document
        self.texts = {f: [f" {text} " for text in values(document, f)] for f in WEIGHTS}
        self.counts = {f: Counter("".join(texts).split()) for f, texts in self.texts.items()}
        self.lengths = {field: counts.total() for field, counts in self.counts.items()}
        # Textbook BM25 takes every string's words for the length. A day is three of them.
        strings = [document.get(field) for field in ("brand", "price")] + values(document, "tags")
        self.length = sum(self.lengths.values()) + 3 * ("day" in document)
        self.length += sum(1 + (text == "O'Neil") for text in strings if isinstance(text, str))

    def holds(self, words, field=None):
        fields = [field] if field else WEIGHTS
        return any(f" {words} " in text for name in fields for text in self.texts[name])


class Query(NamedTuple):
    text: str
    matches: object
    """Tells whether an entry matches."""
    scored: list
    """The words that add to the score, each with its field."""


class Filter(NamedTuple):
    text: str
    passes: object


class SlowEngine:
    def __init__(self):
        self.entries = {}
        self.keys = {}

    def add(self, documents):
        for document in documents:
            self.keys.setdefault(document["id"], len(self.keys))
            self.entries[document["id"]] = Entry(document)

    def update(self, changes):
        for change in changes:
            merged = self.entries[change["id"]].document | change
            self.add([{k: v for k, v in merged.items() if v is not None or k not in change}])

    def delete(self, ids):
        for id in ids:
            self.entries.pop(id, None)

    def search(self, query, strategy, filter=None, sort=()):
        """Every match with its score, in order."""
        scores = {
            id: 0.0
            for id, entry in self.entries.items()
            if query.matches(entry) and (filter is None or filter.passes(entry.document))
        }
        for word, field in query.scored:
            for id, score in self._scores(word, field, strategy).items():
                if id in scores:
                    scores[id] += score
        ids = sorted(scores, key=lambda id: (-round(scores[id], 9), self.keys[id]))
        for field, descending in reversed(sort):
            ids = self._sorted(ids, field, descending)
        return {id: scores[id] for id in ids}

    def group_of(self, id, field):
        return min(values(self.entries[id].document, field), default=id) if field else id

    def facet(self, ids, field, group_by=None, bucket=lambda value: value):
        pairs = {
            (bucket(value), self.group_of(id, group_by))
            for id in ids
            for value in values(self.entries[id].document, field)
        }
        return dict(Counter(value for value, _ in pairs if value is not None))

    def _scores(self, word, field, strategy):
        entries, fields = self.entries.values(), [field] if field else WEIGHTS
        holding = [entry for entry in entries if any(word in entry.counts[f] for f in fields)]
        if not holding:
            return {}
        total, df = len(entries), len(holding)
        idf = math.log(1 + (total - df + 0.5) / (df + 0.5))
        average = sum(entry.length for entry in entries) / total
        lengths = {f: [entry.lengths[f] for entry in entries if entry.lengths[f]] for f in fields}
        averages = {f: sum(found) / len(found) for f, found in lengths.items() if found}

        def score(entry):
            tf = sum(entry.counts[f][word] for f in fields)
            if strategy == "tfidf":
                return tf * math.log(total / df)
            if strategy == "bm25":
                return idf * tf * (K1 + 1) / (tf + K1 * (1 - B + B * entry.length / average))
            weighted = sum(
                WEIGHTS[f] * entry.counts[f][word] / (1 - B + B * entry.lengths[f] / averages[f])
                for f in averages
            )
            return idf * weighted * (K1 + 1) / (weighted + K1)

        return {entry.document["id"]: score(entry) for entry in holding}

    def _sorted(self, ids, field, descending):
        """Numbers, then text, then the documents with neither."""
        by_number, by_text, rest = {}, {}, []
        first = max if descending else min
        for id in ids:
            document = self.entries[id].document
            if found := numbers(document, field):
                by_number[id] = first(found)
            elif found := values(document, field):
                by_text[id] = first(text.lower() for text in found)
            else:
                rest.append(id)
        ordered = (sorted(kind, key=kind.get, reverse=descending) for kind in (by_number, by_text))
        return [id for kind in (*ordered, rest) for id in kind]


EVERYTHING = Query("", lambda entry: True, [])


def _seen_words(random, engine, count):
    """Words that stand in a row in some document, so that no speller would change them."""
    words = random.choice(list(engine.entries.values())).document["body"].split()
    start = random.randrange(len(words))
    return words[start : start + count]


def bag_of_words(random, engine, combine=any):
    count = random.randint(1, 8 if combine is any else 3)
    words = [_seen_words(random, engine, 1)[0] for _ in range(count)]
    scored = [(word, None) for word in words]
    return Query(" ".join(words), lambda entry: combine(map(entry.holds, words)), scored)


def phrase(random, engine, most=4):
    words = _seen_words(random, engine, random.randint(min(2, most), most))
    if random.random() < 0.3:
        random.shuffle(words)
    field = random.choice([None, None, None, "body", "title", "notes"])
    text = " ".join(words)
    written = (f"{field}:" if field else "") + (f'"{text}"' if most > 1 or field else text)
    return Query(written, lambda entry: entry.holds(text, field), [(w, field) for w in words])


def boolean(random, engine, depth=2):
    if depth == 0:
        return phrase(random, engine, random.choice([1, 1, 2]))
    a, b = (boolean(random, engine, random.randrange(depth)) for _ in range(2))
    both = a.scored + b.scored
    excluded = phrase(random, engine, random.choice([1, 2]))
    form, other, combine, scored = random.choice(
        [
            ("({} AND {})", b, operator.and_, both),
            ("({} OR {})", b, operator.or_, both),
            ("({} {})", b, operator.or_, both),
            ("(+{} {})", b, lambda first, _: first, both),
            ("({} -{})", excluded, operator.gt, a.scored),
            ("({} AND NOT {})", excluded, operator.gt, a.scored),
            ("({} OR NOT {})", excluded, operator.ge, a.scored),
        ]
    )
    return Query(
        form.format(a.text, other.text),
        lambda entry: combine(a.matches(entry), other.matches(entry)),
        scored,
    )


def some_filter(random, depth=2):
    if depth == 0 or random.random() < 0.3:
        return _test(random)
    a, b = some_filter(random, depth - 1), some_filter(random, depth - 1)
    return random.choice(
        [
            Filter(f"({a.text} AND {b.text})", lambda d: a.passes(d) and b.passes(d)),
            Filter(f"({a.text} or {b.text})", lambda d: a.passes(d) or b.passes(d)),
            Filter(f"NOT {a.text}", lambda d: not a.passes(d)),
        ]
    )


def _test(random):
    sign, compare = random.choice(list(SIGNS.items()))
    price, size, day = random.randint(0, 60), random.randint(1, 9), some_day(random)
    brand, tags = random.choice(BRANDS), random.sample(TAGS, 2)
    field = random.choice(["price", "tags", "title", "spec.size", "nowhere"])

    def some(text, field, test, taken=values):
        return Filter(text, lambda document: any(map(test, taken(document, field))))

    return random.choice(
        [
            some(f"price {sign} {price}", "price", lambda v: compare(v, price), numbers),
            some(f"price = {price}", "price", lambda v: v == price),
            some(f"price = '{price}'", "price", lambda v: v == price),
            some(f"spec.size BETWEEN 3 AND {size}", "spec.size", lambda v: 3 <= v <= size),
            some(f"day {sign} {day}", "day", lambda v: compare(v, day)),
            some(f'brand = "{brand}"', "brand", lambda v: v == brand),
            some(f"tags IN {tags}", "tags", lambda v: v in tags),
            some("stocked = true", "stocked", lambda v: v),
            some(f"{field} EXISTS", field, lambda v: True),
            Filter(f'brand != "{brand}"', lambda d: d.get("brand") != brand),
            Filter(f"tags NOT IN {tags}", lambda d: not set(tags) & set(values(d, "tags"))),
        ]
    )
