"""Recording that survives an outage."""
from driver import Client
from mock import Call
from protocol import expect, PATIENCE
from rig import Rig

FLUSH = f"flush {1000 * PATIENCE}"


def keep(client: Client, count: int, match: str = "duel") -> None:
    for result in [client.ask("keep", match, f"unit{i}", 1, i) for i in range(count)]:
        result.gives()


def test_events_are_sent_in_order_until_they_are_stored(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    failures = ["INTERNAL", "DEADLINE", "DENIED"]
    stored: dict[str, None] = {}

    def reply(call: Call) -> None:
        if failures:
            call.refuse(failures.pop())
        else:
            stored.update((event.unit, None) for event in call.request.record.events)
            call.answer()

    keep(client, 50)
    flushed = client.ask(FLUSH)
    mock.serve(flushed, reply)
    flushed.gives(50, 0, 0)
    expect(list(stored), [f"unit{i}" for i in range(50)])


def test_events_outlast_a_recorder_that_is_killed(rig: Rig) -> None:
    recorder = rig.recorder()
    client = rig.client(recorder)
    keep(client, 20, "before")
    client.ask(FLUSH).gives(20, 0, 0)
    recorder.pause()
    keep(client, 30)
    client.ask("flush 50").gives(20, 30, 0)
    recorder.stop()
    client.ask("flush 50").gives(20, 30, 0)
    rig.recorder(address=recorder.address)
    client.ask(FLUSH).gives(50, 0, 0)
    client.ask("snapshot duel").gives(30)


def test_only_the_event_at_fault_is_dropped_whatever_the_limits(rig: Rig) -> None:
    client = rig.client(rig.recorder("--small-frame-bytes", 300))
    client.ask("record duel unit17 1 99").gives()
    keep(client, 60)
    client.ask(FLUSH).gives(59, 0, 1)
    client.ask("snapshot duel").gives(60)


def test_a_full_outbox_drops_the_new_and_keeps_the_old(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock, outbox_bytes=4000)
    results = [client.ask("keep duel orc", i, i) for i in range(1, 400)]
    kept = [i for i, result in enumerate(results, 1) if result.text() == "ok"]
    assert kept[:3] == [1, 2, 3] and len(kept) < 300, len(kept)
    results[-1].fails("OVERLOADED")
    stored: set[int] = set()

    def reply(call: Call) -> None:
        stored.update(event.walk.sequence for event in call.request.record.events)
        call.answer()

    flushed = client.ask(FLUSH)
    mock.serve(flushed, reply)
    flushed.gives(len(kept), 0, len(results) - len(kept))
    expect(sorted(stored), kept)
    client.ask("keep duel orc 400 0").gives()
