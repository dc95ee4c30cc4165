"""Connections, refusals and timeouts."""
import time

from hurry import Hurried, with_short_timeout
from mock import Call, frame_of
from protocol import expect, PATIENCE
from rig import Rig


def test_answers_come_in_any_order_and_in_pieces(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock, rig.mock())
    results = [client.find(x) for x in (1, 2, 3)]
    calls = mock.take_finds(3)
    for byte in b"".join(frame_of(call.response()) for call in reversed(calls)):
        calls[0].link.send(bytes([byte]))
        time.sleep(0.001)
    for x, result in enumerate(results, 1):
        result.gives(x)
    expect(len(mock.links), 1)


def test_each_attempt_says_how_much_of_the_timeout_is_left(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    for asked, whole in ((0, 5000), (2**32 - 1, 2**32 - 1)):
        began = time.monotonic()
        result = client.find(1, timeout_ms=asked)
        call = mock.take()
        # The 100 ms are for a client with a coarse clock.
        least = whole - (time.monotonic() - began) * 1000 - 100
        assert least <= call.request.timeout_ms <= whole, call.request.timeout_ms
        call.answer()
        result.gives(1)


def test_a_lost_connection_has_its_unanswered_requests_resent(rig: Rig) -> None:
    first, second = rig.mock(), rig.mock()
    client = rig.client(first, second)
    answered, lost = client.find(1), client.find(2)
    one, two = first.take_finds(2)
    one.answer()
    time.sleep(0.05)
    two.link.send(frame_of(two.response())[:7])
    two.link.close()
    again = second.take()
    expect(again.x, 2)
    assert again.request.timeout_ms <= 1000 * PATIENCE - 45
    again.answer()
    answered.gives(1)
    lost.gives(2)
    second.is_quiet()


def test_addresses_that_refuse_or_do_not_open_are_passed_over(rig: Rig) -> None:
    stuck, good = rig.mock(), rig.mock()
    stuck.stop_opening()
    result = rig.client(rig.mock(listens=False), stuck, good).find(1)
    good.take().answer()
    result.gives(1)


def test_what_is_not_a_reply_costs_the_connection(rig: Rig) -> None:
    mock = rig.mock()
    result = rig.client(mock).find(1)
    for junk in (b"HTTP/1.1 400", b"\0\0\0\1\xff", (128 * 2**20 + 1).to_bytes(4, "big")):
        link = mock.take().link
        link.send(junk)
        link.is_closed_by_client()
    mock.take().answer()
    result.gives(1)


def test_overloaded_moves_the_request_and_keeps_the_connection(rig: Rig) -> None:
    first, second = rig.mock(), rig.mock()
    client = rig.client(first, second)
    kept, moved = client.find(1), client.find(2)
    one, two = first.take_finds(2)
    two.refuse("OVERLOADED")
    second.take().answer()
    moved.gives(2)
    one.answer()
    kept.gives(1)
    second.is_quiet()


def test_a_rest_doubles_with_each_failure(rig: Rig) -> None:
    mock = rig.mock()
    result = rig.client(mock).find(1)
    call = mock.take()
    for least_ms in (5, 10, 20, 40, 80, 160):
        refused = time.monotonic()
        call.refuse("OVERLOADED")
        call = mock.take()
        # Some clocks tick only once in a millisecond.
        assert (time.monotonic() - refused) * 1000 >= least_ms - 2, least_ms
    call.answer()
    result.gives(1)
    expect(len(mock.links), 1)


def test_a_draining_server_gets_nothing_new_but_is_heard_out(rig: Rig) -> None:
    for has_notice in (True, False):
        first, second = rig.mock(), rig.mock()
        client = rig.client(first, second)
        due, moved = client.find(1), client.find(2)
        one, two = first.take_finds(2)
        if has_notice:
            one.link.refuse("DRAINING")
        two.refuse("DRAINING")
        second.take().answer()
        moved.gives(2)
        later = client.find(3)
        second.take().answer()
        later.gives(3)
        one.answer()
        due.gives(1)
        one.link.is_closed_by_client()


def test_a_notice_of_draining_is_enough_to_move_the_next_request(rig: Rig) -> None:
    first, second = rig.mock(), rig.mock()
    client = rig.client(first, second)
    result = client.find(1)
    call = first.take()
    call.link.refuse("DRAINING")
    call.answer()
    result.gives(1)
    result = client.find(2)
    second.take().answer()
    result.gives(2)
    call.link.is_closed_by_client()


def test_too_big_for_the_connection_fails_the_largest_request(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    results = [client.find(1), client.find(2, units=100), client.find(3, units=10)]
    link = mock.take_finds(3)[0].link
    link.refuse("TOO_BIG")
    link.close()
    results[1].fails("TOO_BIG", "by the mock")
    for call in mock.take_finds(2):
        call.answer()
    results[0].gives(1)
    results[2].gives(3)


def test_the_token_goes_first_on_each_connection(rig: Rig) -> None:
    mock = rig.mock()
    result = rig.client(mock, token="secret").find(1)
    finds: list[Call] = []

    # There may be further connections, since a client can give one up if Auth takes a second.
    def reply(call: Call) -> None:
        if call.link.requests == 1:
            expect((call.operation, call.request.auth.token), ("auth", "secret"))
            call.answer()
            return
        expect(call.operation, "find")
        finds.append(call)
        if len(finds) == 1:
            call.link.close()
        else:
            call.answer()

    mock.serve(result, reply)
    result.gives(1)


def test_a_refused_token_fails_the_requests_unless_it_is_for_load(rig: Rig) -> None:
    mocks = {code: rig.mock() for code in ("OVERLOADED", "DRAINING", "DENIED")}
    result = rig.client(*mocks.values(), token="secret").find(1)
    # In any order, since a client can move on if Auth takes a second.
    while result.is_awaited():
        for code, mock in mocks.items():
            if auth := mock.poll(0.003):
                expect(auth.operation, "auth")
                auth.refuse(code, f"by the mock of {code}")
                auth.link.close()
    result.fails("DENIED", "by the mock of DENIED")


def test_any_other_error_fails_its_request_alone(rig: Rig) -> None:
    mock, spare = rig.mock(), rig.mock()
    client = rig.client(mock, spare)
    kept = client.find(1)
    held = mock.take()
    codes = "BAD_REQUEST UNSUPPORTED UNKNOWN_MAP UNKNOWN_VERSION TOO_BIG DEADLINE INTERNAL"
    for code in codes.split():
        result = client.find(2)
        mock.take().refuse(code)
        result.fails(code, "by the mock")
    held.answer()
    kept.gives(1)
    mock.is_quiet()
    spare.is_quiet()


def test_requests_wait_in_the_client_while_the_server_is_slow_to_read(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock, remembered_bytes=1)
    results = [client.ask("put", 1000, 1000, 0) for _ in range(20)]
    client.ask("sync").gives()
    time.sleep(0.6)
    calls = [mock.take("put_map") for _ in results]
    # One that was kept in the queue has had its wait taken off its timeout.
    assert min(call.request.timeout_ms for call in calls) <= 1000 * PATIENCE - 500
    for call in calls:
        call.answer()
    for result in results:
        result.words()


def test_with_no_address_to_take_it_the_timeout_names_the_last_cause(rig: Rig) -> None:
    client = rig.client(rig.mock(listens=False))
    # On a busy machine the time may be up before the client has seen a refusal.
    for timeout_ms in (400, 1600, 6400):
        result = client.find(1, timeout_ms=timeout_ms)
        result.fails("DEADLINE")
        if "refused" in result.text().lower():
            break
    result.fails("DEADLINE", "refused")


@with_short_timeout
def test_a_timeout_in_silence_loses_the_connection(rig: Rig, timeout_ms: int) -> None:
    silent, second = rig.mock(), rig.mock()
    client = rig.client(silent, second)
    patient = client.find(1)
    link = silent.take().link
    Hurried(client, silent, timeout_ms).result.fails("DEADLINE")
    second.take().answer()
    patient.gives(1)
    link.is_closed_by_client()


@with_short_timeout
def test_a_timeout_among_answers_keeps_the_connection(rig: Rig, timeout_ms: int) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    patient = [client.find(1), client.find(2)]
    one, two = mock.take_finds(2)
    hurried = Hurried(client, mock, timeout_ms)
    one.answer()
    hurried.is_still_due()
    hurried.result.fails("DEADLINE")
    hurried.call.answer()
    two.answer()
    patient[0].gives(1)
    patient[1].gives(2)
    expect(len(mock.links), 1)
