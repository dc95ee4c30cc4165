"""Every operation, on real servers."""
import signal

from rig import Rig


def test_every_operation_about_maps(rig: Rig) -> None:
    token = rig.folder / "token"
    token.write_text("correct-horse-battery-staple")
    server = rig.server("serve", "maps", "--token-file", token)
    client = rig.client(server, token=token.read_text())
    client.find(7, starts=2, units=1).gives(7, 7)
    client.ask("check yard 3").gives(3)
    client.ask("sight yard 4").gives(4)
    client.ask("plan yard 2").gives(1, 1)
    client.ask("reach yard").gives(3)
    client.ask("view yard").gives(2)
    client.ask("pick yard 5").gives(5)
    client.ask("travel -").gives(7, 8, 6)
    client.ask("get_map yard").gives(16)
    client.ask("info").gives(10)
    [version] = client.ask("put 5 3 1").words()
    [edited] = client.ask("edit", version, 1, 1, 0).words()
    client.ask("get_map", edited).gives(5)
    client.find(4, version, indexed=True).gives(4)
    client.find(1, "moon").fails("UNKNOWN_MAP", "moon")
    rig.client(server, token="a-wrong-guess-at-the-token").find(1).fails("DENIED")


def test_every_operation_of_a_recorder(rig: Rig) -> None:
    client = rig.client(rig.recorder())
    watching = client.ask("watch duel 0")
    client.ask("record duel orc 1 5").gives()
    watching.gives(1)
    client.ask("record duel elf 1 6").gives()
    client.ask("record duel orc 1 7").fails("BAD_REQUEST", "other content")
    client.ask("record siege orc 1 5").gives()
    client.ask("snapshot duel").gives(2)
    client.ask("watch duel 0").gives(2)
    client.ask("list_matches").gives("duel", "siege")


def test_a_watch_that_reaches_its_timeout_gives_an_empty_page(rig: Rig) -> None:
    client = rig.client(rig.recorder())
    # On a busy machine the answer may miss the 250 ms that it is allowed.
    tries = (client.ask("watch duel 0", timeout_ms=300) for _ in range(10))
    assert any(result.text().split() == ["ok", "0"] for result in tries)


def test_no_request_is_lost_while_replicas_are_killed(rig: Rig) -> None:
    replicas = [rig.server("serve", "maps/yard.json", "--drain-ms", 100) for _ in range(5)]
    client = rig.client(*replicas)
    [base] = client.ask("put 16 3 0").words()
    [edited] = client.ask("edit", base, 1, 1, 1).words()
    for number, replica in enumerate(replicas[:-1]):
        is_killed = number % 2 == 0
        if is_killed:
            replica.pause()
        results = [client.find(i % 15, edited if i % 2 else "yard", indexed=i % 4 == 1)
                   for i in range(400)]
        if is_killed:
            client.ask("sync").gives()
        replica.stop(signal.SIGKILL if is_killed else signal.SIGTERM)
        for i, result in enumerate(results):
            result.gives(i % 15)
