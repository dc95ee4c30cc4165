"""The service client, for asyncio or blocking. It needs protobuf: install octway[client].

A request passes down through these modules:

    _blocking    runs an AsyncClient on a thread of its own
    _async       turns arguments into a request, and a response into a result
    _maps        puts a map again when a server has lost it
    _dispatcher  chooses the address, resends, and keeps the deadline
    _connection  frames, ids and Auth
"""
from ._async import AsyncClient
from ._blocking import Client
from ._errors import ClosedError, ServiceError
from ._events import Departure, Event, EventPage, WalkEvent
from ._results import CheckResult, FindResult, MapResult, ReachResult, Route, SightResult

__all__ = [
    "AsyncClient", "CheckResult", "Client", "ClosedError", "Departure", "Event", "EventPage",
    "FindResult", "MapResult", "ReachResult", "Route", "ServiceError", "SightResult", "WalkEvent",
]
