"""Maps that were put are put again."""
from driver import Client
from hurry import Hurried, with_short_timeout
from mock import Call, hash_of, Mock
from protocol import expect
from rig import Rig


def put(client: Client, mock: Mock, width: int) -> str:
    result = client.ask("put", width, 100, 0)
    mock.take("put_map").answer()
    result.gives(hash_of(width))
    return hash_of(width)


def refuse_version(call: Call) -> None:
    version = call.request.find.world.map_hash
    call.refuse("UNKNOWN_VERSION", f'world.map_hash: this server does not hold "{version}"')


def test_one_put_serves_all_that_wait_for_it_even_a_late_refusal(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    version = put(client, mock, 7)
    results = [client.find(x, version) for x in (1, 2, 3)]
    *early, late = mock.take_finds(3)
    for call in early:
        refuse_version(call)
    again = mock.take("put_map")
    expect(again.request.put_map.data.cells, bytes(700))
    again.answer()
    for call in mock.take_finds(2):
        call.answer()
    refuse_version(late)
    mock.take().answer()
    for x, result in enumerate(results, 1):
        result.gives(x)


def test_a_map_is_put_again_without_dropping_what_it_once_replaced(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    for times_put in (1, 2):
        for _ in range(times_put):
            result = client.ask("put", times_put, 100, 0)
            call = mock.take("put_map")
            expect(call.request.put_map.replaces, "f" * 32)
            call.answer()
            [version] = result.words()
        result = client.find(1, version)
        refuse_version(mock.take())
        again = mock.take("put_map")
        expect(again.request.put_map.replaces, "")
        again.answer()
        mock.take().answer()
        result.gives(1)


def test_a_put_that_fails_or_gives_another_hash_fails_the_requests(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    for width, is_refused in ((7, True), (8, False)):
        result = client.find(1, put(client, mock, width))
        refuse_version(mock.take())
        again = mock.take("put_map")
        again.request.put_map.data.width += 100
        if is_refused:
            again.refuse("BAD_REQUEST")
        else:
            again.answer()
        result.fails()
    mock.is_quiet()


@with_short_timeout
def test_the_timeout_covers_the_put(rig: Rig, timeout_ms: int) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    version = put(client, mock, 7)
    patient = client.find(1, version)
    call = mock.take()
    hurried = Hurried(client, mock, timeout_ms, version)
    refuse_version(call)
    refuse_version(hurried.call)
    hurried.is_still_due()
    again = mock.take("put_map")
    hurried.result.fails("DEADLINE")
    # The put is still good, so it was not the put's own timeout that failed that request.
    again.answer()
    mock.take().answer()
    patient.gives(1)


def test_the_least_recently_used_map_is_forgotten(rig: Rig) -> None:
    mock = rig.mock()
    client = rig.client(mock, remembered_bytes=250_000)
    used, unused = put(client, mock, 1000), put(client, mock, 1001)
    result = client.find(1, used)
    mock.take().answer()
    result.gives(1)
    put(client, mock, 1002)

    result = client.find(1, unused)
    refuse_version(mock.take())
    result.fails("UNKNOWN_VERSION", unused)
    result = client.find(1, used)
    refuse_version(mock.take())
    mock.take("put_map").answer()
    mock.take().answer()
    result.gives(1)


def test_a_map_is_put_again_with_every_index_that_it_was_given(rig: Rig) -> None:
    first, second = rig.server(), rig.server()
    client = rig.client(first, second)
    [version] = client.ask("put", 20, 9, 1).words()
    client.ask("edit", version, 0, 0, 2).gives(version)
    client.ask("put", 20, 9, 0).gives(version)
    first.stop()
    for size in (1, 2):
        client.find(5, version, size=size, indexed=True).gives(5)
    client.find(5, version, size=3, indexed=True).fails("UNKNOWN_VERSION", "no index")


def test_a_replica_that_has_the_map_is_given_its_index(rig: Rig) -> None:
    first, second = rig.server(), rig.server()
    client = rig.client(first, second)
    [version] = client.ask("put", 20, 9, 1).words()
    rig.client(second).ask("put", 20, 9, 0).gives(version)
    first.stop()
    client.find(5, version, indexed=True).gives(5)


def test_a_chain_of_edits_is_put_again_and_so_is_one_that_was_undone(rig: Rig) -> None:
    first, second = rig.server(), rig.server()
    client = rig.client(first, second)
    versions = client.ask("put", 200, 3, 0).words()
    for x in range(100):
        versions += client.ask("edit", versions[-1], x, 1, 0).words()
    client.ask("edit", versions[1], 0, 0, 0).gives(versions[0])
    client.ask("edit", versions[3], 2, 0, 0).gives(versions[2])
    first.stop()
    client.find(5, versions[-1]).gives(5)


def test_edits_that_lead_round_to_a_map_that_is_gone_fail(rig: Rig) -> None:
    first, second = rig.server(), rig.server()
    [base] = rig.client(first).ask("put", 9, 3, 0).words()
    client = rig.client(first, second)
    [edited] = client.ask("edit", base, 0, 1, 0).words()
    client.ask("edit", edited, 0, 0, 0).gives(base)
    first.stop()
    client.find(5, edited).fails("UNKNOWN_VERSION")


def test_a_map_that_a_travel_names_is_put_again(rig: Rig) -> None:
    first, second = rig.server("serve", "maps"), rig.server("serve", "maps")
    client = rig.client(first, second)
    [version] = client.ask("edit", "village/cellar", 5, 1, 0).words()
    steps = client.ask("travel", version).words()
    first.stop()
    client.ask("travel", version).gives(*steps)
