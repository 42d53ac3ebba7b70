"""Write COUNT seeded JSON values, spelled in many ways: random-json.py COUNT SEED."""

import json
import math
import random
import struct
import sys
from decimal import Decimal, getcontext

getcontext().prec = 1200
rng = random.Random(int(sys.argv[2]))
LETTERS = 'ab_/"\\\n\t\x00\x1f\x7f\xe9\u2028\u4e2d\ud7ff\ue000\uffff\U00010000\U0001f680'


def any_double():
    while True:
        bits = rng.getrandbits(64)
        roll = rng.random()
        if roll < 0.1:
            bits &= ~((1 << 52) - 1)  # a power of two
        elif roll < 0.15:
            bits >>= rng.randrange(12, 64)  # subnormal
        value = struct.unpack("d", struct.pack("Q", bits))[0]
        if abs(value) < 1e308:
            return value


def digits(most):
    return "".join(rng.choices("0123456789", k=rng.randint(1, most)))


def number():
    kind = rng.randrange(8)
    if kind < 2:
        return repr(any_double())
    if kind == 2:
        return "%.*e" % (rng.randrange(25), any_double())
    if kind == 3:
        return repr(rng.gauss(0, 1) * 10 ** rng.randrange(-9, 24))
    if kind == 4:  # halfway between two doubles, or just past it
        low = rng.choice([any_double(), rng.random() * 10 ** rng.randrange(22)])
        middle = (Decimal(low) + Decimal(math.nextafter(low, math.inf))) / 2
        return f"{middle:e}".replace("e", rng.choice(["e", "1e"]))
    whole = rng.choice(["", "-"]) + str(int(digits(rng.choice([1, 4, 22]))))
    if kind == 5:
        return whole
    fraction = "." + "0" * rng.choice([0, 0, 3, 4, 6]) + digits(rng.choice([3, 18]))
    return whole + fraction + (f"E{rng.randrange(-345, 280)}" if kind == 6 else "")


def text():
    return rng.choice(["", "", "shared_prefix"]) + "".join(rng.choices(LETTERS, k=rng.randrange(5)))


def string(value):
    spelled = json.dumps(value, ensure_ascii=rng.random() < 0.5)
    return spelled.replace("/", "\\/") if rng.random() < 0.3 else spelled


def value(depth):
    roll = rng.random()
    space = rng.choice(["", "", " ", "\t"])
    if depth < 3 and roll < 0.12:
        keys = dict.fromkeys(text() for _ in range(rng.choice([0, 3, 6, 6 if depth else 70])))
        members = (f"{string(key)}{space}:{space}{value(depth + 1)}" for key in keys)
        return "{" + space + f"{space},".join(members) + space + "}"
    if depth < 3 and roll < 0.2:
        return "[" + f",{space}".join(value(depth + 1) for _ in range(rng.randrange(6))) + space + "]"
    if roll < 0.3:
        return rng.choice([string(text() * rng.choice([1, 20])), "true", "false", "null"])
    return number()


for _ in range(int(sys.argv[1])):
    sys.stdout.buffer.write(value(0).encode() + b"\n")
