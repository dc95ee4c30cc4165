"""The shared scripts of calls on timelines and clocks, bit for bit."""
from octway import ClockEstimate, GridPath, Timeline, Walk
from support import ERRORS, VectorCase


class Player:
    """Makes a script's calls. Each takes what it is given, and gives the fields to compare."""

    def __init__(self, timeline):
        self.timeline = timeline
        self.tickets = {}

    def place(self, now, cell, speed, **_):
        self.timeline.place(now, cell, speed)

    def set_speed(self, now, speed, **_):
        self.timeline.set_speed(now, speed)

    def stun(self, now, duration, **_):
        self.timeline.stun(now, duration)

    def stop(self, now, **_):
        self.timeline.stop(now)

    def order(self, now, ticket, **_):
        self.tickets[ticket], start = self.timeline.order(now)
        return {"start": list(start)}

    def claim(self, now, began, start, ticket=None, **_):
        self.tickets[ticket] = self.timeline.claim(now, began, start)

    def follow(self, now, ticket, path, paces, **_):
        path = GridPath.decode(bytes.fromhex(path))
        return {"uptake": self.timeline.follow(now, self.tickets.get(ticket, 0), path, paces).value}

    def rest(self, time, ticket=None, **_):
        self.tickets[ticket], path = self.timeline.rest(time)
        return {"path": path.encode().hex()}

    def cut(self, ticket, steps, corner, **_):
        return {"uptake": self.timeline.cut(self.tickets.get(ticket, 0), steps, corner).value}

    def news(self, **_):
        return {"walks": [walk.encode().hex() for walk in self.timeline.take_news()]}

    def add(self, now, walk, **_):
        self.timeline.add(now, Walk.decode(bytes.fromhex(walk)))

    def encode(self, now, **_):
        return {"bytes": self.timeline.encode(now).hex()}

    def decode(self, **call):
        self.timeline.decode(bytes.fromhex(call["bytes"]))

    def at(self, time, **_):
        at = self.timeline.at(time)
        return {"place": [at.x, at.y, at.distance, at.steps, *at.cell, *at.next,
                          *self.timeline.join_cell(time), at.arrived]}

    def drawn(self, time, **_):
        return {"position": list(self.timeline.drawn(time))}

    def arrival(self, **_):
        time = self.timeline.arrival_time
        return {"time": -1 if time is None else time}


class Timelines(VectorCase):
    file = "timelines.json"

    def play(self, calls, make):
        for call in calls:
            if "error" in call:
                with self.assertRaises(ERRORS[call["error"]], msg=call):
                    make(call)
            else:
                self.assertEqual({**call, **(make(call) or {})}, call)

    def test_every_list_is_known(self):
        self.assertEqual(set(self.vectors), {"timelines", "bad_timelines", "clocks"})

    def test_timelines(self):
        def check(entry):
            options = {name: entry[name] for name in ("delay", "tolerance", "diagonal")}
            player = Player(Timeline(**options))
            self.play(entry["calls"], lambda call: getattr(player, call["call"])(**call))
        self.each("timelines", check)

    def test_bad_timelines_change_nothing(self):
        def check(entry):
            timeline = Timeline()
            timeline.place(0, (3, 4), 5000)
            before = timeline.encode(0)
            self.assertRaises(ERRORS[entry["error"]], timeline.decode,
                              bytes.fromhex(entry["bytes"]) * entry["repeat"])
            self.assertEqual(timeline.encode(0), before)
        self.each("bad_timelines", check)

    def test_clocks(self):
        def check(entry):
            clock = ClockEstimate()

            def make(call):
                if call["call"] == "time":
                    return {"time": clock.time(call["local"])}
                clock.add(call["sent"], call["received"], call["game_time"])

            self.play(entry["calls"], make)
        self.each("clocks", check)
