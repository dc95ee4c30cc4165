"""The service client, for asyncio or blocking. It needs protobuf: install octway[client].

A request passes down through these modules:

    _blocking    runs an AsyncClient or an AsyncOutbox on a thread of its own
    _async       turns arguments into a request, and a response into a result
    _maps        puts a map again when a server has lost it
    _dispatcher  chooses the address, resends, and keeps the deadline. _outbox has one of its own
    _connection  frames, ids and Auth
"""
from ._async import AsyncClient
from ._blocking import Client, Outbox
from ._errors import ClosedError, OutboxFullError, ServiceError
from ._events import Departure, Event, EventPage, WalkEvent
from ._messages import PlanMember
from ._outbox import AsyncOutbox, OutboxState
from ._results import (CheckResult, FindResult, MapResult, PickResult, PlanCourse, PlanResult,
                       ReachResult, Route, SightResult, TravelResult, TravelStage, ViewResult)

__all__ = [
    "AsyncClient", "AsyncOutbox", "CheckResult", "Client", "ClosedError", "Departure", "Event",
    "EventPage", "FindResult", "MapResult", "Outbox", "OutboxFullError", "OutboxState",
    "PickResult", "PlanCourse", "PlanMember", "PlanResult", "ReachResult", "Route", "ServiceError",
    "SightResult", "TravelResult", "TravelStage", "ViewResult", "WalkEvent",
]
