"""A reply that does not fit fails its request, which is not sent again."""
from collections.abc import Callable

from protocol import Message
from rig import Rig


def check_spoiled(rig: Rig, *cases: tuple[str, Callable[[Message], object]]) -> None:
    mock = rig.mock()
    client = rig.client(mock)
    for command, spoil in cases:
        for is_spoiled in (True, False):
            result = client.ask(command)
            call = mock.take(command.split()[0])
            response = call.response()
            if is_spoiled:
                spoil(response)
            call.answer(response)
            if is_spoiled:
                result.fails()
            else:
                result.words()
    mock.is_quiet()


def test_every_path_in_a_reply_is_checked(rig: Rig) -> None:
    bad = {"steps": 3}
    check_spoiled(
        rig,
        ("find yard 5 2 1 0 0", lambda r: r.find.routes[1].path.moves.append(9)),
        ("pick yard 1", lambda r: (r.pick.cells.add(), r.pick.routes.add(path=bad))),
        ("travel -", lambda r: r.travel.stages.add(route={"path": bad})),
        ("plan yard 2", lambda r: r.plan.courses[1].timeline.walks.add(path=bad, sequence=9)),
        ("snapshot m", lambda r: r.snapshot.events.add(unit="orc", walk={"path": bad})),
        ("watch m 0", lambda r: r.watch.events.add(unit="orc", walk={"path": bad})))


def test_a_reply_has_as_many_results_as_were_asked_for(rig: Rig) -> None:
    lists: dict[str, Callable[[Message], Message]] = {
        "find yard 5 3 1 0 0": lambda r: r.find.routes,
        "check yard 3": lambda r: r.check.verdicts,
        "sight yard 3": lambda r: r.sight.visible,
        "plan yard 3": lambda r: r.plan.courses}
    for command, results in lists.items():
        check_spoiled(rig, (command, lambda r: results(r).pop()),
                      (command, lambda r: results(r).append(results(r)[0])))
